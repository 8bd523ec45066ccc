"""`deskhand run`. Progress and questions go to standard error, the result to standard output."""

import asyncio
import json
import sys
import termios
from argparse import Namespace
from collections.abc import Mapping
from contextlib import aclosing

from deskhand.agent.consent import ApprovalRequest, Consent, Decision
from deskhand.agent.outcome import Outcome, Progress
from deskhand.agent.toolbox import TASK, Toolbox, run_task
from deskhand.cli.terminal import printable
from deskhand.environments.client import DesktopClient
from deskhand.errors import ToolError
from deskhand.settings import Settings, load_settings
from deskhand.tree.text import brief

_DECISIONS = {
    **dict.fromkeys(("y", "yes"), Decision.ONCE),
    **dict.fromkeys(("a", "always"), Decision.ALWAYS),
}


def main(arguments: Namespace) -> int:
    try:
        settings = load_settings(**vars(arguments))
        outcome = asyncio.run(_run(settings, {"goal": arguments.goal}))
    except ToolError as error:
        if arguments.json:
            _print_json("error", str(error))
        raise
    except KeyboardInterrupt:
        _say("Cancelled.")
        if arguments.json:
            _print_json("cancelled", "Cancelled.")
        raise
    if arguments.json:
        _print_json(outcome.stop, outcome.summary, outcome)
    else:
        print(printable(outcome.text))
    _say(
        f"Steps: {outcome.steps}. Time: {outcome.seconds:.1f} s. "
        f"Tokens: {outcome.input_tokens:,} in, {outcome.output_tokens:,} out."
    )
    return 0 if outcome.achieved else 1


def call_task(settings: Settings, arguments: Mapping[str, object]) -> int:
    """`deskhand call computer_use_task`, which begins on the window of the calls before it."""
    outcome = asyncio.run(_run(settings, arguments, conversation="call"))
    print(printable(outcome.text))
    return 0 if outcome.achieved else 1


async def _run(
    settings: Settings, arguments: Mapping[str, object], conversation: str = ""
) -> Outcome:
    is_attended = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
    async with aclosing(DesktopClient(settings.desktop, conversation, settings=settings)) as client:
        consent = Consent(settings.allow, _approve if is_attended else None)
        toolbox = Toolbox(client, settings, _show, _ask if is_attended else None, consent)
        return await run_task(toolbox, TASK.parse(arguments))


async def _show(progress: Progress) -> None:
    _say(f"{progress.step if progress.tool else '':>3}  {progress.message}")


async def _ask(question: str) -> str | None:
    return await _prompt(f"The agent asks: {question}\nYour answer (none ends the task): ")


async def _approve(request: ApprovalRequest) -> Decision:
    answer = await _prompt(
        f"Let the agent use {brief(request.subject)} on desktop {request.desktop}? "
        "[y]es, this once; [a]lways; [n]o: "
    )
    return _DECISIONS.get((answer or "").casefold(), Decision.DENY)


async def _prompt(prompt: str) -> str | None:
    termios.tcflush(sys.stdin, termios.TCIFLUSH)  # Keys pressed earlier are no answer.
    _say(prompt, end="")
    # Not in a thread, which would keep the process alive after Ctrl-C.
    loop, has_line = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(sys.stdin, has_line.set)
    try:
        await has_line.wait()
    finally:
        loop.remove_reader(sys.stdin)
    return sys.stdin.buffer.readline().decode(errors="replace").strip() or None


def _say(text: str, end: str = "\n") -> None:
    print(printable(text), end=end, file=sys.stderr, flush=True)


def _print_json(stop: str, summary: str, outcome: Outcome | None = None) -> None:
    # Without the goal, which may hold a password that was never typed and so is not known as one.
    result = {"achieved": bool(outcome and outcome.achieved), "stop": stop, "summary": summary}
    figures = ("steps", "seconds", "input_tokens", "output_tokens")
    print(json.dumps(result | {name: getattr(outcome, name, None) for name in figures}))
