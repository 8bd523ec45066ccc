"""Prepares cases, has them solved by their reference solutions or by a model, and judges them."""

import asyncio
import time
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, nullcontext, suppress

from deskhand import Desktop, Stop
from deskhand.agent.approvals import ApprovalPolicy
from deskhand.agent.toolset import Toolset
from deskhand.config.settings import Settings
from deskhand.environments.local import scratch_desktop
from deskhand.environments.local_provider import local_client
from deskhand.ipc.client import DesktopClient
from evals.task import Case, Stage, Task, Unmet
from evals.trace import RecordingClient, Run

Solve = Callable[[Stage, Case, Desktop, int], Awaitable[None]]
"""In place of the reference solution. The number is the seed."""

REFERENCE = "the reference solution"


class ModelFailed(Exception):
    """The model could not be reached, which says nothing of how well it works a desktop."""


def _desktop(client: DesktopClient, settings: Settings) -> Desktop:
    return Desktop(Toolset(client, settings, ApprovalPolicy(settings.allow, trusts_caller=True)))


@asynccontextmanager
async def fresh_stage(settings: Settings) -> AsyncIterator[Stage]:
    with scratch_desktop("eval") as name:
        async with aclosing(local_client(name, settings)) as client:
            desktop = _desktop(client, settings)
            await desktop.list_windows()
            yield Stage(name, desktop)


async def await_goal(case: Case) -> None:
    """Raises Unmet."""
    deadline = time.monotonic() + case.patience
    while time.monotonic() < deadline:
        with suppress(Unmet):
            return await case.check()
        await asyncio.sleep(0.05)
    return await case.check()


class Runner:
    """With a model in `settings` it scores that model. Close it to end the shared desktop."""

    def __init__(self, settings: Settings, solve: Solve | None = None) -> None:
        self._settings = settings
        self._solve = solve
        self._stack = AsyncExitStack()
        self._shared: Stage | None = None

    async def aclose(self) -> None:
        self._shared = None
        await self._stack.aclose()

    async def run(self, task: Task, seed: int) -> Run:
        run = Run(task.name, seed, self._settings.model or REFERENCE)
        if task.shares_desktop and not self._shared:
            self._shared = await self._stack.enter_async_context(fresh_stage(self._settings))
        shared = self._shared if task.shares_desktop else None
        async with nullcontext(shared) if shared else fresh_stage(self._settings) as stage:
            try:
                async with task.prepare(stage, seed) as case:
                    await self._attempt(stage, case, run)
            except Unmet as unmet:
                run.fault = str(unmet) or "The check failed."
            except ModelFailed:
                raise
            except Exception as error:
                run.fault = f"{error!r}\n\n{traceback.format_exc()}"
        # What a model or a failure left open must not weigh on the next case.
        if shared and (run.outcome or not run.passed):
            await self.aclose()
        return run

    async def _attempt(self, stage: Stage, case: Case, run: Run) -> None:
        run.goal = case.goal
        with suppress(Unmet):
            await case.check()
            raise RuntimeError("The check passes before anything was done.")
        async with aclosing(RecordingClient(stage.name, self._settings, run.calls)) as client:
            desktop, start = _desktop(client, self._settings), time.monotonic()
            try:
                if self._settings.model:
                    run.outcome = await desktop.computer_use_task(case.goal)
                elif self._solve:
                    await self._solve(stage, case, desktop, run.seed)
                else:
                    await case.solve(desktop)
            finally:
                run.seconds = time.monotonic() - start
        if run.outcome and run.outcome.stop is Stop.MODEL_FAILED and not run.calls:
            raise ModelFailed(run.outcome.summary)
        await await_goal(case)
