"""All of a window's elements, out of view too: a twin further down the page is still a twin."""

import re
from collections.abc import Hashable
from dataclasses import replace

from deskhand.backend.types import ReadScope
from deskhand.desktop.context import Context
from deskhand.desktop.read.look import look, make_lines
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.ipc.protocol import MAX_TEXT
from deskhand.tree.diff import diff
from deskhand.tree.node import Node
from deskhand.tree.patterns import Values, fill, plain
from deskhand.tree.selectors import Description, Spot, spots_in

_MOST_ROWS = 20_000
_ROWS_AT_ONCE = 200


async def survey(context: Context, snapshot: Snapshot, *, with_rows: bool) -> list[Spot]:
    """`with_rows` also fetches what big tables hold."""
    spots = spots_in(snapshot.root, snapshot.lines)
    if any(node.hidden for node in snapshot.root.walk() if node.role != "sheet"):
        whole = await look(context, snapshot.window, ReadScope.ALL)
        spots = spots_in(whole.root, whole.lines) + spots
    for table in {spot.node.key: spot.node for spot in spots if with_rows}.values():
        if table.extent and _is_big_table(table):
            rows = await _rows(snapshot, table, range(table.extent.total), None)
            root = Node(table.key, "group", table.name, children=rows)
            spots += spots_in(root, make_lines(context, snapshot.window, root))
    unique: dict[Hashable, Spot] = {}
    for spot in spots:
        unique.setdefault((spot.node.key, spot.node.role), spot)
    return list(unique.values())


def has_big_table(spots: list[Spot]) -> bool:
    return any(_is_big_table(spot.node) for spot in spots)


def _is_big_table(node: Node) -> bool:
    return bool(node.extent and node.extent.unit == "rows" and node.role != "sheet")


def is_as_it_was(before: Snapshot, after: Snapshot) -> bool:
    """But for the focus."""
    return diff(before.lines, after.lines).is_only_focus


async def with_whole_text(snapshot: Snapshot, spot: Spot) -> Spot:
    node = spot.node
    if not node.extent or node.extent.unit != "characters":
        return spot
    text = await snapshot.required_tree.read_text(node.handle, min(node.extent.total, MAX_TEXT))
    return replace(spot, node=replace(node, value=text))


async def addresses(snapshot: Snapshot, cell: Description, values: Values) -> list[str]:
    """More than one, or none, only for a column with a `row`."""
    name = fill(cell.name, values).upper()
    if not cell.row or not re.fullmatch(r"[A-Z]{1,3}", name):
        return [name]
    wanted = plain(fill(cell.row, values))
    rows = await sheet_rows(snapshot)
    return [name + row.name for row in rows if wanted in map(plain, (row.cells or {}).values())]


async def sheet_rows(snapshot: Snapshot) -> list[Node]:
    sheet = snapshot.sheet("A1")
    block = await snapshot.required_tree.controls.sheet_size(sheet.handle)
    return await _rows(snapshot, sheet, block.rows, block.columns) if block else []


async def _rows(snapshot: Snapshot, table: Node, rows: range, columns: range | None) -> list[Node]:
    if len(rows) > _MOST_ROWS:
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"A table has more than {_MOST_ROWS} rows, too many to find a row by its text.",
        )
    return [
        row
        for start in range(0, len(rows), _ROWS_AT_ONCE)
        for row in await snapshot.required_tree.read_rows(
            table, rows[start : start + _ROWS_AT_ONCE], columns
        )
    ]
