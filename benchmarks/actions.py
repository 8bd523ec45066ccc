"""Clicks, fills and keys, each checked against what the app then says of itself."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from benchmarks import workloads
from benchmarks.contenders import INTO_FOCUS, Act, Mode, Window
from benchmarks.stage import Stage, until
from benchmarks.timing import OURS, Row, Samples, against_best, interleave, require
from benchmarks.workloads import Workload

_DELIVERIES = ("background", "foreground")
_LATE_SECONDS = 3
_MOST_RUNS = 5
# By default the peer cuts a read short after a second, which on a slow machine loses the result.
_PATIENT = {"timeout_ms": 20_000}
_NUMBERS = itertools.count(1)


def measure(stage: Stage, workload: Workload, runs: int) -> Iterator[Row]:
    runs = min(runs, _MOST_RUNS)
    with workload.open(stage) as window:
        bench = _Bench(stage, window)

        def compare(name: str, trial: Callable[[Mode | None, Samples], None], *ways: str) -> Row:
            modes = [Mode(each, way) for each in _DELIVERIES for way in ways or [""]]

            def run(mode: Mode | None, samples: Samples) -> None:
                bench.turn_to(is_peer=bool(mode))
                trial(mode, samples)

            trials = {str(mode or OURS): partial(run, mode) for mode in (None, *modes)}
            return against_best(name, workload.name, interleave(trials, runs))

        if workload is workloads.CALCULATOR:
            yield compare("Click and learn the result", bench.click_a_digit)
            return
        yield compare("Click and learn the result", bench.click_add)
        yield compare("Fill three fields", bench.fill, "set_value", "type_text")
        yield compare("Type 200 characters", bench.type, "type_text", INTO_FOCUS)
        if workload is workloads.WEB_FORM:
            yield from bench.ten_steps()


class _Bench:
    """A mode of None stands for Deskhand."""

    def __init__(self, stage: Stage, window: Window) -> None:
        self._stage = stage
        self._ours = self._window = window

    def turn_to(self, is_peer: bool) -> None:
        self._window = self._stage.turn_to(self._ours, is_peer)

    def click_a_digit(self, mode: Mode | None, samples: Samples) -> None:
        self._stage.ours.call("perform", action="shortcut", shortcut="escape")
        self._stage.ours.call("perform", action="type", text="123")
        reply = self._timed(mode, [Act("click", "7")], samples, then_read=True)
        require("1237" in reply, "The reply does not show the digit.")
        require('= "1237"' in self._stage.ours.read(self._window), "The digit did not come once.")

    def click_add(self, mode: Mode | None, samples: Samples) -> None:
        shown = re.search(r"Added (\d+) times", self._stage.ours.read(self._window))
        assert shown
        count = int(shown[1]) + 1
        reply = self._timed(mode, [Act("click", "Add")], samples, then_read=True)
        require(f"Added {count} times" in reply, "The reply does not show the click.")
        self._await_state({"added": count})

    def fill(self, mode: Mode | None, samples: Samples) -> None:
        values = {name: f"{name} number {next(_NUMBERS)}" for name in ("Name", "Street", "City")}
        self._clear(*values)
        self._timed(mode, [Act("fill", *each) for each in values.items()], samples)
        self._await_state(values)

    def type(self, mode: Mode | None, samples: Samples) -> None:
        text = (f"{next(_NUMBERS)}. " + "The quick brown Fox, and the lazy Dog! " * 6)[:200]
        self._clear("Notes")
        keys = self._stage.state["keys"]
        self._timed(mode, [Act("type", "Notes", text)], samples)
        self._await_state({"Notes": text})
        require(self._stage.state["keys"] - keys >= len(text), "The text did not come as keys.")

    def ten_steps(self) -> Iterator[Row]:
        """From the first read to the last reply, one step to a call."""
        stage = self._stage
        fields = ("Name", "Street", "City", "Postcode", "Phone", "Notes")
        clicks = [Act("click", name) for name in ("Gift", "Express", "Add", "Add")]
        totals = {}
        for way in (OURS, "whole reads", "its diff reads"):
            self.turn_to(is_peer=way != OURS)
            window = self._window
            self._clear(*fields)
            values = {name: f"{name} {next(_NUMBERS)}" for name in fields}
            wanted: dict[str, object] = {
                name: not stage.state[name] for name in ("Gift", "Express")
            }
            wanted |= values | {"added": stage.state["added"] + 2}
            read = stage.ours.read(window) if way == OURS else stage.peer.read(window, **_PATIENT)
            totals[way] = len(read)
            for act in [*(Act("fill", *each) for each in values.items()), *clicks]:
                if way == OURS:
                    totals[way] += len(stage.ours.act(read, [act]))
                    continue
                totals[way] += len(
                    stage.peer.act(window, read, [act], Mode("foreground", "type_text"))
                )
                if way == "its diff reads":
                    totals[way] += len(stage.peer.read(window, since="latest", **_PATIENT))
                read = stage.peer.read(window, **_PATIENT)
                totals[way] += len(read) if way == "whole reads" else 0
            self._await_state(wanted)
        ours = Samples([totals.pop(OURS)])
        for way, total in totals.items():
            yield Row("Ten-step task", "Chromium form", ours, Samples([total]), "chars", way)

    def _timed(
        self, mode: Mode | None, acts: list[Act], samples: Samples, then_read: bool = False
    ) -> str:
        ours, peer, window = self._stage.ours, self._stage.peer, self._window
        read = peer.read_whole(window) if mode else ours.read(window)
        with samples.timing():
            if not mode:
                return ours.act(read, acts)
            reply = peer.act(window, read, acts, mode)
            return peer.read(window, **_PATIENT) if then_read else reply

    def _clear(self, *names: str) -> None:
        read = self._stage.ours.read(self._window)
        found = (re.search(rf'entry "{name}".*@(\w+)', read) for name in names)
        steps = [{"action": "fill", "elementID": each[1], "text": ""} for each in found if each]
        self._stage.ours.call("perform_sequence", steps=steps)
        self._await_state({name: "" for name in names if name in self._stage.state})

    def _await_state(self, wanted: Mapping[str, object]) -> None:
        until(lambda: wanted.items() <= self._stage.state.items(), _LATE_SECONDS)
