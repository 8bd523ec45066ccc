"""What is not drawn: parts of a page that its tree lacks, and widgets that a tree has too."""

import itertools

from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.roles import Role
from deskhand.tree.geometry import Rect
from deskhand.tree.node import COLLECTIONS, ROWS, Node

_FEWEST_ROWS = 3
# Monaco and Ace draw their text elsewhere, and keep only the lines near the caret in these fields.
_STAND_INS = frozenset({"inputarea", "native-edit-context", "ace_text-input"})
_TALLEST_LINE = 60
_SHORTEST_LINE = 40
_TALL = 1500
_MOST_PAGES = 24
_SPARSE = 0.4


async def note_undrawn(node: Node) -> None:
    """For a node of a page whose content has been read."""
    if node.role == "entry":
        if "multiline" in node.states and await _is_part_of_a_text(node):
            node.unread = "the lines that this editor has not drawn"
    elif node.role in COLLECTIONS and (missing := await _missing_rows(node)):
        node.unread = missing
    elif node.handle.role == Role.INNER_FRAME and not (node.children or node.bounds or node.hidden):
        # Chromium does not describe another site's frame until it has been in view.
        node.unread = "a frame that is not drawn until it is scrolled to"
    elif _is_mostly_empty(node):
        node.unread = "what this list draws only when it is scrolled to"


async def _missing_rows(collection: Node) -> str:
    inside = list(collection.walk())
    if any(each.hidden for each in inside):
        return ""  # Rows that this read left out cannot be counted.
    drawn = sum(each.role in ROWS for each in inside)
    facts = await collection.handle.ref.ask(calls.ATTRIBUTES) or {}
    if facts.get("rowcount") == "-1":
        return "the rows that are not drawn until they are scrolled to"
    # Chromium gives a list its items' set size. A list's own is its place among others in Firefox.
    claims = [facts.get("rowcount"), facts.get("child-item-count", facts.get("setsize"))]
    total = max((int(claim) for claim in claims if claim and claim.isdecimal()), default=0)
    return f"{total - drawn} of {total} rows, which are not drawn" if 0 < drawn < total else ""


def _is_mostly_empty(node: Node) -> bool:
    """A virtual list keeps room in its scroller for all the rows that it has not drawn."""
    handle: Handle = node.handle
    box, scroller = handle.rect, handle.parent and handle.parent.rect
    if not (box and scroller and box.height > max(_TALL, 3 * scroller.height)) or node.hidden:
        return False
    rows: list[Rect] = [
        rect for child in node.children if (rect := child.handle and child.handle.rect)
    ]
    if len(rows) < _FEWEST_ROWS or box in rows:
        return False
    return max(row.bottom for row in rows) - min(row.y for row in rows) < box.height / 2


async def _is_part_of_a_text(editor: Node) -> bool:
    box, text = editor.handle.rect, editor.value or ""
    most_lines = text.count("\n") + len(text) // _SHORTEST_LINE
    if box and not editor.extent and box.height > _TALL + most_lines * _TALLEST_LINE:
        return True
    facts = await editor.handle.ref.ask(calls.ATTRIBUTES) or {}
    return not _STAND_INS.isdisjoint(facts.get("class", "").split())


async def without_hidden_pages(holder: Node, children: dict[int, Node]) -> dict[int, Node]:
    """Where a stack's other pages seem to show, in the places that they last had.

    Nothing says what is a stack, so children are asked unless they lie side by side and fill it.
    """
    handle: Handle = holder.handle
    rects = {
        index: child.handle.rect
        for index, child in children.items()
        if child.handle.rect and child.handle.in_popup == handle.in_popup
    }
    if not (handle.rect and rects and len(rects) <= _MOST_PAGES):
        return children
    is_sparse = sum(each.area for each in rects.values()) < handle.rect.area * _SPARSE
    if not (is_sparse or any(a.overlap(b) for a, b in itertools.combinations(rects.values(), 2))):
        return children
    asked = [(handle, handle.rect), *((children[index].handle, rects[index]) for index in rects)]
    is_drawn, *answers = await handle.ref.peer.ask_each(
        (each.ref.path, calls.holds_in_window(each.transform.back(rect.centre)))
        for each, rect in asked
    )
    hidden = {index for index, answer in zip(rects, answers, strict=True) if answer is False}
    return {i: child for i, child in children.items() if not (is_drawn and i in hidden)}
