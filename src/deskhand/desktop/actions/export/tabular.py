"""A tree as rows or as plain text, and rows as CSV. Pure functions."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from deskhand.tree.node import COLLECTIONS, FIELDS, ROWS, Node

_FORMULA = re.compile(r"[\t\r]|[\s\u200b\ufeff]*[-+=@\uff1d\uff0b\uff0d\uff20]")
_AMOUNT = r"[0-9]*([.,'\u202f\xa0][0-9]+| [0-9]{3})*"
# A long run of digits after a plus is a telephone number.
_SIGNED_NUMBER = re.compile(
    rf"(-|\+(?![0-9 ]{{8}}))[$€£¥]?(?=[.,]?[0-9]){_AMOUNT}([eE][-+]?[0-9]+)?(\s?[%$€£¥])?"
)
_TICKED = ("checkbox", "radio", "toggle")


def as_csv(rows: Iterable[list[str]], delimiter: str) -> str:
    """All quoted, since a spreadsheet may also split a line at semicolons or tabs."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(text: str) -> str:
    number = text.replace("−", "-")
    if _SIGNED_NUMBER.fullmatch(number):
        return number
    return f"'{text}" if _FORMULA.match(text) and text.strip("-") else text


def rows_of_text(text: str) -> list[list[str]]:
    """Of a text that is meant as a table. Raises csv.Error."""
    delimiter = max("\t;,", key=text.partition("\n")[0].count)
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def rows_in(node: Node) -> Iterator[Node]:
    """Without those of a table in one of its cells."""
    for child in node.children:
        if child.role in ROWS:
            yield child
        if child.role != "cell":
            yield from rows_in(child)


def cells_of(row: Node) -> list[str]:
    if row.role == "row" and row.children:
        return [text_of(cell) for cell in row.children]
    return [row.name] if row.name else [text_of(e) for e in row.children if not _holds_rows(e)]


def _holds_rows(node: Node) -> bool:
    return any(each.role in ROWS for each in node.walk())


def text_of(node: Node) -> str:
    """On one line, unless its own text has several."""
    if node.role == "password":
        return ""
    if node.role in _TICKED:
        return "TRUE" if node.states & {"checked", "pressed"} else "FALSE"
    if node.role in FIELDS or (node.value and node.role not in ("link", "document")):
        return node.value or ""
    if node.role == "icon":  # Beside a text, its name is only that of a picture.
        cell = next((each for each in node.ancestors() if each.role == "cell"), node)
        return "" if any(each.role == "text" for each in cell.walk()) else node.name
    if node.role != "cell":
        return node.name or _text_under(node)
    # Its name may be its address, a label of what it holds, or its text with spaces added.
    is_form = any(each.role in FIELDS for each in node.walk())
    has_own_text = any(each.role == "text" for each in node.walk()) or not node.name
    if is_form or has_own_text or "prose" in node.states:
        return _text_under(node)
    ticks = [each for each in node.children if each.role in _TICKED]
    return text_of(ticks[0]) if ticks and ticks[0].name == node.name else node.name


def _text_under(node: Node) -> str:
    # A button beside a text is no part of it, and its name may not even show.
    has_text = any(each.role == "text" for each in node.children)
    parts = (each for each in node.children if not (has_text and each.role == "button"))
    return " ".join(filter(None, map(text_of, parts)))


def lines_of(node: Node) -> Iterator[str]:
    """Of a document or any part of a window, in reading order."""
    if node.role == "row":
        yield "\t".join(node.cells.values() if node.cells else cells_of(node))
    elif node.children and (not node.name or node.role in COLLECTIONS | {"document", "group"}):
        yield from [node.value] if node.value and node.role != "document" else _lines_under(node)
    elif node.role in ("slide", "dialog"):
        yield from _lines_under(node)
    elif text := node.name if node.role in _TICKED else text_of(node):
        yield node.hint if "prose" in node.states and node.hint.endswith(text) else text
        yield from (line for each in node.children if _holds_rows(each) for line in lines_of(each))
    elif "prose" in node.states:
        yield ""


def _lines_under(node: Node) -> Iterator[str]:
    return (line for child in node.children for line in lines_of(child))
