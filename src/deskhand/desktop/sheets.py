"""Spreadsheet addresses, which stand wherever an element ID can."""

from deskhand.desktop.action import Place
from deskhand.desktop.context import Context
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.tree.cells import COLUMNS, ROWS, Block, parse_block
from deskhand.tree.node import Node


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


async def cell_in_view(snapshot: Snapshot, block: Block) -> Node | None:
    """Its first one."""
    sheet, controls = await snapshot.sheet_of(block), snapshot.required_tree.controls
    return await controls.cell_in_view(sheet.handle, block.first) if sheet.bounds else None
