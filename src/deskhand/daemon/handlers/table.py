"""The table of handlers, and what each is given."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar, get_type_hints

from deskhand import logs
from deskhand.backend.protocols import Backend
from deskhand.daemon.refusals import Refusals
from deskhand.daemon.workspace.changes import FileSurvey
from deskhand.daemon.workspace.commands import Commands
from deskhand.daemon.workspace.files import Files
from deskhand.daemon.workspace.glimpser import Glimpser
from deskhand.desktop import focus_loss
from deskhand.desktop.context import AskSecret, Context, no_secrets
from deskhand.desktop.conversation import Conversation, DesktopState
from deskhand.desktop.sharing.occupant import Occupant
from deskhand.errors import Code, TakenOver, ToolError
from deskhand.ipc.protocol import Message
from deskhand.routines.record.recorder import Recording
from deskhand.routines.replay.playback import LastRuns, Playback

M = TypeVar("M", bound=Message[Any])

RUN_WAIT_SECONDS = 300
"""For a window that another holds."""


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


def handler(answer: _Handler[M]) -> _Handler[M]:
    """Its second parameter's type says which message it answers."""
    kind = get_type_hints(answer)["message"]
    HANDLERS[kind], MESSAGES[kind.__name__] = answer, kind
    return answer


@asynccontextmanager
async def working(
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
