"""Says a page's lines in fewer words. Snapshots keep every line, for IDs and for routines."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from deskhand.text import fold
from deskhand.tree.node import SHOWN_STATES, Node
from deskhand.tree.outline import Line
from deskhand.tree.render import render, render_flat

T = TypeVar("T")

_BUTTONS = ("button", "toggle")
_LABELS_SPELLED_OUT = 3
_MOST_CELLS = 30
_MOST_NAMELESS = 12
_NAMELESS_LINK = re.compile(r"Link(_\d+)?")
_CELLS_LEFT_OUT = "Each cell has an ID too: query for a text of its row."


class Passage(NamedTuple):
    """One line of a reply that stands for these."""

    text: str
    lines: tuple[Line, ...]


def condense(items: Iterable[Line | T]) -> list[Line | Passage | T]:
    condensed: list[Line | Passage | T] = []
    for are_lines, group in itertools.groupby(items, lambda item: isinstance(item, Line)):
        run = list(group)
        lines = [item for item in run if isinstance(item, Line)]
        condensed += _without_marks(_with_short_rows(without_wrappers(lines))) if are_lines else run
    return condensed


def without_wrappers(lines: list[Line]) -> list[Line]:
    """A button stands for the layers around it and within it that take the same click."""
    kept: list[Line] = []
    dropped: list[int] = []
    for line in lines:
        dropped = [depth for depth in dropped if depth < line.depth]
        is_layer = line.node.role in ("clickable", "icon") and _is_layer_of_button(line.node)
        if is_layer or _is_told_by_its_row(line):
            dropped.append(line.depth)
        else:
            kept.append(replace(line, depth=line.depth - len(dropped)) if dropped else line)
    return kept


def indent(line: Line) -> str:
    return render(line).removesuffix(render_flat(line))


def end_of_branch(lines: list[Line], start: int) -> int:
    """The index after the last line that is nested under this one."""
    after = (i for i in range(start + 1, len(lines)) if lines[i].depth <= lines[start].depth)
    return next(after, len(lines))


def _is_told_by_its_row(line: Line) -> bool:
    """A cell of a document's table, which its address reaches."""
    node = line.node
    if node.role != "cell" or not node.parent or node.parent.cells is None:
        return False
    return not (node.children or "focused" in node.states or node.selection or line.with_details)


def _is_layer_of_button(node: Node) -> bool:
    if "focused" in node.states or not node.in_document:
        return False
    if button := next((each for each in node.ancestors() if each.role in _BUTTONS), None):
        if node.role == "icon":
            # Beside words or other icons, it may do something else, such as remove a chip.
            icons = sum(each.role == "icon" for each in button.walk())
            return bool(button.name) and icons == 1 and not button.texts()
        return fold(node.name) in fold(button.name)
    buttons = [each for each in node.walk() if each.role in _BUTTONS]
    return len(buttons) == 1 and bool(node.name) and buttons[0].name == node.name


def _with_short_rows(lines: list[Line]) -> list[Line | Passage]:
    """Every control keeps a line of its own, with its ID at the end, which programs rely on."""
    rows = [line.node for line in lines if line.node.role == "row" and line.node.in_document]
    spare = {line.node for line in lines if _only_repeats_row(line)} if rows else set()
    spare = spare if len(spare) > _MOST_CELLS else set()
    shortened: list[Line | Passage] = []
    wordings: dict[Node | None, list[str]] = {}
    for line in lines:
        node = line.node
        if node in spare or (rows and _only_wraps_controls(node)):
            continue
        row = _row_of(node) if rows else None
        if row and line.depth and node.parent and _only_wraps_controls(node.parent):
            line = replace(line, depth=line.depth - 1)
        if row and _is_ticked_like_the_others(node, row, wordings.setdefault(row.parent, [])):
            shortened.append(Passage(render(replace(line, node=replace(node, name=""))), (line,)))
        else:
            shortened.append(line)
    return [*shortened, Passage(_CELLS_LEFT_OUT, ())] if spare else shortened


def _without_marks(lines: list[Line | Passage]) -> list[Line | Passage]:
    """A chart may have a link for each of its marks, with nothing to tell one from another."""

    def is_mark(line: Line | Passage) -> bool:
        if isinstance(line, Passage) or not _NAMELESS_LINK.fullmatch(line.element_id):
            return False
        return not (line.node.name or line.node.children or line.node.note or line.mark == "~ ")

    kept: list[Line | Passage] = []
    for are_marks, group in itertools.groupby(lines, is_mark):
        run = list(group)
        marks = tuple(each for each in run if isinstance(each, Line))
        numbers = [
            int(each.element_id.removeprefix("Link").lstrip("_") or 1)
            for each in marks
            if are_marks
        ]
        if len(numbers) > _MOST_NAMELESS and numbers == list(range(numbers[0], numbers[-1] + 1)):
            span = f"{marks[1].element_id} to {marks[-1].element_id}"
            rest = f"{indent(marks[0])}{len(marks) - 1} more links with no name, {span}"
            run = [marks[0], Passage(rest, marks[1:])]
        kept += run
    return kept


def _row_of(node: Node) -> Node | None:
    return next((each for each in node.ancestors() if each.role == "row"), None)


def _only_repeats_row(line: Line) -> bool:
    node = line.node
    if node.role != "cell" or line.mark == "~ " or not (row := _row_of(node)):
        return False
    is_plain = node.states.isdisjoint(SHOWN_STATES) and not _holds_controls(node)
    is_day = len(node.name) <= 2 and node.name.isdigit() and not row.name.strip("0123456789| ")
    return is_plain and node.name in row.name and not is_day


def _only_wraps_controls(node: Node) -> bool:
    return node.role == "cell" and node.actionable and not node.name and _holds_controls(node)


def _holds_controls(node: Node) -> bool:
    return any(each.actionable for each in node.walk() if each is not node)


def _is_ticked_like_the_others(node: Node, row: Node, wordings: list[str]) -> bool:
    """After the first few, labels such as "Select Alice" only repeat their rows."""
    if node.role != "checkbox" or sum(each.role == "checkbox" for each in row.walk()) > 1:
        return False
    texts = (each.name for each in row.walk() if each is not node and each is not row)
    repeated = max((text for text in texts if text in node.name), key=len, default="")
    wordings.append(node.name.replace(repeated, ""))
    return wordings[-_LABELS_SPELLED_OUT - 1 :].count(wordings[-1]) > _LABELS_SPELLED_OUT
