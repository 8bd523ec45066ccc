"""All the tools of one conversation: the desktop's own, tasks and routines. Light to import."""

import asyncio
import importlib
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from deskhand.agent.approvals import ApprovalPolicy
from deskhand.agent.context import RunContext, Watcher
from deskhand.agent.outcome import Outcome, Progress
from deskhand.agent.routines import Naming, Replay
from deskhand.config.advice import is_for_control_ui
from deskhand.config.settings import Settings
from deskhand.errors import Unavailable
from deskhand.ipc.client import DesktopClient
from deskhand.ipc.protocol import Call
from deskhand.reply import Reply
from deskhand.routines import store
from deskhand.routines.format.dump import write
from deskhand.routines.model import Routine, parse_settings
from deskhand.tools import TOOLS
from deskhand.tools.declaration import AnyTool, Arguments, Tool
from deskhand.tools.parameters import MAX_TEXT


@dataclass(frozen=True)
class Toolset(RunContext):
    """Every way in calls its tools through one of these."""

    watcher: Watcher = field(default_factory=Watcher)
    records_tasks: bool = False
    """An achieved task then has a draft of the routine that would do it again."""

    hidden_routines: frozenset[str] = frozenset()

    async def call(self, name: str, arguments: Mapping[str, object]) -> Reply:
        if tool := JOBS.get(name):
            return await tool.run(self, tool.parse(arguments))
        self.client.on_wait = lambda notice: self.watcher.report(Progress(0, notice))
        return await self.approvals.request(self.client, Call(name, arguments))

    async def task(self, goal: str, naming: Naming | None = None) -> Outcome:
        """With `naming`, it is recorded."""
        if not self.settings.model:
            raise Unavailable(
                "A task needs a model.",
                "Choose one in Settings."
                if is_for_control_ui()
                else "Name one with --model provider:name (such as anthropic, openai or ollama) "
                "or DESKHAND_MODEL, or with --model NAME --model-url URL for an OpenAI-compatible "
                "server.",
            )
        # The import takes seconds, in which other calls and cancellation must go on working.
        await asyncio.to_thread(importlib.import_module, "deskhand.agent.task.loop")
        from deskhand.agent.task.loop import pursue

        return await pursue(goal, replace(self, approvals=self.approvals.for_task()), naming)

    async def replay(
        self, routine: Routine, values: Mapping[str, str], mend: bool = True
    ) -> Outcome:
        """With `mend`, a named model takes over if the app has changed."""
        take_over = self.task if mend and self.settings.model else None
        return await Replay(routine, self).run(values, take_over)


@asynccontextmanager
async def open_toolset(
    client: DesktopClient, settings: Settings, approvals: ApprovalPolicy
) -> AsyncIterator[Toolset]:
    """Closes the client at the end."""
    async with aclosing(client):
        yield Toolset(client, settings, approvals)


class TaskArguments(Arguments):
    goal: Annotated[str, StringConstraints(strip_whitespace=True)] = Field(
        min_length=1,
        max_length=MAX_TEXT,
        description="The end result, with every name and value that it takes.",
    )

    @property
    def job_title(self) -> str:
        return self.goal


async def _run_task(toolset: Toolset, arguments: TaskArguments) -> Outcome:
    naming = Naming(arguments.goal) if toolset.records_tasks else None
    return await toolset.task(arguments.goal, naming)


TASK = Tool(
    "computer_use_task",
    "Hand a whole goal to an agent that works this desktop's apps with the other tools. Replies "
    '"Achieved:" with the result, or "Not achieved:" with what stopped it, then the files and '
    "windows that it left. Read a window again before you act on it.",
    TaskArguments,
    _run_task,
)


class RoutineArguments(Arguments):
    name: str | None = Field(default=None, max_length=200, description="Leave out to list them.")
    set: list[Annotated[str, Field(max_length=MAX_TEXT)]] = Field(
        default=[], max_length=100, description="Its parameters, each as KEY=VALUE."
    )

    @property
    def job_title(self) -> str:
        return f"Routine {self.name}" if self.name else ""

    def shown(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return {"name": self.name} if self.name else {}  # Any of its values may be a password.


async def _run_routine(toolset: Toolset, arguments: RoutineArguments) -> Reply:
    hidden = toolset.hidden_routines
    if not arguments.name:
        lines = await asyncio.to_thread(lambda: [each.summary() for each in store.entries(hidden)])
        return Reply("\n".join(lines), summary="Listed the routines")
    routine = await asyncio.to_thread(store.find(arguments.name, hidden).load)
    outcome = await toolset.replay(routine, parse_settings(arguments.set))
    if not (outcome.draft and outcome.draft.routine):
        return outcome
    offer = "Offer the person this mended routine. It is not saved:"
    return replace(outcome, text=f"{outcome.text}\n{offer}\n{write(outcome.draft.routine)}")


ROUTINE = Tool(
    "routine",
    'Replay a saved routine. Replies "Achieved:", or "Not achieved:" with the step that stopped '
    "it. Afterwards, read a window again before you act on it.",
    RoutineArguments,
    _run_routine,
)


JOBS: dict[str, Tool[Toolset, Any, Reply]] = {ROUTINE.name: ROUTINE, TASK.name: TASK}
"""The tools that run in the caller's process, and make calls of their own."""


def offered_tools(settings: Settings) -> list[AnyTool]:
    return [*TOOLS.values(), ROUTINE, *([TASK] if settings.model else [])]
