"""Runs a task or a routine for a command.

Progress and questions go to standard error, the result to standard output.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from deskhand.agent.approvals import ApprovalPolicy, ApprovalRequest, Decision
from deskhand.agent.context import Watcher
from deskhand.agent.outcome import Outcome, Progress, dollars, verdict
from deskhand.agent.toolset import Toolset, open_toolset
from deskhand.cli.prompts import prompt, say
from deskhand.cli.terminal import is_attended, one_line, printable
from deskhand.config.settings import Settings
from deskhand.environments.local_provider import local_client
from deskhand.errors import ToolError
from deskhand.routines import store
from deskhand.routines.format.dump import write
from deskhand.routines.model import Draft
from deskhand.text import brief

T = TypeVar("T")

FIGURES = ("steps", "seconds", "input_tokens", "output_tokens", "cost")
_DECISIONS = {
    **dict.fromkeys(("y", "yes"), Decision.ONCE),
    **dict.fromkeys(("a", "always"), Decision.ALWAYS),
}


def report(work: Callable[[], Outcome], as_json: bool, fields: Sequence[str] = FIGURES) -> Outcome:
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
