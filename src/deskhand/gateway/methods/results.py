"""What a chat's messages hold beside their text: files, and the pictures of steps."""

import base64
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

from pydantic import Field

from deskhand.errors import Code, ToolError
from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.people import Actor
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.environments.grants import FileGrant
from deskhand.gateway.methods.chat import SessionParams
from deskhand.gateway.methods.files import FileTicket, ticket_for
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import Fault, Payload, RpcError
from deskhand.gateway.protocol.shapes import ChatFile
from deskhand.gateway.state import Gateway
from deskhand.ipc.client import DesktopClient
from deskhand.ipc.results import DescribeFile, TakeGlimpse


class MessageParams(SessionParams):
    message_id: int = Field(ge=0, le=2**62)


class StoredPicture(Payload):
    image: str | None


@method("chat.stepPicture", Scope.READ)
async def step_picture(
    gateway: Gateway, connection: Connection, params: MessageParams
) -> StoredPicture:
    gateway.access.require_chat(connection.actor, params.session_key, Right.SEE)
    jpeg = gateway.transcripts.pictures.get(params.session_key, params.message_id)
    return StoredPicture(image=base64.b64encode(jpeg).decode() if jpeg else None)


class ChatFileParams(MessageParams):
    index: int = Field(ge=0)


class ChatFileTicket(FileTicket):
    has_changed: bool


@method("chat.file.download", Scope.READ)
async def download(
    gateway: Gateway, connection: Connection, params: ChatFileParams
) -> ChatFileTicket:
    async with _opened(gateway, connection, params) as file:
        grant = FileGrant(
            connection, file.environment, "GET", file.path, version=file.version, check=file.check
        )
        return ChatFileTicket(url=ticket_for(gateway, grant).url, has_changed=file.has_changed)


class FilePreview(Payload):
    image: str | None
    text: str | None
    rows: list[list[str]]
    is_partial: bool
    has_changed: bool


@method("chat.file.preview", Scope.READ)
async def preview(gateway: Gateway, connection: Connection, params: ChatFileParams) -> FilePreview:
    async with _opened(gateway, connection, params) as file:
        glimpse = await file.client.request(TakeGlimpse(file.path, file.version))
        return FilePreview(**vars(glimpse), has_changed=file.has_changed)


@dataclass(frozen=True)
class _Opened:
    environment: Environment
    client: DesktopClient
    path: str
    version: str
    has_changed: bool
    check: Callable[[Actor], None]


@asynccontextmanager
async def _opened(
    gateway: Gateway, connection: Connection, params: ChatFileParams
) -> AsyncIterator[_Opened]:
    """A reader gets only what the chat showed. Who works in its environment gets what is there."""
    access, key = gateway.access, params.session_key
    access.require_chat(connection.actor, key, Right.SEE)
    message = gateway.transcripts.find(key, params.message_id)
    if not (listed := message.details.get("files", [])[params.index :] if message else None):
        raise RpcError(Fault.NOT_FOUND, "This chat has no such file.")
    file, has_changed = ChatFile.model_validate(listed[0]), False

    def check(actor: Actor) -> None:
        if not (access.to_chat(actor, key) and gateway.transcripts.find(key, params.message_id)):
            raise ToolError(Code.DENIED, "This chat is no longer open to you.")
        if access.may_work_in(actor, file.environment_id):
            return
        if not access.to_environment(actor, file.environment_id):
            raise _for_workers("This file is in an environment that the chat no longer shares")
        if not file.is_for_readers:
            raise _for_workers("This file may come from other work in the chat's environment")
        if has_changed:
            raise _for_workers("This file has changed since it was shown here")

    async with access.as_long_as(lambda: check(connection.actor)):
        environment = gateway.environments.get(file.environment_id)
        async with aclosing(environment.client("")) as client:
            now = await client.request(DescribeFile(file.path))
            has_changed = (now.path, now.version) != (file.path, file.version)
            check(connection.actor)
            yield _Opened(environment, client, file.path, now.version, has_changed, check)


def _for_workers(cause: str) -> ToolError:
    return ToolError(Code.DENIED, f"{cause}, so only those who work there can open it.")
