"""Formulas as the API takes and gives them: English names, a point, and `;` between arguments."""

import re
from collections.abc import Collection

from .areas import LAST_COLUMN, LAST_ROW, column_index, column_name

_QUOTED = r""""(?:[^"]|"")*"|'(?:[^']|'')*'"""
_FOREIGN = re.compile(
    rf"(?P<sheet>'(?:[^']|'')*'|[\w.]+)!|{_QUOTED}|\[[^\]]*\]"
    rf"|(?P<array>\{{(?:{_QUOTED}|[^}}])*\}})|(?P<comma>,)"
)
_REFERENCE = re.compile(
    rf"{_QUOTED}|\[[^\]]*\]|(?<![\w$])(?:\$?[A-Z]{{1,3}}\$?\d+|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}"
    r"|\$?\d+:\$?\d+)(?![\w(.])",
    re.IGNORECASE,
)
_ADD_IN = re.compile(rf"{_QUOTED}|COM\.SUN\.STAR\.SHEET\.ADDIN\.\w+\.GET(?P<name>\w+)", re.I)


def for_the_api(formula: str, sheets: Collection[str]) -> str:
    """It may be written as in Excel, with commas and `Sheet!A1`."""
    known = {name.casefold() for name in sheets}

    def convert(match: re.Match[str]) -> str:
        if name := match["sheet"]:
            plain = name[1:-1].replace("''", "'") if name.startswith("'") else name
            return f"${quoted_name(plain)}." if plain.casefold() in known else match[0]
        if match["array"] and "," in re.sub(_QUOTED, "", match[0]):
            marks = {",": ";", ";": "|"}
            return re.sub(rf"{_QUOTED}|[,;]", lambda each: marks.get(each[0], each[0]), match[0])
        return ";" if match["comma"] else match[0]

    return _FOREIGN.sub(convert, formula)


def for_the_reader(formula: str) -> str:
    return _ADD_IN.sub(lambda match: (match["name"] or "").upper() or match[0], formula)


def moved(formula: str, down: int, across: int) -> str:
    """As when it is copied to the cell so far away."""

    def move_part(match: re.Match[str]) -> str:
        fixed, part = match.groups()
        if part.isdigit():
            row = int(part) - 1 + (0 if fixed else down)
            return f"{fixed}{row + 1}" if 0 <= row <= LAST_ROW else "#REF!"
        column = column_index(part) + (0 if fixed else across)
        return f"{fixed}{column_name(column)}" if 0 <= column <= LAST_COLUMN else "#REF!"

    def move(match: re.Match[str]) -> str:
        letters = re.findall("[A-Za-z]+", match[0])
        if match[0][0] in "\"'[" or any(column_index(each) > LAST_COLUMN for each in letters):
            return match[0]
        return re.sub(r"(\$?)(\d+|[A-Za-z]+)", move_part, match[0])

    return _REFERENCE.sub(move, formula) if down or across else formula


def quoted_name(sheet: str) -> str:
    return "'" + sheet.replace("'", "''") + "'"
