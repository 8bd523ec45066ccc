"""A task of the web set, apart from the desktop, so that the benchmark can give it to a peer."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from evals.task import Case, Stage, Task
from evals.web.apps import start
from evals.web.tab import Tab


@dataclass(frozen=True, kw_only=True)
class Errand:
    """A job as one seed has it."""

    address: str
    goal: str
    values: Mapping[str, str]
    check: Callable[[], None]
    solve: Callable[[Tab], Awaitable[None]]
    """From the page that has just been opened."""

    async def run(self, tab: Tab) -> None:
        await tab.open(self.address)
        await self.solve(tab)


@dataclass(frozen=True)
class Job:
    name: str
    app: str
    set_up: Callable[[Any, int], Errand]
    """Takes the running app and a seed. It undoes what earlier errands left in its way."""

    @property
    def task(self) -> Task:
        return Task(self.name, self._prepare)

    @asynccontextmanager
    async def _prepare(self, stage: Stage, seed: int) -> AsyncIterator[Case]:
        with start(self.app) as app:
            stage.let_reach(app.address)
            errand = self.set_up(app, seed)

            async def check() -> None:
                errand.check()

            yield Case(
                goal=f"At {errand.address} {errand.goal}",
                values={"address": errand.address, **errand.values},
                check=check,
                solve=lambda desktop: errand.run(Tab(desktop.call)),
            )


def job(app: str) -> Callable[[Callable[[Any, int], Errand]], Job]:
    return lambda set_up: Job(set_up.__name__.replace("_", "-"), app, set_up)


def pick(choices: tuple[str, ...], seed: int) -> str:
    return choices[seed % len(choices)]
