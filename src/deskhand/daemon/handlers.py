"""What a desktop does for each kind of message.

Routines and pictures are imported at their first use, so that a desktop starts sooner.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from typing import Any, TypeVar, get_type_hints

from deskhand import logs
from deskhand.backend.protocols import Backend, Hands
from deskhand.config.secrets import REFERENCE
from deskhand.daemon.refusals import Refusals
from deskhand.daemon.workspace import read
from deskhand.daemon.workspace.changes import FileSurvey
from deskhand.daemon.workspace.commands import Commands
from deskhand.daemon.workspace.files import Files
from deskhand.daemon.workspace.glimpser import Glimpser
from deskhand.desktop import focus_loss, surroundings
from deskhand.desktop.context import AskSecret, Context, no_secrets
from deskhand.desktop.conversation import Conversation, DesktopState
from deskhand.desktop.policy.masking import Password, mask_said
from deskhand.desktop.read import screenshot
from deskhand.desktop.response import Response
from deskhand.desktop.sharing.holds import Waiting
from deskhand.desktop.sharing.occupant import Occupant
from deskhand.desktop.steps.course import Course
from deskhand.desktop.target import frontmost
from deskhand.errors import Code, TakenOver, ToolError, Unavailable
from deskhand.ipc import messages, results
from deskhand.ipc.protocol import Call, Message
from deskhand.ipc.surroundings import Leftovers, LookAround, SumUp, Whereabouts
from deskhand.reply import Preview
from deskhand.routines.messages import (
    BeginRecording,
    BeginReplay,
    EndRecording,
    EndReplay,
    Played,
    PlayStep,
    PrepareReplay,
    VerifyStep,
)
from deskhand.routines.model import TIMEOUT_SECONDS, Draft
from deskhand.routines.record.recorder import Recording, begin, let_settle
from deskhand.routines.replay.playback import LastRuns, Playback
from deskhand.text import brief
from deskhand.tools import TOOLS

M = TypeVar("M", bound=Message[Any])

RUN_WAIT_SECONDS = 300
"""For a window that another holds."""

_HANDBACK_SECONDS = 300
_STEP_SECONDS = 600


@dataclass
class ClientState:
    """All that is kept for one conversation."""

    conversation: Conversation
    recording: Recording | None = None
    playback: Playback | None = None
    """During a replay."""

    runner: object = None
    """The connection whose task or routine is running."""

    turn: Occupant = field(default_factory=Occupant)
    """That run, as it holds the conversation."""

    survey: FileSurvey | None = None


@dataclass(frozen=True, eq=False)
class Sender:
    """The connection that a message came by."""

    connection: object = None
    tell: Callable[[str], None] = lambda _: None
    """Says whom the message waits for."""

    ask_secret: AskSecret = no_secrets


@dataclass(frozen=True)
class Services:
    backend: Backend
    desktop: DesktopState
    files: Files
    commands: Commands
    refresh_network: Callable[[], Awaitable[None]]
    """Awaited before whatever may make an app or a command connect."""

    refusals: Refusals = field(default_factory=Refusals)
    glimpser: Glimpser = field(default_factory=Glimpser)
    last_runs: LastRuns = field(default_factory=lambda: defaultdict(list))

    def end_run(self, client: ClientState, connection: object) -> None:
        """If it is that connection's."""
        conversation = client.conversation
        if client.runner is connection:
            conversation.preview = conversation.takeovers_known = None
            client.recording = client.playback = client.runner = None
            self.desktop.holds.end_run(conversation.occupant)
            self.desktop.holds.end_run(client.turn)


@dataclass(frozen=True)
class Incoming:
    services: Services
    client: ClientState
    context: Context
    sender: Sender


_Handler = Callable[[Incoming, M], Awaitable[object]]
HANDLERS: dict[type, _Handler[Any]] = {}
MESSAGES: dict[str, type[Message[Any]]] = {}


def _handler(handler: _Handler[M]) -> _Handler[M]:
    """Its second parameter's type says which message it answers."""
    kind = get_type_hints(handler)["message"]
    HANDLERS[kind], MESSAGES[kind.__name__] = handler, kind
    return handler


@asynccontextmanager
async def _working(
    request: Incoming, name: str, seconds: float, sends_input: bool = True
) -> AsyncIterator[None]:
    """Gives way to a person who takes over, and ends at the deadline."""
    takeover = request.context.desktop.takeover
    with logs.tool_call(name), focus_loss.watched(request.context):
        async with takeover.giving_way():
            if sends_input:
                if request.context.conversation.takeovers_known not in (None, takeover.count):
                    raise TakenOver("A person had control meanwhile, so nothing ran.")
                await request.services.refresh_network()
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
async def _call(request: Incoming, message: Call) -> Response:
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
        response = await tool.run(context, tool.parse(message.arguments))
        focus_loss.check(context, "The call ran.", response.parts)
        return response


@_handler
async def _begin_task(request: Incoming, message: messages.BeginTask) -> None:
    context, client, conversation = request.context, request.client, request.context.conversation
    # Several commands may name one conversation, which has one target and one replay.
    turn, waiting = Occupant(message.name), Waiting(RUN_WAIT_SECONDS, request.sender.tell)
    async with context.desktop.holds.turn(turn, conversation, "this conversation", waiting):
        client.turn, client.runner = turn, request.sender.connection
    conversation.occupant.run = message.name
    conversation.focus.clear()
    conversation.preview = frontmost(context.windows())
    conversation.guided.clear()  # Each task's model starts with an empty history.
    conversation.takeovers_known = context.desktop.takeover.count
    conversation.focus_losses_known = context.apps.focus_losses()


@_handler
async def _check_focus(request: Incoming, message: messages.CheckFocus) -> None:
    focus_loss.check(request.context)


@_handler
async def _look_around(request: Incoming, message: LookAround) -> Whereabouts:
    return surroundings.look_around(request.context, message.begins_task)


@_handler
async def _sum_up(request: Incoming, message: SumUp) -> Leftovers:
    return await surroundings.sum_up(request.context, message.verdict, message.files)


@_handler
async def _end_task(request: Incoming, message: messages.EndTask) -> None:
    request.services.end_run(request.client, request.sender.connection)


@_handler
async def _await_handback(request: Incoming, message: messages.AwaitHandback) -> bool:
    conversation, takeover = request.context.conversation, request.context.desktop.takeover
    with suppress(TimeoutError):
        await asyncio.wait_for(takeover.handed_back.wait(), _HANDBACK_SECONDS)
    if conversation.takeovers_known is not None:
        conversation.takeovers_known = takeover.count
    return takeover.handed_back.is_set()


@_handler
async def _begin_recording(request: Incoming, message: BeginRecording) -> None:
    request.client.recording = begin(request.context)


@_handler
async def _end_recording(request: Incoming, message: EndRecording) -> Draft:
    from deskhand.routines.record.compiler import compile_routine
    from deskhand.routines.replay.leftovers import after_recording

    recording, request.client.recording = request.client.recording, None
    if not recording:
        raise Unavailable("The recording was ended by a task or a restart.")
    await let_settle(request.context, recording)
    passwords = list(message.passwords)
    draft = compile_routine(request.context, recording, message.goal, message.values, passwords)
    if draft.routine:
        last = await after_recording(request.context, recording)
        request.services.last_runs[draft.routine.steps].append(last)
    return draft


@_handler
async def _begin_replay(request: Incoming, message: BeginReplay) -> None:
    async with request.context.desktop.takeover.giving_way():
        windows = {each.stable_id for each in request.context.guard.windows()}
        request.client.playback = Playback(message.routine, windows)
        for password in filterfalse(REFERENCE.fullmatch, message.passwords):
            request.context.desktop.passwords.remember(
                request.context.conversation.occupant, password
            )


@_handler
async def _prepare_replay(request: Incoming, message: PrepareReplay) -> None:
    from deskhand.routines.replay.start import prepare

    async with _working(request, "routine_step", _STEP_SECONDS):
        playback = _playback(request)
        course = Course(request.context, playback.trail, message.values, TIMEOUT_SECONDS)
        await prepare(course, playback, request.services.last_runs)


@_handler
async def _end_replay(request: Incoming, message: EndReplay) -> None:
    from deskhand.routines.replay.leftovers import after_replay

    async with _working(request, "routine_step", _STEP_SECONDS):
        playback = _playback(request)
        last = await after_replay(request.context, playback)
        request.services.last_runs[playback.routine.steps].append(last)


@_handler
async def _play_step(request: Incoming, message: PlayStep) -> Played:
    from deskhand.routines.replay.player import play

    async with _working(request, "routine_step", _STEP_SECONDS):
        return await play(*_replay(request, message), message.step)


@_handler
async def _verify_step(request: Incoming, message: VerifyStep) -> bool:
    from deskhand.routines.replay.player import check

    async with _working(request, "routine_step", _STEP_SECONDS):
        return await check(*_replay(request, message), message.step, message.optional)


def _replay(request: Incoming, message: PlayStep | VerifyStep) -> tuple[Course, Playback]:
    playback = _playback(request)
    return Course(request.context, playback.trail, message.values, message.step.timeout), playback


def _playback(request: Incoming) -> Playback:
    if not request.client.playback:
        raise Unavailable("The replay was ended by a task or a restart.")
    return request.client.playback


@_handler
async def _redact(request: Incoming, message: messages.Redact) -> str:
    passwords = [Password(each) for each in _entered(request)]
    return mask_said(message.text, passwords, message.gave_them)


@_handler
async def _list_passwords(request: Incoming, message: messages.ListPasswords) -> list[str]:
    return _entered(request)


def _entered(request: Incoming) -> list[str]:
    return list(request.context.desktop.passwords.entered_by(request.context.conversation.occupant))


@_handler
async def _take_step_picture(
    request: Incoming, message: results.TakeStepPicture
) -> results.StepPicture | None:
    async with request.context.desktop.takeover.giving_way():
        return await screenshot.step_picture(request.context)


@_handler
async def _take_preview(request: Incoming, message: messages.TakePreview) -> Preview:
    take = screenshot.preview_browser if message.of == "browser" else screenshot.preview_target
    async with request.context.desktop.takeover.giving_way():
        return await take(request.context, message.since)


@asynccontextmanager
async def _persons_hands(request: Incoming) -> AsyncIterator[Hands]:
    backend, desktop = request.services.backend, request.context.desktop
    if not (window := next((each for each in backend.windows() if each.active), None)):
        raise ToolError(Code.NOT_DELIVERED, "No window has the keyboard.", "Click in one first.")
    async with desktop.takeover.in_control(), desktop.input_lock, backend.hands(window) as hands:
        yield hands


@_handler
async def _paste(request: Incoming, message: messages.Paste) -> None:
    text = message.text.replace("\r\n", "\n")
    async with _persons_hands(request) as hands:
        if message.as_keys:
            await hands.type(text)
        elif not await hands.paste(text):
            raise ToolError(
                Code.NOT_DELIVERED,
                "The app did not take the paste.",
                "Click where the text goes, or have it typed with Ctrl+Shift+V.",
            )


@_handler
async def _copy(request: Incoming, message: messages.CopySelection) -> messages.CopiedText:
    async with _persons_hands(request) as hands:
        return messages.CopiedText(await hands.copy())


@_handler
async def _list_files(request: Incoming, message: messages.ListFiles) -> messages.FileList:
    return request.services.files.listing(message.path)


@_handler
async def _make_folder(request: Incoming, message: messages.MakeFolder) -> None:
    request.services.files.make_folder(message.path)


@_handler
async def _move_file(request: Incoming, message: messages.MoveFile) -> None:
    request.services.files.move(message.path, message.to)


@_handler
async def _remove_file(request: Incoming, message: messages.RemoveFile) -> None:
    await asyncio.to_thread(request.services.files.remove, message.path)


@_handler
async def _list_changed_files(
    request: Incoming, message: results.ListChangedFiles
) -> list[results.WorkspaceFile]:
    if request.client.survey:
        return await asyncio.to_thread(request.client.survey.changes)
    request.client.survey = await asyncio.to_thread(FileSurvey, request.services.files)
    return []


@_handler
async def _describe_file(request: Incoming, message: results.DescribeFile) -> results.WorkspaceFile:
    return request.services.files.describe(message.path)


@_handler
async def _take_glimpse(request: Incoming, message: results.TakeGlimpse) -> results.Glimpse:
    with request.services.files.open(message.path, message.version) as file:
        return await request.services.glimpser.glimpse(file, message.path)


@_handler
async def _read_file(request: Incoming, message: messages.ReadFile) -> str:
    async with request.context.desktop.takeover.giving_way():
        return read.read(request.services.files, message.path, message.offset)


@_handler
async def _read_picture(
    request: Incoming, message: messages.ReadPicture
) -> messages.FilePicture | None:
    from deskhand.daemon.workspace.pictures import picture_in

    files = request.services.files
    async with request.context.desktop.takeover.giving_way():
        if files.is_folder(message.path):
            return None
        with files.open(message.path) as file:
            return await asyncio.to_thread(picture_in, file, message.path)


@_handler
async def _write_file(request: Incoming, message: messages.WriteFile) -> str:
    async with request.context.desktop.takeover.giving_way():
        with request.services.files.create(message.path, replace=True) as file:
            return f"Wrote {file.write(message.content.encode())} bytes."


@_handler
async def _run_command(request: Incoming, message: messages.RunCommand) -> str:
    commands, desktop = request.services.commands, request.context.desktop
    async with desktop.takeover.giving_way():
        if message.only_if_confined and not desktop.is_confined:
            raise ToolError(
                Code.DENIED, "The desktop is no longer confined, so this needs approval."
            )
        await request.services.refresh_network()
        if message.background:
            return await commands.start(message.command)
        return await commands.run(message.command, message.seconds)


@_handler
async def _check_command(request: Incoming, message: messages.CheckCommand) -> str:
    commands = request.services.commands
    async with request.context.desktop.takeover.giving_way():
        if message.stop:
            return await commands.stop(message.process)
        return await commands.check(message.process, message.seconds)
