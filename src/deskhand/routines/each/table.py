"""The rows of a CSV file, as values for a routine."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from deskhand.errors import Code, ToolError
from deskhand.routines.model import Routine
from deskhand.text import brief, fold

_TOTAL = re.compile(r"((grand |sub)?totals?|sum):?", re.IGNORECASE)


@dataclass(frozen=True)
class TableRow:
    line: int
    """Where it begins in the file."""

    values: dict[str, str]


@dataclass(frozen=True)
class ValueTable:
    path: Path
    delimiter: str
    names: list[str]
    """Of the parameters that have a column."""

    rows: list[TableRow]


def read_table(path: Path, encoding: str, routine: Routine, given: Collection[str]) -> ValueTable:
    """`given` have one value for all rows. No error repeats a cell, which may be a password."""
    lines = _lines(path, encoding)
    known = [*routine.parameters, *routine.passwords]
    start, delimiter, header = _header(path, lines, known)
    names = [_parameter(cell, known) for cell in header]
    used = list(filter(None, names))
    if twice := [name for name in used if used.count(name) > 1 or name in given]:
        other = "--set" if twice[0] in given else "another column"
        raise refusal(path, start + 1, f"{twice[0]} is also given by {other}")
    unused = [cell for cell, name in zip(header, names, strict=True) if cell and not name]
    if unused and (left := [name for name in routine.parameters if name not in (*used, *given)]):
        # It may be that one misspelled, and the default would go into every row.
        raise refusal(
            path,
            start + 1,
            f"no column is called {left[0]}, and {brief(unused[0])} is no parameter. "
            f"Rename a column, or pass --set {left[0]}=VALUE",
        )
    rows = []
    for line, cells in _records(path, lines, start + 1, delimiter):
        if any(cells[len(header) :]) or any(names[len(cells) :]):
            advice = f"A value that holds {brief(delimiter)} needs double quotes"
            advice = advice if len(cells) > len(header) else "Remove it if it is no row"
            raise refusal(path, line, f"it has {len(cells)} of {len(header)} cells. {advice}")
        if cells != header:  # Files that were joined repeat it.
            values = {name: cell for name, cell in zip(names, cells, strict=False) if name}
            rows.append(TableRow(line, values))
    if not rows:
        raise refusal(path, start + 1, "no row follows the header")
    return ValueTable(path, delimiter, used, rows)


def refuse_doubtful(table: ValueTable) -> None:
    """A line of units or of totals would be sent like any other, and cannot be told for sure."""
    for row in table.rows:
        problems = [f"{name} is empty" for name, value in row.values.items() if not value]
        if row is table.rows[-1] and any(map(_TOTAL.fullmatch, row.values.values())):
            problems = ["this looks like a total"]
        if problems:
            advice = "Mend or remove the line, or pass --every-row to run it as it is"
            raise refusal(table.path, row.line, f"{problems[0]}. {advice}")


def refusal(path: Path, line: int, problem: str) -> ToolError:
    return ToolError(Code.INVALID_ARGUMENT, f"{path}, line {line}: {problem}.", "No row ran.")


def _lines(path: Path, encoding: str) -> list[str]:
    try:
        text = path.read_bytes().decode(encoding).removeprefix("\ufeff")
    except OSError as error:
        raise ToolError(
            Code.INVALID_ARGUMENT, f"{path} cannot be read: {error.strerror}."
        ) from None
    except LookupError:
        raise ToolError(Code.INVALID_ARGUMENT, f"There is no encoding {brief(encoding)}.") from None
    except UnicodeDecodeError as error:
        raise refusal(
            path,
            error.object.count(b"\n", 0, error.start) + 1,
            f"this is not {encoding}. Save the file as CSV in UTF-8, or name its encoding, "
            "such as --encoding cp1252 or --encoding utf-16",
        ) from None
    return list(io.StringIO(text, newline=None))


def _header(path: Path, lines: list[str], known: list[str]) -> tuple[int, str, list[str]]:
    """The first line that names a parameter, since a title may stand above it."""
    for index, line in enumerate(lines):
        delimiter = ","  # A single column has none to find.
        with suppress(csv.Error):
            delimiter = csv.Sniffer().sniff(line[:2000], ",;\t|").delimiter
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            if any(_parameter(cell, known) for cell in cells):
                return index, delimiter, [cell.strip() for cell in cells]
    takes = ", ".join(known) or "none"
    raise refusal(path, 1, f"a header must name the routine's parameters, and it takes {takes}")


def _parameter(cell: str, known: list[str]) -> str:
    def loose(name: str) -> str:
        return re.sub("[ -]", "_", fold(name))

    fitting = [name for name in known if loose(name) == loose(cell)]
    return cell.strip() if cell.strip() in fitting else next(iter(fitting), "")


def _records(
    path: Path, lines: list[str], start: int, delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    # Strict, or a quote that is never closed would swallow the rows after it.
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise refusal(path, line, f"this is not CSV ({error}). Check its double quotes") from None
