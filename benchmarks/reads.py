"""Reads and screenshots."""

import base64
import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from PIL import Image

from benchmarks import floor, workloads
from benchmarks.contenders import Deskhand, Peer, Window
from benchmarks.stage import Stage
from benchmarks.timing import OURS, Row, Samples, against_best, interleave, require
from benchmarks.workloads import Workload

READ, CHARACTERS, FLOOR = "Default read", "Size of that read", "Default read and its floor"
ON_HOST = "Default read on `host`"
NO_CONTENT = "The peer's lacks the content"


def measure(stage: Stage, workload: Workload, runs: int) -> Iterator[Row]:
    def compare(
        name: str, trial: Callable[[Deskhand | Peer, Window, Samples], None], runs: int
    ) -> Row:
        def by(contender: Deskhand | Peer, samples: Samples) -> None:
            trial(contender, stage.turn_to(window, contender is stage.peer), samples)

        trials = {OURS: partial(by, stage.ours), "": partial(by, stage.peer)}
        return against_best(name, workload.name, interleave(trials, runs))

    with workload.open(stage) as window:
        yield from _default_read(stage, workload, window, runs, stage.ours)
        if workload in (workloads.CALCULATOR, workloads.WEB_FORM):
            yield compare("Screenshot", _capture, runs)
        if workload is workloads.PAGE:
            yield compare("Whole page", _whole, min(runs, 3))


def on_host(stage: Stage, runs: int) -> Iterator[Row]:
    """The stage's screen stands for the person's own."""
    names = ("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS")
    environment = os.environ | {name: stage.environment[name] for name in names}
    with closing(Deskhand("--desktop", "host", environment=environment)) as ours:
        for workload in workloads.ON_HOST:
            with workload.open(stage) as window:
                times = next(_default_read(stage, workload, window, runs, ours))
                yield replace(times, measure=ON_HOST)


def _default_read(
    stage: Stage, workload: Workload, window: Window, runs: int, deskhand: Deskhand
) -> Iterator[Row]:
    texts: dict[str, str] = {}

    def read(name: str, contender: Deskhand | Peer, samples: Samples) -> None:
        own = stage.turn_to(window, contender is stage.peer)
        with samples.timing():
            texts[name] = contender.read(own)
        if name == OURS:
            controls = (
                f'"{each}' for each in (*workload.controls, *stage.state.get("in_view", ()))
            )
            missing = [each for each in (workload.content, *controls) if each not in texts[name]]
            require(not missing, f"The read lacks {missing}:\n{texts[name]}")

    contenders: dict[str, Deskhand | Peer] = {OURS: deskhand, "peer": stage.peer}
    results = interleave({n: partial(read, n, c) for n, c in contenders.items()}, runs)
    remark = "" if workload.content in texts["peer"] else NO_CONTENT
    yield Row(READ, workload.name, results[OURS], results["peer"], remark=remark)
    ours, theirs = (Samples([len(texts[name])]) for name in contenders)
    yield Row(CHARACTERS, workload.name, ours, theirs, "chars", remark)
    if stage.has_twin(window):  # The floor is that of a read by AT-SPI.
        return
    least, calls = floor.measure(stage, window, runs)
    yield Row(
        FLOOR, workload.name, results[OURS], least, remark=f"{calls:,} calls", is_baseline=True
    )


def _whole(contender: Deskhand | Peer, window: Window, samples: Samples) -> None:
    with samples.timing():
        text = contender.read_whole(window)
    found = set(re.findall(r'"Buy (\d+)"', text))
    # On a slow machine the peer gives up near the end. That counts in its favour.
    share = 1 if isinstance(contender, Deskhand) else 0.5
    require(len(found) >= share * 5000 // workloads.NODES_A_ROW, f"It read {len(found)} rows.")


def _capture(contender: Deskhand | Peer, window: Window, samples: Samples) -> None:
    with samples.timing():
        encoded = contender.screenshot(window)
    image = Image.open(io.BytesIO(base64.b64decode(encoded)))
    require(image.width > 300 and not image.getcolors(16), "The picture is small or blank.")
