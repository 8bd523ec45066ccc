"""Chatting, and arranging one's own view."""

from pydantic import Field

from deskhand.errors import ToolError
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.chat.queue import QueueMode
from deskhand.gateway.chat.routing import no_target
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.connections import Connection
from deskhand.gateway.protocol.frames import Fault, Json, Key, Params, RpcError
from deskhand.gateway.state import Gateway
from deskhand.gateway.tools.screen import Command, scope_for
from deskhand.ipc.messages import TakePreview
from deskhand.tools.parameters import MAX_TEXT

_PAGE_CHARACTERS = 2_000_000


class SessionParams(Params):
    session_key: Key


class SendParams(SessionParams):
    message: str = Field(max_length=MAX_TEXT)
    idempotency_key: Key
    queue_mode: QueueMode = "steer"
    attachments: list[object] = Field(default=[], max_length=0)
    """Refused, since ignoring them would lose them."""


@method("chat.send", Scope.WRITE)
async def send(gateway: Gateway, connection: Connection, params: SendParams) -> Json:
    if not params.message.strip():
        raise RpcError(Fault.INVALID_REQUEST, "message: It is empty.")
    status, message = gateway.turns.send(
        connection, params.session_key, params.message, params.idempotency_key, params.queue_mode
    )
    return {"runId": message.run_id, "status": status, "messageId": message.id}


class AbortParams(SessionParams):
    run_id: Key | None = None


@method("chat.abort", Scope.WRITE)
async def abort(gateway: Gateway, _: Connection, params: AbortParams) -> Json:
    run_ids = gateway.turns.abort(params.session_key, params.run_id)
    return {"ok": True, "aborted": bool(run_ids), "runIds": run_ids}


class HistoryParams(SessionParams):
    limit: int = Field(default=200, ge=1, le=1000)
    cursor: str | None = Field(default=None, pattern=r"^[0-9]{1,18}$")


@method("chat.history", Scope.READ)
async def history(gateway: Gateway, _: Connection, params: HistoryParams) -> Json:
    key, transcripts = params.session_key, gateway.transcripts
    page: dict[int, Json] = {}
    next_cursor, size = None, 0
    for message in transcripts.newest_first(key, int(params.cursor or 2**62)):
        if len(page) == params.limit or size > _PAGE_CHARACTERS:
            next_cursor = str(min(page))
            break
        page[message.position] = message.describe()
        size += len(message.text) + len(str(message.details))
    if not params.cursor:
        page |= {each.position: each.describe() for each in transcripts.unfinished(key)}
    session, run = gateway.sessions.find(key), gateway.turns.running(key)
    return {
        "sessionKey": key,
        "session": session and gateway.describe_session(session),
        "messages": [page[position] for position in sorted(page)],
        "nextCursor": next_cursor,
        "live": run and {"runId": run.id, "text": run.live_text},
    }


class PreviewParams(SessionParams):
    since: Key | None = None


@method("chat.preview", Scope.READ)
async def preview(gateway: Gateway, _: Connection, params: PreviewParams) -> Json:
    run = gateway.turns.running(params.session_key)
    if run and run.desktop and run.desktop.is_connected:
        try:
            preview = await run.desktop.request(TakePreview("target", params.since))
            return {key: value for key, value in preview._asdict().items() if value is not None}
        except ToolError as error:
            return {"state": "none", **({"reason": error.message} if run.desktop else {})}
    return {"state": "none"}


class CommandParams(Params):
    command: Command
    session_key: Key | None = None


@method("ui.command", Scope.WRITE)
async def ui_command(gateway: Gateway, connection: Connection, params: CommandParams) -> Json:
    payload = params.model_dump(by_alias=True, exclude_none=True)
    if not connection.takes_ui_commands:
        raise no_target()
    if (scope := scope_for(payload["command"])) not in connection.scopes:
        raise RpcError.missing(scope)
    gateway.connections.publish("ui.command", payload, to=[connection.id])
    return {"ok": True}
