"""Spreadsheet addresses."""

import re
from typing import NamedTuple

_ADDRESS = r"\$?([A-Za-z]{1,3})\$?([1-9][0-9]{0,6})"
_RANGE = re.compile(rf"{_ADDRESS}(?::{_ADDRESS})?")


class Cell(NamedTuple):
    """Counted from 0."""

    row: int
    column: int

    def __str__(self) -> str:
        return f"{column_name(self.column)}{self.row + 1}"


class Block(NamedTuple):
    rows: range
    columns: range

    @property
    def first(self) -> Cell:
        return Cell(self.rows[0], self.columns[0])

    @property
    def last(self) -> Cell:
        return Cell(self.rows[-1], self.columns[-1])

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}:{self.last}"


def column_name(index: int) -> str:
    higher, letter = divmod(index, 26)
    return (column_name(higher - 1) if higher else "") + chr(ord("A") + letter)


def parse_block(text: str) -> Block | None:
    """`B7` or `A1:F200`, with its corners in any order."""
    match = _RANGE.fullmatch(text)
    if not match:
        return None
    rows = [int(digits) - 1 for digits in match.group(2, 4) if digits]
    columns = [_column_index(letters) for letters in match.group(1, 3) if letters]
    return Block(range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1))


def _column_index(letters: str) -> int:
    index = 0
    for letter in letters.upper():
        index = index * 26 + ord(letter) - ord("A") + 1
    return index - 1
