"""`deskhand run`."""

import asyncio
import importlib
from argparse import Namespace

from deskhand.agent.approvals import open_given
from deskhand.agent.outcome import Outcome
from deskhand.agent.routines import Naming
from deskhand.agent.toolset import TASK, Toolset
from deskhand.cli import jobs, shares
from deskhand.cli.lazy import load_libraries_lazily
from deskhand.config.addresses import addresses_in
from deskhand.config.settings import load_settings
from deskhand.errors import Code, ToolError
from deskhand.routines import store
from deskhand.routines.model import parse_settings


def main(arguments: Namespace) -> int:
    def pursue() -> Outcome:
        settings, task = load_settings(**vars(arguments)), TASK.parse({"goal": arguments.goal})
        naming = None
        if arguments.save_as is not None:
            store.path_for(arguments.save_as, arguments.replace)  # Before the model costs anything.
            naming = Naming(task.goal, parse_settings(arguments.set))
        elif arguments.set:
            raise ToolError(Code.INVALID_ARGUMENT, "--set names a routine's values: add --save-as.")
        goal = task.goal
        if settings.model and not arguments.no_share:
            goal, settings = shares.arrange(goal, settings)

        async def work(toolset: Toolset) -> Outcome:
            if settings.model:  # Else the task fails, and no desktop need start.
                loading = asyncio.to_thread(importlib.import_module, "deskhand.agent.task.loop")
                await asyncio.gather(toolset.client.greeting(), loading)  # Each takes as long.
                await open_given(toolset.client, addresses_in(task.goal), may_stay_closed=True)
            return await toolset.task(goal, naming)

        return asyncio.run(jobs.with_toolset(settings, work))

    load_libraries_lazily()
    outcome = jobs.report(pursue, arguments.json, ("files", *jobs.FIGURES))
    if outcome.draft:
        return jobs.save(outcome.draft, arguments.save_as, arguments.replace)
    return 0 if outcome.achieved else 1
