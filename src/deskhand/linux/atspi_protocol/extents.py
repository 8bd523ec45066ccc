"""From the coordinates that a node reports to the screen's."""

from typing import Any, NamedTuple

from deskhand.tree.geometry import Point, Rect

_NOWHERE = -(2**30)


class Transform(NamedTuple):
    dx: int = 0
    dy: int = 0
    scale: float = 1
    origin: Point | None = None
    """Where the nodes that it is for say that their window starts, if that tells them apart."""

    def moved(self, dx: int, dy: int) -> "Transform":
        return self._replace(dx=self.dx + dx, dy=self.dy + dy)

    def back(self, point: Point) -> Point:
        return Point(int((point.x - self.dx) / self.scale), int((point.y - self.dy) / self.scale))


AS_REPORTED = Transform()


def origin_of(on_screen: Any, in_window: Any) -> Point | None:
    """Where a node's window starts, going by its two kinds of extents."""
    if not (on_screen and in_window):
        return None
    return Point(on_screen[0] - in_window[0], on_screen[1] - in_window[1])


def rect_from(extents: Any, transform: Transform = AS_REPORTED) -> Rect | None:
    """None for the several ways in which toolkits say "nowhere"."""
    if not extents or extents[0] < _NOWHERE or extents[2] < 0:
        return None
    x, y, width, height = extents
    dx, dy, scale, _ = transform
    if scale != 1:
        x, y, width, height = (round(each * scale) for each in extents)
    return Rect(x + dx, y + dy, width, height)
