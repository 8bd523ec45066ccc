"""The task and routine tools, and all that one caller is offered. Light to import."""

import asyncio
import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field, StringConstraints

from deskhand.agent.approvals import Consent
from deskhand.agent.outcome import Ask, OnProgress, Outcome
from deskhand.agent.routines import Naming, Replay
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
class Toolbox:
    """One conversation's tools, and how a task reaches whoever started it."""

    client: DesktopClient
    settings: Settings
    on_progress: OnProgress | None = None
    ask: Ask | None = None
    consent: Consent | None = None
    """With one, every call needs it. With none, only tasks do, and nobody is there to ask."""

    steering: Callable[[], list[str]] = list
    """What the person has said since this was last called."""

    naming: Naming | None = None
    """With one, a task is recorded."""

    async def call(self, name: str, arguments: Mapping[str, object]) -> Reply:
        if name == ROUTINE.name:
            return await ROUTINE.run(self, ROUTINE.parse(arguments))
        if name == TASK.name:
            return await TASK.run(self, TASK.parse(arguments))
        if self.consent:
            return await self.consent.request(self.client, Call(name, arguments))
        return await self.client.call(name, arguments)


class TaskArguments(Arguments):
    goal: Annotated[str, StringConstraints(strip_whitespace=True)] = Field(
        min_length=1,
        max_length=MAX_TEXT,
        description="The end result, with every name and value that it takes.",
    )


async def run_task(toolbox: Toolbox, arguments: TaskArguments) -> Outcome:
    if not toolbox.settings.model:
        raise Unavailable(
            "A task needs a model.",
            "Name one with --model provider:name (anthropic, openai or google) or "
            "DESKHAND_MODEL, or with --model NAME --model-url URL for an OpenAI-compatible "
            "server.",
        )
    # The import takes seconds, in which other calls and cancellation must go on working.
    await asyncio.to_thread(importlib.import_module, "deskhand.agent.task.loop")
    from deskhand.agent.task.loop import pursue

    return await pursue(arguments.goal, toolbox)


TASK = Tool(
    "computer_use_task",
    "Hand a whole goal to an agent that works this desktop's apps with the other tools. Replies "
    '"Achieved:" with the result, or "Not achieved:" with what stopped it. Afterwards, read a '
    "window again before you act on it.",
    TaskArguments,
    run_task,
)


async def replay(
    toolbox: Toolbox, routine: Routine, values: Mapping[str, str], mend: bool = True
) -> Outcome:
    async def take_over(goal: str, naming: Naming) -> Outcome:
        return await run_task(
            replace(toolbox, naming=naming), TaskArguments.model_construct(goal=goal)
        )

    player = Replay(routine, toolbox.client, toolbox.consent, toolbox.on_progress)
    return await player.run(values, take_over if mend and toolbox.settings.model else None)


class RoutineArguments(Arguments):
    name: str | None = Field(default=None, max_length=200, description="Leave out to list them.")
    set: list[Annotated[str, Field(max_length=MAX_TEXT)]] = Field(
        default=[], max_length=100, description="Its parameters, each as KEY=VALUE."
    )


async def run_routine(toolbox: Toolbox, arguments: RoutineArguments) -> Reply:
    if not arguments.name:
        lines = await asyncio.to_thread(lambda: [entry.summary() for entry in store.entries()])
        return Reply("\n".join(lines), summary="Listed the routines")
    routine = await asyncio.to_thread(store.find(arguments.name).load)
    outcome = await replay(toolbox, routine, parse_settings(arguments.set))
    if not (outcome.draft and outcome.draft.routine):
        return outcome
    offer = "Offer the person this mended routine. It is not saved:"
    return replace(outcome, text=f"{outcome.text}\n{offer}\n{write(outcome.draft.routine)}")


ROUTINE = Tool(
    "routine",
    'Replay a saved routine. Replies "Achieved:", or "Not achieved:" with the step that stopped '
    "it. Afterwards, read a window again before you act on it.",
    RoutineArguments,
    run_routine,
)


def offered_tools(settings: Settings) -> list[AnyTool]:
    return [*TOOLS.values(), ROUTINE, *([TASK] if settings.model else [])]
