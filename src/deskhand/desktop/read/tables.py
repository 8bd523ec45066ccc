"""Addresses of the cells in a document's tables, such as Prices.B2 for the table with that ID."""

from deskhand.backend.types import ReadScope
from deskhand.desktop.context import Context
from deskhand.desktop.read.look import binding_in, look_into
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.tree.cells import parse_block


async def id_for(context: Context, snapshot: Snapshot, place: str) -> str:
    """The ID of the cell that now has this address. Anything else is given back as it is."""
    block = parse_block(place)
    table = block and context.conversation.ids.get(block.sheet)
    if not (block and table and table.role == "table"):
        return place
    if any(line.node.role == "sheet" for line in snapshot.lines):
        return place  # Another window's table has the name of a sheet as its ID.
    if block.first != block.last:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"{block} is a range, and a document's table is worked a cell at a time.",
            f"Name one cell, such as {block.sheet}.{block.first}.",
        )

    def among(seen: Snapshot) -> str | None:
        holder = seen.with_id(table.element_id)
        cells = (cell for row in (holder.children if holder else ()) for cell in row.children)
        cell = next((each for each in cells if each.name == str(block.first)), None)
        return next((line.element_id for line in seen.lines if line.node is cell), None)

    binding = binding_in(context, snapshot.window, table.element_id)
    found = among(snapshot) or among(await look_into(context, snapshot, binding, ReadScope.ALL))
    if not found:
        raise ToolError(
            Code.ELEMENT_NOT_FOUND,
            f"The table @{table.element_id} has no cell {block.first}, or it is a merged one.",
            "Read the table by its ID.",
        )
    context.conversation.ids.note_shown(found)
    return found
