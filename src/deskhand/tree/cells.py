"""Spreadsheet addresses."""

import re
from typing import NamedTuple

ROWS, COLUMNS = 2**20, 2**14

_COLUMN, _ROW = r"\$?[A-Za-z]{1,3}", r"\$?[1-9][0-9]{0,6}"
_RANGE = re.compile(
    r"(?:\$?(?P<sheet>'(?:[^']|'')+'|[^:]+?)[.!])?"
    rf"(?:(?P<first>{_COLUMN}{_ROW})(?::(?:\$?(?P=sheet)[.!])?(?P<last>{_COLUMN}{_ROW}))?"
    rf"|(?P<whole>{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW}))"
)


class Cell(NamedTuple):
    """Counted from 0."""

    row: int
    column: int

    def __str__(self) -> str:
        return f"{column_name(self.column)}{self.row + 1}"


class Block(NamedTuple):
    rows: range
    columns: range
    sheet: str = ""
    """Empty for the one that shows."""

    @property
    def first(self) -> Cell:
        return Cell(self.rows[0], self.columns[0])

    @property
    def last(self) -> Cell:
        return Cell(self.rows[-1], self.columns[-1])

    def __str__(self) -> str:
        cells = str(self.first) if self.first == self.last else f"{self.first}:{self.last}"
        return sheet_prefix(self.sheet) + cells


def sheet_prefix(name: str) -> str:
    if not re.fullmatch(r"\w*", name):
        name = "'" + name.replace("'", "''") + "'"
    return name and f"{name}."


def column_name(index: int) -> str:
    higher, letter = divmod(index, 26)
    return (column_name(higher - 1) if higher else "") + chr(ord("A") + letter)


def parse_block(text: str) -> Block | None:
    """`B7`, `A1:F200` with its corners in any order, `B:D` or `3:3`, maybe after `Prices.`."""
    match = _RANGE.fullmatch(text)
    if not match:
        return None
    cells = " ".join(filter(None, match.group("first", "last", "whole")))
    rows = [int(digits) - 1 for digits in re.findall("[0-9]+", cells)] or [0, ROWS - 1]
    columns = [*map(column_index, re.findall("[A-Za-z]+", cells))] or [0, COLUMNS - 1]
    sheet = match["sheet"] or ""
    if len(sheet) > 2 and sheet[0] == sheet[-1] == "'":
        sheet = sheet[1:-1].replace("''", "'")
    return Block(range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1), sheet)


def column_index(letters: str) -> int:
    index = 0
    for letter in letters.upper():
        index = index * 26 + ord(letter) - ord("A") + 1
    return index - 1
