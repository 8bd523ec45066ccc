"""Tables that make their cells on demand. Listing their children would freeze the app."""

import asyncio
from collections.abc import Iterable, Sequence

from deskhand.linux.atspi import calls
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.handles import Handle, rect_from
from deskhand.linux.atspi.roles import Role, State, state_bits, state_words
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.node import Extent, Node

# Closer together than any readable row is high, or column wide.
_PROBE_STEP = 11
_MOST_COLUMNS = 60
_ROW_STATES = {"selected", "focused", "expanded", "collapsed", "disabled"}


async def load_table(table: Node, in_view_only: bool) -> None:
    handle: Handle = table.handle
    row_count, column_count = await handle.ref.ask_all(calls.ROW_COUNT, calls.COLUMN_COUNT)
    rows: Sequence[int] = ()
    headers = await _headers(table, column_count or 0)
    if in_view_only and table.bounds and row_count:
        top = max((each.bounds.bottom for each in headers if each.bounds), default=0)
        below_headers = table.bounds.overlap(table.bounds._replace(y=max(top, table.bounds.y)))
        rows = await _rows_in_view(handle, below_headers, row_count) if below_headers else ()
        table.children = headers + await read_rows(handle, rows, below_headers)
    else:
        table.children = headers
    if len(rows) < (row_count or 0):
        start, end = (rows[0], rows[-1] + 1) if rows else (0, 0)
        table.extent = Extent("rows", start, end, row_count)
        table.hidden = {"above"} if start else set()
        table.hidden |= {"below"} if end < row_count else set()


async def read_rows(table: Handle, rows: Iterable[int], view: Rect | None = None) -> list[Node]:
    columns = range(min(await table.ref.ask(calls.COLUMN_COUNT) or 0, _MOST_COLUMNS))
    return list(await asyncio.gather(*(_row(table, row, columns, view) for row in rows)))


async def objects_along(table: Handle, points: Iterable[Point]) -> list[str]:
    """The paths of what lies at these screen points."""
    dx, dy = table.shift
    hits = await table.ref.ask_all(*(calls.at_point(Point(x - dx, y - dy)) for x, y in points))
    paths = dict.fromkeys(hit[1] for hit in hits if hit)
    return [path for path in paths if path not in (calls.NULL_PATH, table.ref.path)]


def down_the_side(view: Rect, inset: int) -> list[Point]:
    heights = (*range(view.y + 1, view.bottom, _PROBE_STEP), view.bottom - 2)
    return [Point(view.x + inset, y) for y in heights]


def along_the_top(view: Rect) -> list[Point]:
    return [Point(x, view.y + 2) for x in range(view.x + 1, view.right, _PROBE_STEP)]


async def _rows_in_view(table: Handle, view: Rect, row_count: int) -> range:
    paths = await objects_along(table, down_the_side(view, min(view.width // 3, 60)))
    # A header may be hit too, and is in no row.
    ends = paths[:3] + paths[-2:]
    indexes = await table.ref.peer.ask_each([(path, calls.INDEX) for path in ends])
    rows = await table.ref.ask_all(*(calls.row_at(i) for i in indexes if i is not None and i >= 0))
    found = [row for row in rows if row is not None and 0 <= row < row_count]
    if not found:
        return range(min(row_count, view.height // _PROBE_STEP))
    return range(min(found), min(max(found) + 1, min(found) + view.height))


async def _headers(table: Node, column_count: int) -> list[Node]:
    handle: Handle = table.handle
    answers = await handle.ref.ask_all(
        *map(calls.column_header, range(min(column_count, _MOST_COLUMNS)))
    )
    refs = [await handle.ref.peer.resolve(answer) for answer in answers]
    cells = await asyncio.gather(*(_cell(ref, handle, table.bounds) for ref in refs if ref))
    headers = [cell for cell in cells if cell.name and cell.bounds]
    for header in headers:
        header.role, header.states = "header", set()
        header.key = (table.key, "header", header.name)
    return headers


async def _row(table: Handle, row: int, columns: range, view: Rect | None) -> Node:
    handle = table._replace(parent=table, role=Role.ROW, row=row)
    answers = await table.ref.ask_all(*(calls.cell_at(row, column) for column in columns))
    refs = [await table.ref.peer.resolve(answer) for answer in answers]
    cells = await asyncio.gather(*(_cell(ref, handle, view) for ref in refs if ref))
    # The paths of cells change from read to read.
    node = Node((table.ref.key, row), "row", states={"selectable"}, handle=handle)
    for column, cell in enumerate(cells):
        for index, part in enumerate(cell.walk()):
            part.key = (node.key, column, index)
        node.states |= cell.states & _ROW_STATES
        cell.states -= _ROW_STATES
    node.children = list(cells)
    # A click on a row goes to its first text, not to a checkbox that it may begin with.
    target = next((cell for cell in cells if cell.role == "cell" and cell.name), None)
    for cell in (target, *cells):
        if cell and cell.bounds:
            node.bounds, node.top_left = cell.bounds, cell.top_left
            break
    return node


async def _cell(ref: Ref, parent: Handle, view: Rect | None) -> Node:
    name, state, extents, count = await ref.ask_all(
        calls.NAME, calls.STATE, calls.EXTENTS, calls.CHILD_COUNT
    )
    bits, rect = state_bits(state), rect_from(extents, parent.shift)
    handle = parent._replace(ref=ref, role=Role.CELL, parent=parent, row=None)
    cell = Node(
        ref.key, "cell", (name or "").strip(), states=state_words("cell", bits), handle=handle
    )
    if rect and view and bits & State.VISIBLE:
        cell.bounds, cell.top_left = rect.overlap(view), (rect.x, rect.y)
    if count:
        # GTK packs several renderers, such as an icon and a name, into one column.
        parts = [await ref.peer.resolve(child) for child in await ref.ask(calls.CHILDREN) or ()]
        cells = await asyncio.gather(*(_cell(part, handle, view) for part in parts if part))
        cell.name = " ".join(part.name for part in cells if part.name) or cell.name
        cell.children = [part for part in cells if part.role == "checkbox"]
    elif not cell.name and await ref.ask(calls.FIRST_ACTION) == "toggle":
        cell.role = "checkbox"
    return cell
