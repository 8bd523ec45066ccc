"""Makes Excel files, and reads their facts."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font

from evals.osworld.judging import Facts, about

Rows = Sequence[Sequence[object]]


def book(sheets: Mapping[str, Rows], formats: Mapping[str, str] | None = None) -> Any:
    """`formats` holds the number formats of ranges in the first sheet."""
    made = Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in sheet[1] if rows else ():
            cell.font = Font(name="Calibri", size=11, bold=True)
            sheet.column_dimensions[cell.column_letter].width = 18
    for cells, code in (formats or {}).items():
        for cell in (cell for row in made.worksheets[0][cells] for cell in row):
            cell.number_format = code
    return made


def opened(content: bytes) -> Any:
    """A formula counts as its result."""
    return load_workbook(io.BytesIO(content), data_only=True)


def facts(content: bytes) -> Facts:
    read = opened(content)
    found: Facts = {"sheets": read.sheetnames}
    for sheet in read:
        for cell in (cell for row in sheet for cell in row if cell.value not in (None, "")):
            value = about(cell.value, 0.001) if isinstance(cell.value, float) else cell.value
            found[f"{sheet.title}.{cell.coordinate}"] = value
    return found


def colour(of: Any) -> str:
    return str(of.rgb)[-6:].upper() if of else ""
