"""Many cells of Calc, filled and read, beside one cell and one page."""

import itertools
import re
from collections.abc import Iterator
from functools import partial

from benchmarks.stage import Stage, until
from benchmarks.timing import OURS, Row, Samples, interleave, require

_MOST_RUNS = 5
_ROWS, _COLUMNS = 5000, 10
_NUMBERS = itertools.count(1)


def table(rows: int, columns: int, mark: int = 0) -> list[list[str]]:
    """Of texts and numbers in turn."""
    return [
        [str(mark + row * columns + n) if n % 2 else f"t{mark + row}" for n in range(columns)]
        for row in range(rows)
    ]


def open_table(stage: Stage) -> None:
    (stage.home / "cells.csv").write_text("\n".join(map(",".join, table(_ROWS, _COLUMNS))))
    stage.start("localc", "--infilter=CSV:44,34,76", "cells.csv", title="cells.csv - LibreOffice")
    until(lambda: 'row 1 A="t0"' in stage.ours.call("read_screen_ax").text)


def read_cells(stage: Stage, block: str) -> list[list[str]]:
    pages = [stage.ours.call("read_screen_ax", elementID=block).text]
    while cursor := re.search(r'cursor "(\w+)"', pages[-1][-200:]):
        pages.append(stage.ours.call("read_screen_ax", cursor=cursor[1]).text)
    rows = re.findall(r"^ *row \d+ (.*)", "\n".join(pages), re.MULTILINE)
    return [re.findall(r'="(\w+)"', row) for row in rows]


def measure(stage: Stage, runs: int) -> Iterator[Row]:
    def read(rows: int, samples: Samples) -> None:
        with samples.timing():
            found = read_cells(stage, f"A1:J{rows}")
        require(found == table(rows, _COLUMNS), "The cells were not read as they are.")

    def fill(block: str, rows: int, columns: int, samples: Samples) -> None:
        cells = table(rows, columns, next(_NUMBERS))
        text = "\n".join(map("\t".join, cells))
        with samples.timing():
            stage.ours.call("perform", action="fill", elementID=block, text=text)
        require(
            read_cells(stage, f"{block.partition(':')[0]}:V{rows}")[:rows] == cells, "Not filled."
        )

    runs = min(runs, _MOST_RUNS)
    open_table(stage)
    found = interleave({OURS: partial(read, _ROWS), "few": partial(read, 100)}, runs)
    yield Row("Read 50,000 cells", "Calc", found[OURS], found["few"], "ms", "1,000 cells", True)
    found = interleave(
        {OURS: partial(fill, "L1:U100", 100, 10), "one": partial(fill, "U1", 1, 1)}, runs
    )
    yield Row("Fill 1,000 cells", "Calc", found[OURS], found["one"], "ms", "One cell", True)
