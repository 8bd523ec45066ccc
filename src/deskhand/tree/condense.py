"""Says a page's lines in fewer words. Snapshots keep every line, for IDs and for routines."""

import itertools
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from deskhand.text import fold, quote
from deskhand.tree.node import COLLECTIONS, Node
from deskhand.tree.outline import LONGEST_LINE, Line
from deskhand.tree.render import render, render_flat

T = TypeVar("T")

_BUTTONS = ("button", "toggle")
_NEEDS_ITS_OWN_LINES = COLLECTIONS | {"row", "document", "dialog"}


class Passage(NamedTuple):
    """One line of a reply that stands for these."""

    text: str
    lines: tuple[Line, ...]


def condense(items: Iterable[Line | T]) -> list[Line | Passage | T]:
    condensed: list[Line | Passage | T] = []
    for are_lines, group in itertools.groupby(items, lambda item: isinstance(item, Line)):
        run = list(group)
        lines = [item for item in run if isinstance(item, Line)]
        condensed += _with_rows_joined(without_wrappers(lines)) if are_lines else run
    return condensed


def without_wrappers(lines: list[Line]) -> list[Line]:
    """A button stands for the layers around it and within it that take the same click."""
    kept: list[Line] = []
    dropped: list[int] = []
    for line in lines:
        dropped = [depth for depth in dropped if depth < line.depth]
        if line.node.role in ("clickable", "icon") and _is_layer_of_button(line.node):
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


def _with_rows_joined(lines: list[Line]) -> list[Line | Passage]:
    joined: list[Line | Passage] = []
    wordings: dict[Node | None, set[str]] = {}
    index = 0
    while index < len(lines):
        row, end = lines[index], index + 1
        passage = None
        if row.node.role == "row" and row.node.in_document:
            branch = lines[index : end_of_branch(lines, index)]
            passage = _join_row(branch, wordings.setdefault(row.node.parent, set()))
            end = index + len(branch) if passage else end
        joined.append(passage or row)
        index = end
    return joined


def _join_row(branch: list[Line], wordings: set[str]) -> Passage | None:
    """`wordings` are the labels that earlier rows of its table spelled out."""
    row, *inner = branch
    cells = [child for child in row.node.children if child.role == "cell"]
    by_cell: dict[Node | None, list[Line]] = {cell: [] for cell in cells}
    for line in inner:
        node = line.node
        cell = next((each for each in (node, *node.ancestors()) if each in by_cell), None)
        if not cell or node.role in _NEEDS_ITS_OWN_LINES or node.extent or line.mark != row.mark:
            return None
        by_cell[cell].append(line)
    if not inner or sum(len(cell.name) for cell in cells) > LONGEST_LINE:
        return None

    parts: list[str] = []
    for is_plain, group in itertools.groupby(cells, lambda cell: not by_cell[cell]):
        if is_plain:
            parts.append(quote(" | ".join(cell.name for cell in group)))
            continue
        for cell in group:
            others = [each.name for each in cells if each is not cell]
            controls = [_in_row(line, cell, others, wordings) for line in by_cell[cell]]
            said = [text for e in by_cell[cell] for text in (e.node.name, e.node.value or "")]
            text = [quote(cell.name)] if _says_more(cell.name, said) else []
            parts.append(" ".join((*text, *controls)))
    own_name = row.node.name if _says_more(row.node.name, [cell.name for cell in cells]) else ""
    head = render_flat(replace(row, node=replace(row.node, name=own_name)))
    return Passage(f"{indent(row)}{head}: {' | '.join(parts)}", tuple(branch))


def _in_row(line: Line, cell: Node, others: list[str], wordings: set[str]) -> str:
    node = line.node
    if node.role == "cell":
        return render_flat(line).removeprefix("cell ") if node.name else render_flat(line)
    # "Select Alice", "Select Bob": after the first, such a label only repeats its row.
    repeated = max((text for text in others if text and text in node.name), key=len, default="")
    if repeated and repeated != node.name and node.role == "checkbox" and cell.parent:
        wording = node.name.replace(repeated, "")
        is_only_one = sum(each.role == "checkbox" for each in cell.parent.walk()) == 1
        if is_only_one and wordings == {wording}:
            return render_flat(replace(line, node=replace(node, name="")))
        wordings.clear()
        wordings.add(wording)
    return render_flat(line)


def _says_more(text: str, parts: list[str]) -> bool:
    rest = fold(text)
    for part in sorted(map(fold, parts), key=len, reverse=True):
        rest = rest.replace(part, "", 1)
    return bool(rest.strip(" |:"))
