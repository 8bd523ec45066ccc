"""`deskhand run`. Progress and questions go to standard error, the result to standard output."""

import asyncio
import importlib
import json
from argparse import Namespace
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from deskhand.agent.approvals import ApprovalPolicy, ApprovalRequest, Decision, open_given
from deskhand.agent.context import Watcher
from deskhand.agent.outcome import Outcome, Progress, dollars, verdict
from deskhand.agent.routines import Naming
from deskhand.agent.toolset import TASK, Toolset, open_toolset
from deskhand.cli import shares
from deskhand.cli.lazy import load_libraries_lazily
from deskhand.cli.prompts import prompt, say
from deskhand.cli.terminal import is_attended, one_line, printable
from deskhand.config.addresses import addresses_in
from deskhand.config.settings import Settings, load_settings
from deskhand.environments.local_provider import local_client
from deskhand.errors import Code, ToolError
from deskhand.routines import store
from deskhand.routines.format.dump import write
from deskhand.routines.model import Draft, parse_settings
from deskhand.text import brief

T = TypeVar("T")

_FIGURES = ("steps", "seconds", "input_tokens", "output_tokens", "cost")
_DECISIONS = {
    **dict.fromkeys(("y", "yes"), Decision.ONCE),
    **dict.fromkeys(("a", "always"), Decision.ALWAYS),
}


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

        return asyncio.run(with_toolset(settings, work))

    load_libraries_lazily()
    outcome = report(pursue, arguments.json, ("files", *_FIGURES))
    if outcome.draft:
        return save(outcome.draft, arguments.save_as, arguments.replace)
    return 0 if outcome.achieved else 1


def report(work: Callable[[], Outcome], as_json: bool, fields: Sequence[str] = _FIGURES) -> Outcome:
    """`fields` are for JSON. A routine does not know its files, so it must not say it has none."""
    try:
        outcome = work()
    except ToolError as error:
        if as_json:
            _print_json(fields, "error", str(error))
        raise
    except KeyboardInterrupt:
        say("Cancelled.")
        if as_json:
            _print_json(fields, "cancelled", "Cancelled.")
        raise
    if as_json:
        _print_json(fields, outcome.stop, outcome.summary, outcome)
    else:
        lines = [verdict(outcome.stop, outcome.summary)]
        lines += [f"File written: {one_line(path)}" for path in outcome.files]
        print(printable("\n".join(lines)), flush=True)
    for path in outcome.hidden_files:
        say(f"Only the desktop has {one_line(path)}, which is lost when it stops.")
    say(
        f"Steps: {outcome.steps}. Time: {outcome.seconds:.1f} s. "
        f"Tokens: {outcome.input_tokens:,} in, {outcome.output_tokens:,} out."
        + (f" Cost: about {dollars(outcome.cost)}." if outcome.cost else "")
    )
    return outcome


def save(draft: Draft, name: str, may_replace: bool) -> int:
    for note in draft.notes:
        say(note)
    if not draft.routine:
        return 1
    text = write(draft.routine)
    try:
        say(f"Saved the routine {name}: {store.save(name, text, replace=may_replace)}")
    except ToolError:
        say(text)  # So that the recording is not lost.
        raise
    return 0


def call_here(settings: Settings, tool: str, arguments: Mapping[str, object]) -> int:
    """`deskhand call` of a task or a routine, which begins on the window of the calls before it."""
    reply = asyncio.run(
        with_toolset(settings, lambda toolset: toolset.call(tool, arguments), "call")
    )
    print(printable(reply.text))
    return 1 if isinstance(reply, Outcome) and not reply.achieved else 0


async def with_toolset(
    settings: Settings, work: Callable[[Toolset], Awaitable[T]], conversation: str = ""
) -> T:
    client = local_client(settings.desktop, settings, conversation)
    approvals = ApprovalPolicy(
        settings.allow, _approve if is_attended() else None, trusts_routines=True
    )
    async with open_toolset(client, settings, approvals) as toolset:
        return await work(replace(toolset, watcher=Watcher(_show, _ask if is_attended() else None)))


async def _show(progress: Progress) -> None:
    say(f"{progress.step if progress.tool else '':>3}  {progress.message}")
    for path in progress.files:  # At once, since Ctrl-C leaves no result.
        say(f"     Wrote {one_line(path)}")


async def _ask(question: str) -> str | None:
    return await prompt(f"The agent asks: {question}\nYour answer (none ends the task): ")


async def _approve(request: ApprovalRequest) -> Decision:
    if request.kind == "address":
        question = (
            f"Let desktop {request.desktop} reach {request.subject}? {request.what_it_opens}\n"
            "[y]es, until it stops"
        )
    else:
        app = brief(request.subject)
        question = f"Let the agent use {app} on desktop {request.desktop}? [y]es, this once"
    answer = await prompt(f"{question}; [a]lways; [n]o: ")
    return _DECISIONS.get((answer or "").casefold(), Decision.DENY)


def _print_json(
    fields: Sequence[str], stop: str, summary: str, outcome: Outcome | None = None
) -> None:
    # Without the goal, which may hold a password that was never typed and so is not known as one.
    result: dict[str, object] = {
        "achieved": bool(outcome and outcome.achieved),
        "stop": stop,
        "summary": summary,
    }
    result |= {"values": outcome.values} if outcome and outcome.values else {}
    print(json.dumps(result | {name: getattr(outcome, name, None) for name in fields}))
