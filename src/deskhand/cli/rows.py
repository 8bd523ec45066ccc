"""`deskhand routine run --each`."""

import asyncio
import json
from argparse import Namespace
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

from tqdm import tqdm

from deskhand.agent.context import Watcher
from deskhand.agent.outcome import Progress, Stop
from deskhand.agent.routines import check_values
from deskhand.agent.toolset import Toolset
from deskhand.cli import jobs
from deskhand.cli.prompts import say
from deskhand.cli.terminal import printable
from deskhand.config.settings import Settings
from deskhand.desktop.policy.masking import Password, mask_written
from deskhand.errors import Code, ToolError, Unavailable
from deskhand.routines.each.journal import Journal, RowResult, RowState, keys_of, open_journal
from deskhand.routines.each.results import write_results
from deskhand.routines.each.table import TableRow, ValueTable, refusal
from deskhand.routines.model import Routine

_MOST_FAILURES_IN_A_ROW = 3
_CUT_OFF = RowResult(RowState.UNSURE, "It began, and may have run in part or whole.")
_HALF_DONE = (RowState.FAILED, RowState.UNSURE)


def run_rows(
    arguments: Namespace,
    settings: Settings,
    routine: Routine,
    table: ValueTable,
    common: Mapping[str, str],
) -> int:
    """`common` are the values for all rows."""
    for row in table.rows:
        try:
            check_values(routine, routine.values({**common, **row.values}))
        except ToolError as error:
            raise refusal(table.path, row.line, error.cause.rstrip(".")) from None
    stem = f"{table.path.stem}.{arguments.name}"
    progress, results = (table.path.with_name(stem + e) for e in (".progress", ".results.csv"))
    try:
        if results.exists() and not progress.exists():
            raise ToolError(
                Code.INVALID_ARGUMENT,
                f"{results} is there but {progress.name} is not, so rows may run twice.",
                "To run every row again, move the results away.",
            )
        with open_journal(progress) as journal:
            return _Batch(arguments, routine, table, common, journal, results).run(settings)
    except BlockingIOError:
        raise ToolError(
            Code.BUSY, f"Another command is running the rows of {table.path}."
        ) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"The progress and results cannot be kept beside {table.path}: {error.strerror}."
        raise Unavailable(cause) from None


class _Batch:
    def __init__(
        self,
        arguments: Namespace,
        routine: Routine,
        table: ValueTable,
        common: Mapping[str, str],
        journal: Journal,
        results: Path,
    ) -> None:
        self._arguments, self._routine, self._table = arguments, routine, table
        self._common, self._journal, self._results = common, journal, results
        every = [{**common, **row.values} for row in table.rows]
        self._rows = dict(zip(keys_of(map(self._shown, every)), table.rows, strict=True))
        self._as_shown = {
            key: replace(
                row, values={n: v for n, v in self._shown(values).items() if n in row.values}
            )
            for (key, row), values in zip(self._rows.items(), every, strict=True)
        }

    def run(self, settings: Settings) -> int:
        changed = self._journal.may_be_changed(list(self._rows))
        if changed and not self._arguments.accept_changes:
            raise refusal(
                self._table.path,
                self._rows[changed[0]].line,
                "this row is new, and one that has run is gone. If it is that row with other "
                "values, from an edit or from --set, it would run twice. Change it back or remove "
                "it, or pass --accept-changes to run the new rows",
            )
        due = self._due()
        self._journal.begin(list(self._rows))
        try:
            self._write_results()
            if due:
                asyncio.run(jobs.with_toolset(settings, lambda toolset: self._play(toolset, due)))
        finally:
            self._sum_up(len(due))
        return 0 if set(self._states().values()) == {RowState.ACHIEVED} else 1

    def _shown(self, values: Mapping[str, str]) -> dict[str, str]:
        """With no password, also where another cell repeats one."""
        secret = self._routine.passwords
        passwords = [Password(values[name]) for name in secret if values[name]]
        return {n: mask_written(value, passwords) for n, value in values.items() if n not in secret}

    def _states(self) -> dict[str, RowState]:
        return {key: self._journal.result(key).state for key in self._rows}

    def _due(self) -> list[str]:
        states, retry = self._states(), self._arguments.retry
        half_done = {self._rows[key].line: key for key in states if states[key] in _HALF_DONE}
        if wrong := [line for line in retry or () if line not in half_done]:
            raise refusal(self._table.path, wrong[0], "no failed or unsure row begins here")
        again = set() if retry is None else {half_done[line] for line in retry or half_done}
        return [key for key, state in states.items() if state is RowState.NOT_RUN or key in again]

    async def _play(self, toolset: Toolset, due: list[str]) -> None:
        total, failures = len(self._rows), 0
        with tqdm(total=total, initial=total - len(due), unit="row", disable=None) as bar:

            async def show(progress: Progress) -> None:
                bar.set_postfix_str(printable(progress.message).replace("\n", " ")[:40])

            toolset = replace(toolset, watcher=Watcher(show))
            for key in due:
                result, may_go_on = await self._play_row(toolset, key)
                self._note(key, result)
                with tqdm.external_write_mode():
                    self._tell(self._rows[key], result)
                bar.update()
                failures = 0 if result.state is RowState.ACHIEVED else failures + 1
                if not may_go_on or failures == _MOST_FAILURES_IN_A_ROW:
                    return

    async def _play_row(self, toolset: Toolset, key: str) -> tuple[RowResult, bool]:
        before = self._journal.result(key)
        self._note(key, _CUT_OFF)
        values = {**self._common, **self._rows[key].values}
        try:
            outcome = await toolset.replay(self._routine, values, mend=False)
        except ToolError as error:  # It could not begin.
            return replace(before, summary=error.sentences), not isinstance(error, Unavailable)
        may_go_on = outcome.stop in (Stop.ACHIEVED, Stop.APP_CHANGED, Stop.NOT_READY)
        tried = () if outcome.stop is Stop.NOT_READY else self._routine.steps[: outcome.steps + 1]
        if not outcome.achieved and not any(e.sends_input or e.verb == "visit" for e in tried):
            return replace(before, summary=outcome.summary), may_go_on
        state = RowState.ACHIEVED if outcome.achieved else RowState.FAILED
        return RowResult(state, outcome.summary, dict(outcome.values)), may_go_on

    def _note(self, key: str, result: RowResult) -> None:
        self._journal.note(key, result)
        self._write_results()

    def _write_results(self) -> None:
        rows = [(row, self._journal.result(key)) for key, row in self._as_shown.items()]
        write_results(self._results, self._table.delimiter, rows)

    def _tell(self, row: TableRow, result: RowResult) -> None:
        fields = asdict(result)
        as_json = json.dumps({"line": row.line, "status": fields.pop("state"), **fields})
        as_text = printable(f"Line {row.line}, {result.state}: {result.summary}")
        print(as_json if self._arguments.json else as_text, flush=True)

    def _sum_up(self, due: int) -> None:
        states = self._states()
        counts = Counter(states.values())
        told = ", ".join(
            f"{counts[state]} {state}" for state in reversed(RowState) if counts[state]
        )
        earlier = f" {len(states) - due} of them ran earlier." if due < len(states) else ""
        say(f"Rows: {told}.{earlier} Results: {self._results}")
        if lines := [str(self._rows[key].line) for key in states if states[key] in _HALF_DONE]:
            say(
                f"Look at what was done for line {', '.join(lines[:20])}. "
                "A failed or unsure row runs again only with --retry, or --retry LINE."
            )
        if counts[RowState.NOT_RUN]:
            say("The same command goes on with the rows that have not run.")
