"""`deskhand routine`."""

import asyncio
import os
import re
from argparse import Namespace
from collections.abc import Collection
from getpass import getpass
from pathlib import Path

from deskhand.agent.outcome import Outcome
from deskhand.cli import jobs, prompts
from deskhand.cli.terminal import is_attended, printable
from deskhand.config.settings import PASSWORD_PREFIX, load_settings
from deskhand.errors import Code, ToolError
from deskhand.routines import store
from deskhand.routines.each.table import read_table, refuse_doubtful
from deskhand.routines.format.dump import write
from deskhand.routines.model import Routine, parse_settings


def main(arguments: Namespace) -> int:
    if arguments.action == "list":
        for entry in store.entries():
            print(printable(entry.summary()))
        return 0
    entry = store.find(arguments.name)
    if arguments.action == "show":
        print(printable("\n".join(entry.text().splitlines())))
        entry.load()
        prompts.say(str(entry.path))
        return 0
    if arguments.each is not None:
        return _each(entry.load(), arguments)
    for name in ("encoding", "every_row", "retry", "accept_changes"):
        if getattr(arguments, name) not in (None, False):
            raise ToolError(Code.INVALID_ARGUMENT, f"--{name.replace('_', '-')} goes with --each.")

    def play() -> Outcome:
        settings, routine = load_settings(**vars(arguments)), entry.load()
        values = _values(routine, parse_settings(arguments.set))
        if arguments.save_as:
            store.path_for(arguments.save_as, arguments.replace)
        mend = not arguments.no_mend
        return asyncio.run(jobs.with_toolset(settings, lambda t: t.replay(routine, values, mend)))

    outcome = jobs.report(play, arguments.json)
    if outcome.draft and arguments.save_as:
        return jobs.save(outcome.draft, arguments.save_as, arguments.replace)
    if outcome.draft:
        prompts.say("\n".join(outcome.draft.notes), end="\n" * bool(outcome.draft.notes))
    if outcome.draft and outcome.draft.routine:
        _offer(entry.name, write(outcome.draft.routine))
    return 0 if outcome.achieved else 1


def _each(routine: Routine, arguments: Namespace) -> int:
    from deskhand.cli.rows import run_rows  # Its progress bar is slow to import.

    if arguments.save_as:
        raise ToolError(Code.INVALID_ARGUMENT, "No model mends under --each: leave out --save-as.")
    settings, given = load_settings(**vars(arguments)), parse_settings(arguments.set)
    table = read_table(Path(arguments.each), arguments.encoding or "utf-8", routine, given)
    if not arguments.every_row:
        refuse_doubtful(table)
    return run_rows(arguments, settings, routine, table, _values(routine, given, table.names))


def _values(
    routine: Routine, given: dict[str, str], in_rows: Collection[str] = ()
) -> dict[str, str]:
    variables = {
        name: PASSWORD_PREFIX + re.sub(r"[^A-Z0-9]", "_", name.upper())
        for name in routine.passwords
        if name not in in_rows
    }
    # Before anybody types a password.
    routine.values(given | dict.fromkeys((*variables, *in_rows), ""))
    for name, variable in variables.items():
        advice = f"Set the variable {variable}, or run this in a terminal to be asked for it."
        if name in given:
            raise ToolError(
                Code.INVALID_ARGUMENT,
                f"{name} is a password, and other users can read a command line. {advice}",
            )
        value = os.environ.get(variable) or (is_attended() and getpass(f"{name}: "))
        if not value:
            raise ToolError(Code.INVALID_ARGUMENT, f"The routine needs {name}. {advice}")
        given[name] = value
    return given


def _offer(name: str, text: str) -> None:
    prompts.say(f"The mended routine, which is not saved:\n\n{text}")
    if not is_attended():
        prompts.say(f"To keep it, put it in the file, or run with --save-as {name} --replace.")
    elif asyncio.run(prompts.confirm(f"Replace {name} with it?")):
        prompts.say(f"Saved {store.save(name, text, replace=True)}.")
