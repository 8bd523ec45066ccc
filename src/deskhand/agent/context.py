"""What a task or a routine runs with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from deskhand.agent.approvals import ApprovalPolicy
from deskhand.agent.outcome import Ask, OnProgress, Progress, Usage
from deskhand.config.settings import Settings
from deskhand.ipc.client import DesktopClient
from deskhand.text import escape


@dataclass(frozen=True)
class Watcher:
    """Whoever started it. By default nobody is there."""

    on_progress: OnProgress | None = None
    ask: Ask | None = None
    steering: Callable[[], list[str]] = list
    """What the person has said since this was last called."""

    count: Callable[[Usage], None] = lambda _: None
    """Is told of each answer, since a task that is stopped has no outcome."""

    see_values: Callable[[Mapping[str, str]], None] = lambda _: None
    """Is told those that a replay begins with, without its passwords."""

    async def report(self, progress: Progress) -> None:
        if self.on_progress:
            await self.on_progress(progress)


@dataclass(frozen=True)
class RunContext:
    client: DesktopClient
    settings: Settings
    approvals: ApprovalPolicy
    watcher: Watcher
    person: str = field(default="", kw_only=True)
    """Whom it runs for, where several people share a desktop."""

    standing_instructions: str = field(default="", kw_only=True)
    """Theirs, as lines to go before a task's briefing."""

    def name_of(self, kind: str) -> str:
        """What others who wait for this run are told."""
        return f"{escape(self.person)}'s {kind}" if self.person else f"another {kind}"
