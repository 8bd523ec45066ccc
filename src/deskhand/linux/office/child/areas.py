"""Rectangles of cells, counted from 0 and with both ends included."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

LAST_ROW, LAST_COLUMN = 2**20 - 1, 2**14 - 1

Place = tuple[int, int]
"""A row and a column."""

Span = tuple[int, int]


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, address: Any) -> "Area":
        return cls(address.StartRow, address.StartColumn, address.EndRow, address.EndColumn)

    @classmethod
    def at(cls, place: Place) -> "Area":
        return cls(*place, *place)

    @classmethod
    def around(cls, areas: Iterable["Area"]) -> "Area":
        tops, lefts, bottoms, rights = zip(*areas, strict=True)
        return cls(min(tops), min(lefts), max(bottoms), max(rights))

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns)

    def places(self) -> Iterator[Place]:
        return itertools.product(self.rows, self.columns)

    def holds(self, place: Place) -> bool:
        return place[0] in self.rows and place[1] in self.columns

    def overlap(self, other: "Area | None") -> "Area | None":
        if not other:
            return None
        shared = Area(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))
        return shared if shared.size else None

    def __str__(self) -> str:
        first = f"{column_name(self.left)}{self.top + 1}"
        return first if self.size == 1 else f"{first}:{column_name(self.right)}{self.bottom + 1}"


def column_name(index: int) -> str:
    higher, letter = divmod(index, 26)
    return (column_name(higher - 1) if higher else "") + chr(ord("A") + letter)


def column_index(letters: str) -> int:
    return sum((ord(e) - ord("A") + 1) * 26**n for n, e in enumerate(letters.upper()[::-1])) - 1


def joined(spans: Iterable[Span]) -> list[Span]:
    """In order, and with those that touch made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1] + 1:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return result


def gaps(wholes: Iterable[Span], parts: list[Span]) -> list[Span]:
    """What the parts, which are in order, leave of the wholes."""
    result = []
    for first, last in wholes:
        for start, end in (*(e for e in parts if e[1] >= first and e[0] <= last), (last + 1, 0)):
            result += [(first, start - 1)] if start > first else []
            first = end + 1
    return result


def rectangles(places: Iterable[Place]) -> list[Area]:
    """Few that cover just these cells."""
    found: dict[tuple[int, Span], Area] = {}
    for row, own in itertools.groupby(sorted(places), key=lambda place: place[0]):
        for span in joined((column, column) for _, column in own):
            above = found.pop((row - 1, span), None)
            found[row, span] = Area(above.top if above else row, span[0], row, span[1])
    return sorted(found.values())
