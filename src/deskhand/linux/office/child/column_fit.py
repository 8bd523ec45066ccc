"""Which numbers show as ###. Calc finds that out only as it draws, so they are measured here."""

import re
from collections import defaultdict
from typing import Any

import uno

from .areas import Area, Place
from .cell_formats import is_general
from .workbook import Workbook, Worksheet

# In hundredths of a millimetre.
_POINT = 35.28
_WIDE_CHARACTER = 260
_MEASURED_AT = 200
# On screen, letters are fitted to pixels.
_LEEWAY = 1.03
_MOST_MEASURED = 3
_DIGIT = re.compile(r"\d")
_NUMBERS = uno.Enum("com.sun.star.sheet.GeneralFunction", "COUNTNUMS")
_PROPERTIES = (
    "CharFontName",
    "CharHeight",
    "CharWeight",
    "NumberFormat",
    "ParaLeftMargin",
    "ParaRightMargin",
    "RotateAngle",
    "ShrinkToFit",
)


def narrow_columns(
    book: Workbook, sheet: Worksheet, texts: dict[Place, str], looks: str | None
) -> list[int]:
    """Only each one's longest texts are measured, and only if they come near to its width.

    Those that fit are not measured again until they change, or the selection's `looks` do.
    """
    by_column: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for (row, column), text in texts.items():
        if _DIGIT.search(text):
            by_column[column].append((len(text), row))
    found, fitting = [], set()
    known = book.document.memory.get("fitting", ())
    for column, lengths in sorted(by_column.items()):
        width = sheet.width(column)
        near = sorted(each for each in lengths if each[0] * _WIDE_CHARACTER > width)
        places = [(row, column) for _, row in near[-_MOST_MEASURED:]]
        facts = sheet.name, column, width, looks, *(texts[each] for each in places)
        if facts in known or not any(is_too_narrow(book, sheet, e, texts[e]) for e in places):
            fitting.add(facts)
        else:
            found.append(column)
    book.document.memory["fitting"] = fitting
    return found


def is_too_narrow(book: Workbook, sheet: Worksheet, place: Place, text: str) -> bool:
    cell = sheet.cells(Area.at(place))
    if not cell.computeFunction(_NUMBERS):
        return False
    name, size, weight, key, left, right, angle, shrinks = cell.getPropertyValues(_PROPERTIES)
    if angle or shrinks:
        return False
    # The General format first gives up its decimals, then turns to an exponent.
    forms = (re.split("[.,]", text)[0], "1E+10") if is_general(key) else (text,)
    needed = min(map(_font(book, name, weight).getStringWidth, forms)) / _MEASURED_AT
    room = sum(map(sheet.width, sheet.with_merged(Area.at(place)).columns)) - left - right
    return bool(needed * size * _POINT > room * _LEEWAY)


def _font(book: Workbook, name: str, weight: float) -> Any:
    memory, key = book.document.memory, f"font {name} {weight}"
    if key not in memory:
        font = uno.createUnoStruct("com.sun.star.awt.FontDescriptor")
        font.Name, font.Weight, font.Height = name, weight, _MEASURED_AT
        toolkit = book.document.service("com.sun.star.awt.Toolkit")
        memory[key] = toolkit.createScreenCompatibleDevice(1, 1).getFont(font)
    return memory[key]
