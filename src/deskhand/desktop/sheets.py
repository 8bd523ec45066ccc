"""Spreadsheet addresses, which stand wherever an element ID can."""

from deskhand.desktop.action import Place
from deskhand.desktop.context import Context
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.tree.cells import COLUMNS, ROWS, Block, parse_block


def block_named(context: Context, snapshot: Snapshot, place: Place | None) -> Block | None:
    """The cells meant, if this is an address and no element's ID."""
    if not isinstance(place, str) or context.conversation.ids.get(place):
        return None
    if block := parse_block(place):
        snapshot.sheet(place)
        if block.rows.stop > ROWS or block.columns.stop > COLUMNS:
            raise ToolError(
                Code.INVALID_ARGUMENT, f"{block} reaches past a sheet's last cell, XFD1048576."
            )
    return block
