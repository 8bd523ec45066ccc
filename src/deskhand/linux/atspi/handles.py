"""What we keep of a node, to find it again."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi_protocol.extents import AS_REPORTED, Transform
from deskhand.tree.geometry import Rect


class Handle(NamedTuple):
    ref: Ref
    role: int
    parent: "Handle | None"
    in_page: bool = False
    in_popup: bool = False
    transform: Transform = AS_REPORTED
    row: int | None = None
    """For a table's rows, which are no objects of their own: `ref` is then the table."""

    rect: Rect | None = None
    """Where all of it lay when it was read, in view or not."""

    part: Hashable = None
    """For what comes from a document's own model: which part. `ref` is then where it shows."""

    stands_for_parent: bool = False
    """For a combo box that is worked through its field, and read from the box."""

    was_loading: bool = False
    """For a page, as its read began."""

    def lineage(self) -> Iterator["Handle"]:
        handle: Handle | None = self
        while handle:
            yield handle
            handle = handle.parent
