"""Whole jobs of the web eval set, beside Playwright MCP."""

import asyncio
import itertools
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from benchmarks.contenders import Deskhand, Spent, WrongResult
from benchmarks.playwright_mcp import NAME, Page, PlaywrightMcp
from benchmarks.playwright_solutions import SOLUTIONS
from benchmarks.stage import scratch_home
from benchmarks.timing import OURS, Row, Samples, interleave, require
from deskhand import Element, Reply
from deskhand.locks import within
from evals.task import Unmet
from evals.web import JOBS
from evals.web.apps import App, start
from evals.web.job import Errand, Job
from evals.web.tab import Tab, Wanted

TIME, CALLS, CHARACTERS = "Whole job", "Its calls", "Its characters"
WITH_SNAPSHOTS = "With every snapshot"
NAMES = tuple(SOLUTIONS)
_MOST_RUNS = 2
_CHECK_SECONDS = 5
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_LINE = re.compile(
    rf"^(?:[+~] )? *(?P<role>[a-z]+)(?: (?P<name>{_QUOTED}))?(?: = (?P<value>{_QUOTED}))?"
    r"(?: [(\[].*?)?(?:@(?P<id>\w+))?$",
    re.MULTILINE,
)


def measure(
    names: list[str], runs: int, transcripts: Path | None, failures: list[str]
) -> Iterator[Row]:
    """A job that either side fails goes into `failures`, and the others still run."""
    chosen = [job for job in JOBS if job.name in names]
    with (
        scratch_home() as home,
        closing(Deskhand()) as keeper,
        closing(PlaywrightMcp(home)) as peer,
    ):
        contest = _Contest(peer, transcripts)
        keeper.call("open_app", bundleId="chromium")  # Its tab keeps the browser open.
        for name, its_jobs in itertools.groupby(chosen, lambda job: job.app):
            with start(name) as app:
                for job in its_jobs:
                    try:
                        yield from contest.compare(job, app, min(runs, _MOST_RUNS))
                    except WrongResult as error:
                        failures.append(f"{job.name}: {str(error).splitlines()[0][:300]}")


class _Contest:
    def __init__(self, peer: PlaywrightMcp, transcripts: Path | None) -> None:
        self._peer = peer
        self._transcripts = transcripts
        self._seeds = itertools.count(1)
        self._warm: set[str] = set()
        """The apps whose files both browsers have loaded."""

    def compare(self, job: Job, app: App, runs: int) -> Iterator[Row]:
        sides: dict[str, Callable[[Errand, Spent], None]] = {
            OURS: _by_deskhand,
            NAME: partial(self._by_peer, job),
        }
        spendings: dict[str, list[Spent]] = {side: [] for side in sides}

        def trial(side: str, samples: Samples) -> None:
            spendings[side].append(spent := Spent())
            try:
                sides[side](job.set_up(app, next(self._seeds)), spent)
            except (Unmet, LookupError) as error:
                raise WrongResult(f"{side}: {error}") from error
            finally:
                if self._transcripts:
                    self._transcripts.mkdir(parents=True, exist_ok=True)
                    file = self._transcripts / f"{job.name}-{side.split()[0].lower()}.txt"
                    file.write_text("\n".join(spent.transcript), encoding="utf-8")
            samples.values.append(spent.milliseconds)

        times = interleave(
            {side: partial(trial, side) for side in sides}, runs, job.app in self._warm
        )
        self._warm.add(job.app)
        require(NAME in times, f"{NAME} did not do it.")
        yield Row(TIME, job.name, times[OURS], times[NAME], peer=NAME)
        for measure, figure, unit in (
            (CALLS, "calls", "calls"),
            (CHARACTERS, "characters", "chars"),
            (WITH_SNAPSHOTS, "all_characters", "chars"),
        ):
            ours, theirs = (
                Samples(
                    [Samples([getattr(each, figure) for each in spendings[side][-runs:]]).median]
                )
                for side in sides
            )
            yield Row(measure, job.name, ours, theirs, unit, peer=NAME)

    def _by_peer(self, job: Job, errand: Errand, spent: Spent) -> None:
        page = Page(self._peer, spent)
        try:
            page.call("navigate", url=errand.address)
            SOLUTIONS[job.name](page, **errand.values)
            _judge(errand)
        finally:
            # A new tab, since leaving a notebook's page would stop at "Leave site?".
            self._peer.call("browser_tabs", action="new")
            self._peer.call("browser_tabs", action="close", index=0)


def _by_deskhand(errand: Errand, spent: Spent) -> None:
    """In a new conversation, to which nothing has been sent yet."""
    with closing(Deskhand()) as ours:

        async def call(tool: str, arguments: Mapping[str, object]) -> Reply:
            return _as_reply(spent.call(ours, tool, arguments))

        ours.call("list_windows")
        try:
            asyncio.run(errand.run(Tab(call)))
            _judge(errand)
        finally:
            with suppress(WrongResult):
                closed = _as_reply(ours.call("perform", shortcut="ctrl+w").text)
                if leave := Wanted("Leave", "button").among(closed.elements):
                    ours.call("perform", elementID=leave.id)


def _judge(errand: Errand) -> None:
    def holds() -> bool:
        with suppress(Unmet):
            errand.check()
            return True
        return False

    within(_CHECK_SECONDS, holds)
    errand.check()


def _as_reply(text: str) -> Reply:
    """MCP carries only the text, so the elements come from its lines, as for a model."""
    elements = (
        Element(
            line["role"],
            json.loads(line["name"] or '""'),
            json.loads(line["value"] or '""'),
            states=(),
            id=line["id"] or "",
            change="",
        )
        for line in _LINE.finditer(text)
    )
    return Reply(text, elements=tuple(elements))
