"""How a desktop answers each message. It knows of no socket and no platform."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from typing import Any, TypeVar, cast, get_type_hints

from deskhand import logs
from deskhand.backend.protocols import Backend
from deskhand.config.secrets import REFERENCE
from deskhand.config.settings import Rules
from deskhand.daemon.refusals import Refusals
from deskhand.daemon.workspace import read
from deskhand.daemon.workspace.commands import Commands
from deskhand.daemon.workspace.files import Files
from deskhand.desktop.context import AskSecret, Context, no_secrets
from deskhand.desktop.conversation import Conversation, DesktopState
from deskhand.desktop.policy.guard import Guard
from deskhand.desktop.policy.masking import Password, mask_said
from deskhand.desktop.read import screenshot
from deskhand.desktop.response import Response, Unfinished, as_reply
from deskhand.desktop.sharing.holds import Waiting
from deskhand.desktop.sharing.party import Occupant
from deskhand.desktop.target import frontmost
from deskhand.errors import Code, TakenOver, ToolError, Unavailable
from deskhand.ipc import messages
from deskhand.ipc.protocol import Call, Message
from deskhand.reply import Preview
from deskhand.routines.messages import (
    BeginRecording,
    BeginReplay,
    EndRecording,
    Played,
    PlayStep,
    VerifyStep,
)
from deskhand.routines.model import Draft
from deskhand.routines.record.compiler import compile_routine
from deskhand.routines.record.recorder import Recorder, Recording
from deskhand.routines.replay.player import play
from deskhand.routines.replay.state import ReplayState, Trail
from deskhand.routines.replay.verify import verify
from deskhand.text import brief
from deskhand.tools import TOOLS

A = TypeVar("A")
M = TypeVar("M", bound=Message[Any])

_HANDBACK_SECONDS = 300
_STEP_SECONDS = 600
# For a window that another holds. Hosts give up on a tool call after about a minute.
_CALL_WAIT_SECONDS = 30
_RUN_WAIT_SECONDS = 300
_TELL_WHAT_WAS_CLOSED = (Call, PlayStep, VerifyStep, messages.RunCommand, messages.CheckCommand)


@dataclass
class ClientState:
    """All that is kept for one conversation."""

    conversation: Conversation
    recording: Recording | None = None
    trail: Trail | None = None
    """During a replay."""

    runner: object = None
    """The connection whose task or routine is running."""

    turn: Occupant = field(default_factory=Occupant)
    """That run, as it holds the conversation."""


@dataclass(frozen=True, eq=False)
class Sender:
    """The connection that a message came by."""

    connection: object = None
    tell: Callable[[str], None] = lambda _: None
    """Says whom the message waits for."""

    ask_secret: AskSecret = no_secrets


_NOBODY = Sender()


@dataclass(frozen=True)
class Methods:
    backend: Backend
    desktop: DesktopState
    files: Files
    commands: Commands
    refresh_network: Callable[[], Awaitable[None]]
    """Awaited before whatever may make an app or a command connect."""

    refusals: Refusals = field(default_factory=Refusals)

    def new_client(self) -> ClientState:
        conversation = Conversation(self.backend.windows())
        conversation.ids.shown = self.desktop.passwords.scrub
        return ClientState(conversation)

    def end_run(self, client: ClientState, connection: object) -> None:
        """If it is that connection's."""
        conversation = client.conversation
        if client.runner is connection:
            conversation.preview = conversation.takeovers_known = None
            client.recording = client.trail = client.runner = None
            self.desktop.holds.end_run(conversation.party)
            self.desktop.holds.end_run(client.turn)

    async def answer(
        self, message: Message[A], client: ClientState, rules: Rules, sender: Sender = _NOBODY
    ) -> A:
        """Every answer and every error leaves through here, and is scrubbed of passwords."""
        if self.desktop.is_confined:
            rules = rules._replace(approved_apps=None)
        passwords = self.desktop.passwords
        # A routine compares and carries the real text.
        passed: set[Password] | None = set() if isinstance(message, PlayStep | VerifyStep) else None
        guard = Guard(self.backend, rules, passwords, passed)
        seconds = _RUN_WAIT_SECONDS if client.conversation.party.run else _CALL_WAIT_SECONDS
        waiting = Waiting(seconds, sender.tell)
        context = Context(
            self.desktop,
            client.conversation,
            guard,
            self.backend,
            waiting=waiting,
            ask_secret=sender.ask_secret,
        )
        if client.recording:
            context = replace(context, observer=Recorder(client.recording, context))

        def scrub(text: str) -> str:
            return passwords.scrub(text, passed or ())

        closed = self.refusals.since_now(isinstance(message, _TELL_WHAT_WAS_CLOSED))
        try:
            with self.backend.failures_explained():
                answer = await _HANDLERS[type(message)](
                    _Request(self, client, context, sender), message
                )
        except ToolError as error:
            error.advice = " ".join(filter(None, (error.advice, *await closed())))
            error.cause, error.advice = scrub(error.cause), scrub(error.advice)
            if isinstance(error, Unfinished) and error.parts and not passed:
                error.changes = as_reply(Response(error.parts), scrub)
            raise
        finally:
            if passed:
                client.conversation.forget_reads()
        if isinstance(answer, Response) and (notes := await closed()):
            answer = replace(answer, parts=[*answer.parts, *notes])
        elif isinstance(answer, str):
            answer = "\n".join((answer, *await closed()))
        match answer:
            case Response():
                answer = as_reply(answer, scrub)
            case Played() if not answer.values:
                answer = replace(answer, summary=scrub(answer.summary))
            case str():
                answer = scrub(answer)
        return cast(A, answer)


@dataclass(frozen=True)
class _Request:
    methods: Methods
    client: ClientState
    context: Context
    sender: Sender


_Handler = Callable[[_Request, M], Awaitable[object]]
_HANDLERS: dict[type, _Handler[Any]] = {}
MESSAGES: dict[str, type[Message[Any]]] = {}


def _handler(handler: _Handler[M]) -> _Handler[M]:
    """Its second parameter's type says which message it answers."""
    kind = get_type_hints(handler)["message"]
    _HANDLERS[kind], MESSAGES[kind.__name__] = handler, kind
    return handler


@asynccontextmanager
async def _working(
    request: _Request, name: str, seconds: float, sends_input: bool = True
) -> AsyncIterator[None]:
    """Gives way to a person who takes over, and ends at the deadline."""
    takeover = request.context.desktop.takeover
    with logs.tool_call(name):
        async with takeover.giving_way():
            if sends_input:
                if request.context.conversation.takeovers_known not in (None, takeover.count):
                    raise TakenOver("A person had control meanwhile, so nothing ran.")
                await request.methods.refresh_network()
            try:
                async with asyncio.timeout(seconds):
                    with request.context.apps.failures_explained():
                        yield
            except TimeoutError:
                raise ToolError(
                    Code.NOT_RESPONDING,
                    f"{name} was stopped after {seconds:g} s and may have run in part.",
                    "Read the window to see how far it got.",
                ) from None


@_handler
async def _call(request: _Request, message: Call) -> Response:
    if not (tool := TOOLS.get(message.tool)):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"There is no tool {brief(message.tool)}.",
            f"The tools are {', '.join(TOOLS)}.",
        )
    waiting = request.context.waiting
    waiting = replace(waiting, seconds=min(waiting.seconds, tool.deadline_seconds / 2))
    context = replace(request.context, waiting=waiting)
    async with _working(request, tool.name, tool.deadline_seconds, not tool.read_only):
        return await tool.run(context, tool.parse(message.arguments))


@_handler
async def _begin_task(request: _Request, message: messages.BeginTask) -> None:
    context, client, conversation = request.context, request.client, request.context.conversation
    # Several commands may name one conversation, which has one target and one replay.
    turn, waiting = Occupant(message.name), Waiting(_RUN_WAIT_SECONDS, request.sender.tell)
    async with context.desktop.holds.turn(turn, conversation, "this conversation", waiting):
        client.turn, client.runner = turn, request.sender.connection
    conversation.party.run = message.name
    conversation.focus.clear()
    conversation.preview = frontmost(context.windows())
    conversation.guided.clear()  # Each task's model starts with an empty history.
    conversation.takeovers_known = context.desktop.takeover.count


@_handler
async def _end_task(request: _Request, message: messages.EndTask) -> None:
    request.methods.end_run(request.client, request.sender.connection)


@_handler
async def _await_handback(request: _Request, message: messages.AwaitHandback) -> bool:
    conversation, takeover = request.context.conversation, request.context.desktop.takeover
    with suppress(TimeoutError):
        await asyncio.wait_for(takeover.handed_back.wait(), _HANDBACK_SECONDS)
    if conversation.takeovers_known is not None:
        conversation.takeovers_known = takeover.count
    return takeover.handed_back.is_set()


@_handler
async def _begin_recording(request: _Request, message: BeginRecording) -> None:
    request.client.recording = Recording(request.context.desktop.takeover.count)


@_handler
async def _end_recording(request: _Request, message: EndRecording) -> Draft:
    recording, request.client.recording = request.client.recording, None
    if not recording:
        raise Unavailable("The recording was ended by a task or a restart.")
    passwords = list(message.passwords)
    return compile_routine(request.context, recording, message.goal, message.values, passwords)


@_handler
async def _begin_replay(request: _Request, message: BeginReplay) -> None:
    async with request.context.desktop.takeover.giving_way():
        request.client.trail = Trail()
        for password in filterfalse(REFERENCE.fullmatch, message.passwords):
            request.context.desktop.passwords.remember(request.context.conversation.party, password)


@_handler
async def _play_step(request: _Request, message: PlayStep) -> Played:
    async with _working(request, "routine_step", _STEP_SECONDS):
        return await play(_replay(request, message), message.step)


@_handler
async def _verify_step(request: _Request, message: VerifyStep) -> None:
    async with _working(request, "routine_step", _STEP_SECONDS):
        await verify(_replay(request, message), message.step)


def _replay(request: _Request, message: PlayStep | VerifyStep) -> ReplayState:
    if not request.client.trail:
        raise Unavailable("The replay was ended by a task or a restart.")
    return ReplayState(request.context, request.client.trail, message.values, message.step.timeout)


@_handler
async def _redact(request: _Request, message: messages.Redact) -> str:
    return mask_said(message.text, [Password(each) for each in _entered(request)])


@_handler
async def _list_passwords(request: _Request, message: messages.ListPasswords) -> list[str]:
    return _entered(request)


def _entered(request: _Request) -> list[str]:
    return list(request.context.desktop.passwords.entered_by(request.context.conversation.party))


@_handler
async def _take_preview(request: _Request, message: messages.TakePreview) -> Preview:
    take = screenshot.preview_browser if message.of == "browser" else screenshot.preview_target
    async with request.context.desktop.takeover.giving_way():
        return await take(request.context, message.since)


@_handler
async def _paste(request: _Request, message: messages.Paste) -> None:
    backend = request.methods.backend
    if not (window := next((each for each in backend.windows() if each.active), None)):
        raise ToolError(
            Code.NOT_DELIVERED, "No window has the keyboard.", "Click where the text goes."
        )
    async with request.context.desktop.input_lock, backend.hands(window) as hands:
        await hands.type(message.text.replace("\r\n", "\n"))


@_handler
async def _list_files(request: _Request, message: messages.ListFiles) -> messages.FileList:
    return request.methods.files.listing(message.path)


@_handler
async def _read_file(request: _Request, message: messages.ReadFile) -> str:
    async with request.context.desktop.takeover.giving_way():
        return read.read(request.methods.files, message.path, message.offset)


@_handler
async def _write_file(request: _Request, message: messages.WriteFile) -> str:
    async with request.context.desktop.takeover.giving_way():
        with request.methods.files.create(message.path, replace=True) as file:
            return f"Wrote {file.write(message.content.encode())} bytes."


@_handler
async def _run_command(request: _Request, message: messages.RunCommand) -> str:
    commands, desktop = request.methods.commands, request.context.desktop
    async with desktop.takeover.giving_way():
        if message.only_if_confined and not desktop.is_confined:
            raise ToolError(
                Code.DENIED, "The desktop is no longer confined, so this needs approval."
            )
        await request.methods.refresh_network()
        if message.background:
            return await commands.start(message.command)
        return await commands.run(message.command, message.seconds)


@_handler
async def _check_command(request: _Request, message: messages.CheckCommand) -> str:
    commands = request.methods.commands
    async with request.context.desktop.takeover.giving_way():
        if message.stop:
            return await commands.stop(message.process)
        return await commands.check(message.process, message.seconds)
