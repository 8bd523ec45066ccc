"""What we keep of a node, to find it again."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from deskhand.linux.atspi.bus import Ref
from deskhand.tree.geometry import Rect

_NOWHERE = -(2**30)


class Handle(NamedTuple):
    ref: Ref
    role: int
    parent: "Handle | None"
    in_page: bool = False
    in_popup: bool = False
    shift: tuple[int, int] = (0, 0)
    """From the coordinates that it reports to the screen's."""

    row: int | None = None
    """For a table's rows, which are no objects of their own: `ref` is then the table."""

    def lineage(self) -> Iterator["Handle"]:
        handle: Handle | None = self
        while handle:
            yield handle
            handle = handle.parent


def rect_from(extents: Any, shift: tuple[int, int] = (0, 0)) -> Rect | None:
    """None for the several ways in which toolkits say "nowhere"."""
    if not extents or extents[0] < _NOWHERE or extents[2] < 0:
        return None
    return Rect(extents[0] + shift[0], extents[1] + shift[1], extents[2], extents[3])
