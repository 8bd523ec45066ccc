"""Lets the agent's pointer reach a covered window, through holes in the input shapes above it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import xcffib.shape
from xcffib import xproto

from deskhand.linux.x11.display import Display, XError
from deskhand.linux.x11.undo import UndoLog
from deskhand.tree.geometry import Rect

_INPUT = xcffib.shape.SK.Input
_SET, _SUBTRACT = xcffib.shape.SO.Set, xcffib.shape.SO.Subtract

Shapes = list[tuple[int, list[Rect] | None]]
"""Each window's own input shape. None where it has none, and takes input all over."""


@contextmanager
def holes(display: Display, undo: UndoLog, top_level: int, area: Rect) -> Iterator[None]:
    """The person's pointer must be held meanwhile, or a click of theirs could fall through."""
    shape = display.connection(xcffib.shape.key)
    covers = _covers(display, top_level, area)
    originals: Shapes = []
    for window, bounds in covers.items():
        with suppress(XError):
            found = shape.GetRectangles(window, _INPUT).reply().rectangles
            rects = [Rect(each.x, each.y, each.width, each.height) for each in found]
            whole = bounds._replace(x=0, y=0)
            is_whole = len(rects) == 1 and rects[0].overlap(whole) == whole
            originals.append((window, None if is_whole else rects))
    undo.note("shapes", originals)
    try:
        for window, _ in originals:
            _combine(display, _SUBTRACT, window, [area.moved(-covers[window].x, -covers[window].y)])
        yield
    finally:
        restore(display, originals)
        undo.forget("shapes")


def restore(display: Display, shapes: Shapes) -> None:
    for window, rects in shapes:
        if rects is None:
            display.connection(xcffib.shape.key).Mask(_SET, _INPUT, window, 0, 0, 0)
        else:
            _combine(display, _SET, window, rects)


def _covers(display: Display, top_level: int, area: Rect) -> dict[int, Rect]:
    stack = list(display.core.QueryTree(display.root).reply().children)
    above = stack[stack.index(top_level) + 1 :] if top_level in stack else []
    asked = [(w, display.core.GetWindowAttributes(w), display.core.GetGeometry(w)) for w in above]
    covers = {}
    for window, attributes, geometry in asked:
        with suppress(XError):
            at = geometry.reply()
            bounds = Rect(at.x + at.border_width, at.y + at.border_width, at.width, at.height)
            if attributes.reply().map_state == xproto.MapState.Viewable and bounds.overlap(area):
                covers[window] = bounds
    return covers


def _combine(display: Display, operation: int, window: int, rects: list[Rect]) -> None:
    packed = [xproto.RECTANGLE.synthetic(*rect) for rect in rects]
    shape = display.connection(xcffib.shape.key)
    shape.Rectangles(operation, _INPUT, 0, window, 0, 0, len(packed), packed)
