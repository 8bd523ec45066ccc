"""Since 4.10, GTK adds up a widget's position without the padding of the widgets around it.

Nothing tells that padding. But it shows as room that is left over on the right and at the bottom.
"""

from deskhand.linux.atspi_protocol.roles import Role
from deskhand.tree.geometry import Rect
from deskhand.tree.node import Node

_MOST_PADDING = 30
# A guess that is wrong by this share of a child's size leaves its middle within it.
_SAFE_SHARE = 0.4


def restore_padding(node: Node, dx: int = 0, dy: int = 0, view: Rect | None = None) -> None:
    """Moves all that lies in this node to where it is drawn."""
    handle = node.handle
    if handle and handle.in_popup and not (handle.parent and handle.parent.in_popup):
        dx, dy, view = 0, 0, None  # It has been placed by its own window.
    if node.bounds and (dx or dy):
        node.bounds = node.bounds.moved(dx, dy)
        node.bounds = node.bounds.overlap(view) if view else node.bounds
    if handle and handle.role == Role.SCROLL_PANE:
        view = node.bounds
    left, top = _padding(node)
    for child in node.children:
        restore_padding(child, dx + left, dy + top, view)


def _padding(node: Node) -> tuple[int, int]:
    box: Rect | None = node.handle and node.handle.rect
    inner: list[Rect] = [
        each.handle.rect
        for each in node.children
        if each.handle and each.handle.rect and each.handle.in_popup == node.handle.in_popup
    ]
    if not (box and inner):
        return 0, 0
    across = [(box.right - each.right) - (each.x - box.x) for each in inner]
    down = [(box.bottom - each.bottom) - (each.y - box.y) for each in inner]
    left, top = _agreed(across), _agreed(down)
    if node.handle.role == Role.LIST:
        # Its rows do not fill it from top to bottom, but padding at its sides suggests some there.
        top = left
    else:
        # Along a box, only its ends tell.
        left, top = (
            left or min(top, _agreed([_room(box, inner, 0)])),
            top or min(left, _agreed([_room(box, inner, 1)])),
        )
    return (
        min(left, int(min(each.width for each in inner) * _SAFE_SHARE)),
        min(top, int(min(each.height for each in inner) * _SAFE_SHARE)),
    )


def _room(box: Rect, inner: list[Rect], axis: int) -> int:
    """How much more there is after the children than before them."""
    start, end = min(e[axis] for e in inner), max(e[axis] + e[axis + 2] for e in inner)
    return (box[axis] + box[axis + 2] - end) - (start - box[axis])


def _agreed(surpluses: list[int]) -> int:
    padding = min(surpluses) // 2
    return padding if max(surpluses) - min(surpluses) <= 2 and 0 < padding <= _MOST_PADDING else 0
