"""The desktop process's memory, and what it costs at rest."""

import re
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import workloads
from benchmarks.contenders import Act
from benchmarks.stage import Stage, until
from benchmarks.timing import Row, Samples

PEAK, DRIFT, IDLE = "Peak memory", "Memory after 10,000 clicks", "Processor at rest"
_CLICKS, _WARM_UP, _IDLE_SECONDS = 10_000, 200, 10


def peak(stage: Stage) -> Row:
    ours, theirs = (_megabytes(pid, "VmHWM") for pid in (stage.desktop.pid, stage.peer.process.pid))
    return Row(PEAK, "Reads and actions", ours, theirs, "MB")


def endurance(stage: Stage) -> Iterator[Row]:
    with workloads.GTK3_FORM.open(stage) as window:
        read, sizes = stage.ours.read(window), []
        for count in (_WARM_UP, _CLICKS):
            for _ in range(count):
                stage.ours.act(read, [Act("click", "Add")])
            sizes.append(_megabytes(stage.desktop.pid, "VmRSS"))
        until(lambda: stage.state["added"] == _WARM_UP + _CLICKS)
        yield Row(DRIFT, "before them", sizes[1], sizes[0], "MB", is_baseline=True)
        pids = stage.desktop.pid, stage.peer.process.pid
        before = [_processor_milliseconds(pid) for pid in pids]
        time.sleep(_IDLE_SECONDS)
        ours, theirs = (
            Samples([(_processor_milliseconds(pid) - earlier) / _IDLE_SECONDS])
            for pid, earlier in zip(pids, before, strict=True)
        )
        yield Row(IDLE, "GTK 3 form", ours, theirs, "ms a second")


def _megabytes(pid: int, field: str) -> Samples:
    (kilobytes,) = re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return Samples([int(kilobytes) / 1024])


def _processor_milliseconds(pid: int) -> float:
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e6
