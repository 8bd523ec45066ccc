"""The shape of a task, in every set."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path

from deskhand import Desktop
from deskhand.config.addresses import address_of
from deskhand.config.paths import DesktopPaths
from deskhand.config.settings import Settings
from deskhand.environments import local


class Unmet(Exception):
    """From a check: what was wanted, and what was found."""


@dataclass(frozen=True)
class Stage:
    """The running desktop that a case is prepared on."""

    name: str
    desktop: Desktop
    """A conversation for the set-up and the check. Its calls are not counted."""

    @property
    def home(self) -> Path:
        return DesktopPaths(self.name).home

    def let_reach(self, url: str) -> None:
        """A model could open the address only with an approval."""
        opened = Settings(reach=(str(address_of(url)),))
        if attachment := local.find(self.name):
            with attachment.socket:
                local.set_network(self.name, attachment, opened)


async def _no_solution(_: Desktop) -> None:
    raise Unmet("This task has no reference solution.")


@dataclass(frozen=True, kw_only=True)
class Case:
    """A task as one seed has it."""

    goal: str
    """In plain words. It is all that a model is told."""

    values: Mapping[str, str] = field(default_factory=dict)
    """What the seed chose, by parameter."""

    check: Callable[[], Awaitable[None]]
    """Looks once, and raises Unmet unless the goal is reached. The runner does the waiting."""

    patience: float = 5
    """Seconds. An app may still be saving when the last call returns."""

    solve: Callable[[Desktop], Awaitable[None]] = _no_solution
    """The reference solution, which uses only the public tools."""


@dataclass(frozen=True)
class Task:
    name: str
    prepare: Callable[[Stage, int], AbstractAsyncContextManager[Case]]
    """Sets a case up for a seed, and afterwards ends any server that it needed."""

    shares_desktop: bool = False
    """Otherwise each case gets a fresh one."""

    has_solution: bool = True
    """Otherwise only a model can run it."""
