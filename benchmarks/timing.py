"""Interleaved runs, and the figures that come of them."""

import statistics
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from benchmarks.contenders import WrongResult

OURS, CUA_DRIVER = "Deskhand", "cua-driver"
_REST_SECONDS = 0.1
_FAR_BEHIND = 1.3


@dataclass
class Samples:
    values: list[float] = field(default_factory=list)

    @contextmanager
    def timing(self) -> Iterator[None]:
        time.sleep(_REST_SECONDS)  # So that the app is done with the other contender.
        start = time.perf_counter()
        yield
        self.values.append(1000 * (time.perf_counter() - start))

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    def __str__(self) -> str:
        if len(self.values) < 2:
            return _rounded(self.median)
        low, _, high = statistics.quantiles(self.values, method="inclusive")
        return f"{_rounded(self.median)} ({_rounded(low)}–{_rounded(high)})"


@dataclass
class Row:
    measure: str
    workload: str
    ours: Samples
    theirs: Samples
    unit: str = "ms"
    remark: str = ""
    is_baseline: bool = False
    """`theirs` is not a peer's figure, but the least that ours could be."""

    peer: str = CUA_DRIVER

    @property
    def ratio(self) -> float:
        return self.theirs.median / self.ours.median


Trial = Callable[[Samples], None]
"""Times one run, and raises WrongResult unless the app bears it out."""


def interleave(trials: Mapping[str, Trial], runs: int, is_warm: bool = False) -> dict[str, Samples]:
    """After one run each to warm up. A way of the peer's drops out if it is wrong or far behind."""
    results = {name: Samples() for name in trials}
    for run in range(1 if is_warm else 0, runs + 1):
        for name in list(results)[:: 1 if run % 2 else -1]:
            try:
                trials[name](results[name] if run else Samples())
            except WrongResult as error:
                if name == OURS:
                    raise
                print(f"Left out: {name}. {str(error).splitlines()[0]}", file=sys.stderr)
                del results[name]
        theirs = {name: each.median for name, each in results.items() if run and name != OURS}
        for name, median in theirs.items():
            if median > _FAR_BEHIND * min(theirs.values()):
                del results[name]
    return results


def against_best(measure: str, workload: str, results: dict[str, Samples]) -> Row:
    ours = results.pop(OURS)
    require(results, f"No way of the peer's worked for {measure} on {workload}.")
    best = min(results, key=lambda name: results[name].median)
    return Row(measure, workload, ours, results[best], remark=best)


def require(condition: object, problem: str) -> None:
    if not condition:
        raise WrongResult(problem)


def _rounded(value: float) -> str:
    return f"{value:.1f}" if value < 10 else f"{value:,.0f}"
