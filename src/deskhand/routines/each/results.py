"""The rows' results, as a CSV file."""

from collections.abc import Sequence
from pathlib import Path

from deskhand.config.whole_files import write_whole
from deskhand.desktop.actions.export.tabular import as_csv
from deskhand.routines.each.journal import RowResult
from deskhand.routines.each.table import TableRow


def write_results(path: Path, delimiter: str, rows: Sequence[tuple[TableRow, RowResult]]) -> None:
    given = list(rows[0][0].values)
    read = list(dict.fromkeys(name for _, result in rows for name in result.values))
    lines = [["line", *given, "status", *read, "summary"]]
    for row, result in rows:
        found = (result.values.get(name, "") for name in read)
        lines.append([str(row.line), *row.values.values(), result.state, *found, result.summary])
    write_whole(path, f"\ufeff{as_csv(lines, delimiter)}")  # Excel needs the mark for UTF-8.
