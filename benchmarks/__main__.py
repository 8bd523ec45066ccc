"""`scripts/benchmark`."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import (
    actions,
    crowd,
    interfaces,
    jobs,
    memory,
    reads,
    report,
    sizes,
    spreadsheets,
    starting,
    workloads,
)
from benchmarks.stage import Stage
from benchmarks.timing import Row

_PARTS = (
    "reads",
    "host",
    "actions",
    "jobs",
    "pasting",
    "growth",
    "cells",
    "interfaces",
    "starting",
    "crowd",
    "endurance",
)


def _rows(arguments: argparse.Namespace, failures: list[str]) -> Iterator[Row]:
    parts, runs = arguments.only, arguments.runs
    if {"reads", "actions"} & set(parts):
        with Stage() as stage:
            for workload in workloads.READ if "reads" in parts else ():
                yield from reads.measure(stage, workload, runs)
            for workload in workloads.ACTED_ON if "actions" in parts else ():
                yield from actions.measure(stage, workload, runs)
            yield memory.peak(stage)
    if "host" in parts:
        with Stage() as stage:
            yield from reads.on_host(stage, runs)
    if "jobs" in parts:
        yield from jobs.measure(arguments.jobs, runs, arguments.transcripts, failures)
    for part, measure in (
        ("pasting", sizes.pasting),
        ("growth", sizes.growth),
        ("cells", spreadsheets.measure),
        ("interfaces", interfaces.measure),
    ):
        if part in parts:
            with Stage(with_peer=False) as stage:
                yield from measure(stage, runs)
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
    parser.add_argument(
        "--jobs",
        nargs="+",
        choices=jobs.NAMES,
        default=jobs.NAMES,
        metavar="JOB",
        help=f"of the part `jobs`: {', '.join(jobs.NAMES)}",
    )
    parser.add_argument("--transcripts", type=Path, metavar="DIR", help="for the jobs' calls")
    arguments = parser.parse_args()
    rows: list[Row] = []
    failures: list[str] = []
    for row in _rows(arguments, failures):
        print(report.line(row), file=sys.stderr)
        rows.append(row)
    print(*report.tables(rows), sep="\n")
    if arguments.chart:
        arguments.chart.write_text(report.chart(rows))
    if failures:
        sys.exit("\n".join(("These jobs failed, and are in no figure:", *failures)))


main()
