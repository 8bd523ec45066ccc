"""Chatting, and arranging one's own view."""

import asyncio

from pydantic import Field

from deskhand.errors import ToolError
from deskhand.gateway.agent.redaction import recall_passwords
from deskhand.gateway.agent.results import stored
from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.chat.attachments import MOST_ATTACHMENTS, AttachedFile, landing
from deskhand.gateway.chat.queue import QueueMode, SendStatus
from deskhand.gateway.chat.routing import no_target
from deskhand.gateway.chat.transcripts import ChatMessage
from deskhand.gateway.connections import Connection
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.commands import Command
from deskhand.gateway.protocol.events import UiCommand
from deskhand.gateway.protocol.frames import Fault, Key, Ok, Params, Payload, RpcError
from deskhand.gateway.protocol.shapes import (
    MessageInfo,
    NoPicture,
    PictureResult,
    SessionInfo,
    picture_of,
)
from deskhand.gateway.state import Gateway
from deskhand.gateway.tools.screen import scope_for
from deskhand.ipc.messages import TakePreview
from deskhand.tools.parameters import MAX_TEXT

_PAGE_CHARACTERS = 2_000_000


class SessionParams(Params):
    session_key: Key


class SendParams(SessionParams):
    message: str = Field(max_length=MAX_TEXT)
    idempotency_key: Key
    queue_mode: QueueMode = "steer"
    attachments: list[AttachedFile] = Field(default=[], max_length=MOST_ATTACHMENTS)


class SendResult(Payload):
    run_id: str
    status: SendStatus
    message_id: int


@method("chat.send", Scope.WRITE)
async def send(gateway: Gateway, connection: Connection, params: SendParams) -> SendResult:
    if not (params.message.strip() or params.attachments):
        raise RpcError(Fault.INVALID_REQUEST, "message: It is empty.")
    key, once = params.session_key, params.idempotency_key
    gateway.access.require_chat(connection.actor, key, Right.USE)

    def store(text: str, **details: object) -> SendResult:
        mode = params.queue_mode
        status, message = gateway.turns.send(connection, key, text, once, mode, None, **details)
        return SendResult(run_id=message.run_id, status=status, message_id=message.id)

    async with gateway.transcripts.sending.setdefault(key, asyncio.Lock()):
        await recall_passwords(gateway, key)
        sender = connection.person.id
        if not params.attachments or gateway.transcripts.sent_before(key, sender, once):
            return store(params.message)
        gateway.access.require_chat(connection.actor, key, Right.USE)
        environment_id = gateway.sessions.environment_of(key, sender)
        async with (
            gateway.environments.working_in(connection, environment_id) as environment,
            landing(environment, params.attachments) as files,
        ):
            if gateway.sessions.environment_of(key, sender) != environment_id:
                raise RpcError(Fault.UNAVAILABLE, "The chat has just moved to another environment.")
            names = ", ".join(each.path for each in files)
            text = params.message if params.message.strip() else names
            return store(text, files=[stored(environment, each) for each in files])


class AbortParams(SessionParams):
    run_id: Key | None = None
    message_id: int | None = None


class AbortResult(Ok):
    aborted: bool
    run_ids: list[str]


@method("chat.abort", Scope.WRITE)
async def abort(gateway: Gateway, connection: Connection, params: AbortParams) -> AbortResult:
    gateway.access.require_chat(connection.actor, params.session_key, Right.USE)
    if params.message_id is None:
        run_ids = gateway.turns.abort(params.session_key, params.run_id)
    else:
        run_ids = gateway.turns.withdraw(params.session_key, params.message_id)
    return AbortResult(aborted=bool(run_ids), run_ids=run_ids)


class HistoryParams(SessionParams):
    limit: int = Field(default=200, ge=1, le=1000)
    cursor: str | None = Field(default=None, pattern=r"^[0-9]{1,18}$")
    whole_tasks: bool = False
    """Goes past `limit`, so that no step comes without its task."""


class LiveText(Payload):
    run_id: str
    text: str


class HistoryPage(Payload):
    session_key: str
    session: SessionInfo | None
    messages: list[MessageInfo]
    next_cursor: str | None
    live: LiveText | None


@method("chat.history", Scope.READ)
async def history(gateway: Gateway, connection: Connection, params: HistoryParams) -> HistoryPage:
    key, transcripts = params.session_key, gateway.transcripts
    gateway.access.require_chat(connection.actor, key, Right.SEE)

    def shown(message: ChatMessage) -> MessageInfo:
        is_whole = message.is_whole_for(connection.actor, gateway.access)
        return (message if is_whole else message.for_readers()).describe()

    page: dict[int, MessageInfo] = {}
    next_cursor, size = None, 0
    tasks_to_come: set[int] = set()
    for message in transcripts.newest_first(key, int(params.cursor or 2**62)):
        if (len(page) >= params.limit and not tasks_to_come) or size > _PAGE_CHARACTERS:
            next_cursor = str(min(page))
            break
        page[message.position] = shown(message)
        size += len(message.text) + len(str(message.details))
        tasks_to_come.discard(message.id)
        if params.whole_tasks and "parentId" in message.details:
            tasks_to_come.add(message.details["parentId"])
    page |= {each.position: shown(each) for each in map(transcripts.get, tasks_to_come)}
    if not params.cursor:
        page |= {each.position: shown(each) for each in transcripts.unfinished(key)}
    session, run = gateway.sessions.find(key), gateway.turns.running(key)
    return HistoryPage(
        session_key=key,
        session=gateway.turns.describe_session(connection.actor, session) if session else None,
        messages=[page[position] for position in sorted(page)],
        next_cursor=next_cursor,
        live=LiveText(run_id=run.id, text=run.live_text) if run else None,
    )


class PreviewParams(SessionParams):
    since: Key | None = None


@method("chat.preview", Scope.READ)
async def preview(gateway: Gateway, connection: Connection, params: PreviewParams) -> PictureResult:
    access, key = gateway.access, params.session_key
    async with access.as_long_as(lambda: access.require_chat(connection.actor, key, Right.SEE)):
        return await _picture(gateway, connection, params)


async def _picture(
    gateway: Gateway, connection: Connection, params: PreviewParams
) -> PictureResult:
    run = gateway.turns.running(params.session_key)
    if run and run.desktop and run.desktop.is_connected:
        if not gateway.access.to_environment(connection.actor, run.desktop.name):
            return NoPicture()
        try:
            return picture_of(await run.desktop.request(TakePreview("target", params.since)))
        except ToolError as error:
            return NoPicture(reason=error.message if run.desktop else None)
    return NoPicture()


class CommandParams(Params):
    command: Command
    session_key: Key | None = None


@method("ui.command", Scope.WRITE)
async def ui_command(gateway: Gateway, connection: Connection, params: CommandParams) -> Ok:
    if not connection.takes_ui_commands:
        raise no_target()
    if (scope := scope_for(params.command.model_dump())) not in connection.scopes:
        raise RpcError.missing(scope)
    for key in (params.session_key, getattr(params.command, "session_key", None)):
        gateway.access.require_chat(connection.actor, key, Right.SEE)
    event = UiCommand(command=params.command, session_key=params.session_key)
    gateway.connections.publish(event, to=[connection.id])
    return Ok()
