"""An environment's screen: watching it, its clipboard, and its browser."""

from typing import Literal

from pydantic import Field

from deskhand.config.paths import HOST
from deskhand.errors import ToolError
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import now
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.environments.grants import TICKET_SECONDS, ScreenGrant
from deskhand.gateway.methods.environments import EnvironmentParams
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import (
    Fault,
    Key,
    Ok,
    Params,
    Payload,
    RpcError,
)
from deskhand.gateway.protocol.shapes import (
    NoPicture,
    PictureResult,
    picture_of,
)
from deskhand.gateway.state import Gateway
from deskhand.ipc.messages import CopySelection, Paste, TakePreview
from deskhand.tools.parameters import MAX_TEXT


class ScreenSource(Params):
    kind: Literal["environment", "host"]
    environment_id: Key = HOST


class ObserveParams(Params):
    source: ScreenSource
    control: bool = False


class ScreenTicket(Payload):
    transport: Literal["rfb"]
    ws_path: str
    expires_at_ms: int
    control: bool
    auth: Literal["none"]


@method("desktop.observe", Scope.ADMIN)
async def observe(gateway: Gateway, connection: Connection, params: ObserveParams) -> ScreenTicket:
    if params.source.kind == "host" or params.source.environment_id == HOST:
        raise RpcError(
            Fault.UNAVAILABLE, "The host's screen is never shown whole. Use chat.preview."
        )
    await (environment := gateway.environments.get(params.source.environment_id)).ready()
    if params.control and (controller := environment.controller):
        raise RpcError(Fault.UNAVAILABLE, f"{controller.name} has control already.")
    ticket = gateway.screen_tickets.issue(ScreenGrant(connection, environment, params.control))
    return ScreenTicket(
        transport="rfb",
        ws_path=f"/desktop/{ticket}",
        expires_at_ms=now() + TICKET_SECONDS * 1000,
        control=params.control,
        auth="none",
    )


class PasteParams(EnvironmentParams):
    text: str = Field(max_length=MAX_TEXT)
    as_keys: bool = True


@method("desktop.paste", Scope.ADMIN)
async def paste(gateway: Gateway, connection: Connection, params: PasteParams) -> Ok:
    await _controlled(gateway, connection, params).ask(Paste(params.text, params.as_keys))
    return Ok()


class CopyResult(Payload):
    text: str | None


@method("desktop.copy", Scope.ADMIN)
async def copy(gateway: Gateway, connection: Connection, params: EnvironmentParams) -> CopyResult:
    copied = await _controlled(gateway, connection, params).ask(CopySelection())
    return CopyResult(text=copied.text)


def _controlled(gateway: Gateway, connection: Connection, params: EnvironmentParams) -> Environment:
    environment = gateway.environments.get(params.environment_id)
    if environment.controlling_connection != connection.id:
        raise RpcError(Fault.FORBIDDEN, "Take over this desktop first.")
    return environment


class BrowserParams(EnvironmentParams):
    since: Key | None = None


@method("desktop.browser", Scope.WRITE)
async def browser(gateway: Gateway, connection: Connection, params: BrowserParams) -> PictureResult:
    async with gateway.environments.working_in(connection, params.environment_id) as environment:
        try:
            return picture_of(await environment.ask(TakePreview("browser", params.since)))
        except ToolError as error:
            return NoPicture(reason=error.message)
