"""What a task or a routine runs with."""

from collections.abc import Callable
from dataclasses import dataclass

from deskhand.agent.approvals import ApprovalPolicy
from deskhand.agent.outcome import Ask, OnProgress, Progress
from deskhand.config.settings import Settings
from deskhand.ipc.client import DesktopClient


@dataclass(frozen=True)
class Watcher:
    """Whoever started it. By default nobody is there."""

    on_progress: OnProgress | None = None
    ask: Ask | None = None
    steering: Callable[[], list[str]] = list
    """What the person has said since this was last called."""

    async def report(self, progress: Progress) -> None:
        if self.on_progress:
            await self.on_progress(progress)


@dataclass(frozen=True)
class RunContext:
    client: DesktopClient
    settings: Settings
    approvals: ApprovalPolicy
    watcher: Watcher
