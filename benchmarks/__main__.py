"""`scripts/benchmark`."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import actions, crowd, memory, reads, report, starting, workloads
from benchmarks.stage import Stage
from benchmarks.timing import Row

_PARTS = ("reads", "actions", "starting", "crowd", "endurance")


def _rows(parts: list[str], runs: int) -> Iterator[Row]:
    if {"reads", "actions"} & set(parts):
        with Stage() as stage:
            for workload in workloads.READ if "reads" in parts else ():
                yield from reads.measure(stage, workload, runs)
            for workload in workloads.ACTED_ON if "actions" in parts else ():
                yield from actions.measure(stage, workload, runs)
            yield memory.peak(stage)
    if "starting" in parts:
        yield from starting.measure(runs)
    if "crowd" in parts:
        yield from crowd.measure()
    if "endurance" in parts:
        with Stage() as stage:
            yield from memory.endurance(stage)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS)
    parser.add_argument("--runs", type=int, default=7, help="of each timed call; default: 7")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="where to write an SVG")
    arguments = parser.parse_args()
    rows = []
    for row in _rows(arguments.only, arguments.runs):
        print(report.line(row), file=sys.stderr)
        rows.append(row)
    print(*report.tables(rows), sep="\n")
    if arguments.chart:
        arguments.chart.write_text(report.chart(rows))


main()
