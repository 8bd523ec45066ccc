"""Tables that make their cells on demand. Listing their children would freeze the app."""

import itertools
from collections.abc import Iterable, Sequence

from deskhand.linux.atspi import values
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import rect_from
from deskhand.linux.atspi_protocol.roles import Role, State, state_bits, state_words
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.node import Extent, Node

# Closer together than any readable row is high, or column wide.
_PROBE_STEP = 11
_MOST_COLUMNS = 60
_ROWS_SAMPLED = 5
_TALLEST_HEADER = 60
_ROW_STATES = {"selected", "focused", "expanded", "collapsed", "disabled"}

_Place = tuple[int, int]


async def load_table(table: Node, in_view_only: bool) -> None:
    handle: Handle = table.handle
    if not await handle.ref.peer.toolkit.has_true_cells(table, handle.ref):
        return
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
    if row_count and not headers:
        some = table.children or await read_rows(handle, range(min(row_count, _ROWS_SAMPLED)))
        if len(some) > 1 and not any(each.name for row in some for each in row.walk()):
            table.unread = "what is drawn in rows that have no names"
    if not (table.name or headers) and len(rows) == row_count:
        await values.load_label(table)
        if table.label_key and not rows:  # A place to drag to, as in a pivot table's layout.
            table.note = "empty"
            table.states.add("clickable")
    if len(rows) < (row_count or 0):
        start, end = (rows[0], rows[-1] + 1) if rows else (0, 0)
        table.extent = Extent("rows", start, end, row_count)
        table.hidden = {"above"} if start else set()
        table.hidden |= {"below"} if end < row_count else set()


async def read_rows(table: Handle, rows: Sequence[int], view: Rect | None = None) -> list[Node]:
    width = min(await table.ref.ask(calls.COLUMN_COUNT) or 0, _MOST_COLUMNS)
    return await _rows(table, rows, width, view)


async def align_columns(table: Node) -> None:
    """In a page's table, puts blank cells where others span, so that values stay under headings."""
    groups = (table, *(child for child in table.children if child.role == "group"))
    rows = [row for group in groups for row in group.children if row.role == "row"]
    if len({len(row.children) for row in rows}) <= 1:
        return
    cells = [cell for row in rows for cell in row.children if cell.role == "cell"]
    asked = [(cell.handle.ref.path, calls.CELL_POSITION) for cell in cells]
    positions = dict(zip(cells, await table.handle.ref.peer.ask_each(asked), strict=True))
    first = min((position[1] for position in positions.values() if position), default=0)
    for row in rows:
        aligned: list[Node] = []
        for cell in row.children:
            column = (
                min(position[1] - first, _MOST_COLUMNS) if (position := positions.get(cell)) else 0
            )
            aligned += [Node((row.key, blank), "cell") for blank in range(len(aligned), column)]
            aligned.append(cell)
        row.children = aligned


async def objects_along(table: Handle, points: Iterable[Point]) -> list[str]:
    """The paths of what lies at these screen points."""
    hits = await table.ref.ask_all(*(calls.at_point(table.transform.back(each)) for each in points))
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
    paths = [(each[1], handle) for each in answers if each and each[1] != calls.NULL_PATH]
    if paths and table.bounds and handle.ref.peer.toolkit.has_detached_headers:
        above = table.bounds._replace(y=table.bounds.y - _TALLEST_HEADER, height=_TALLEST_HEADER)
        cells = await _cells(paths, above)
        panel = await cells[0].handle.ref.follow(calls.PARENT)
        children = await panel.ask(calls.CHILDREN) if panel else None
        names = await handle.ref.peer.ask_each([(path, calls.NAME) for _, path in children or ()])
        for cell, name in zip(cells, names, strict=False):
            cell.name = name or ""
    else:
        cells = await _cells(paths, table.bounds)
    headers = [cell for cell in cells if cell.name and cell.bounds]
    for header in headers:
        header.role, header.states = "header", set()
        header.key = (table.key, "header", header.name)
    return headers


async def _rows(table: Handle, rows: Sequence[int], width: int, view: Rect | None) -> list[Node]:
    places = list(itertools.product(rows, range(width)))
    handles = {row: table._replace(parent=table, role=Role.ROW, row=row) for row in rows}
    found = await _cell_paths(table.ref, places)
    cells = await _cells([(path, handles[row]) for (row, _), path in found], view)
    await _look_closer(
        [(column, cell) for ((_, column), _), cell in zip(found, cells, strict=True)], view
    )
    # The paths of cells change from read to read, so rows and cells are known by their place.
    nodes = {
        r: Node((table.ref.key, r), "row", states={"selectable"}, handle=handles[r]) for r in rows
    }
    for ((row, column), _), cell in zip(found, cells, strict=True):
        for index, part in enumerate(cell.walk()):
            part.key = (table.ref.key, row, column, index)
        nodes[row].children.append(cell)
        nodes[row].states |= cell.states & _ROW_STATES
        cell.states -= _ROW_STATES
    for node in nodes.values():
        # A click on a row goes to its first text, not to a checkbox that it may begin with.
        shown = (cell for cell in node.children if cell.bounds)
        if target := min(shown, key=lambda c: not (c.role == "cell" and c.name), default=None):
            node.bounds, node.top_left = target.bounds, target.top_left
    return list(nodes.values())


async def _cell_paths(table: Ref, places: list[_Place]) -> list[tuple[_Place, str]]:
    kept = table.peer.cells if table.peer.toolkit.cells_are_costly else {}
    paths = {place: kept[key] for place in places if (key := (table.path, *place)) in kept}
    # The app drops them when it collects its garbage.
    states = await table.peer.ask_each([(path, calls.STATE) for path in paths.values()])
    gone = {p for p, state in zip(paths, states, strict=True) if state_bits(state) & State.DEFUNCT}
    wanted = [place for place in places if place in gone or place not in paths]
    answers = await table.ask_all(*(calls.cell_at(*place) for place in wanted))
    paths |= {place: each and each[1] for place, each in zip(wanted, answers, strict=True)}
    found = [(place, paths[place]) for place in places if paths[place]]
    kept |= {(table.path, *place): path for place, path in found}
    return found


async def _cells(paths: list[tuple[str, Handle]], view: Rect | None) -> list[Node]:
    """From each cell's path and its parent."""
    if not paths:
        return []
    questions = (calls.NAME, calls.STATE, calls.EXTENTS) if view else (calls.NAME, calls.STATE)
    peer = paths[0][1].ref.peer
    answers = iter(await peer.ask_each([(path, each) for path, _ in paths for each in questions]))
    cells = []
    for path, parent in paths:
        name, bits = (next(answers) or "").strip(), state_bits(next(answers))
        handle = parent._replace(ref=Ref(peer, path), role=Role.CELL, parent=parent, row=None)
        cell = Node(handle.ref.key, "cell", name, states=state_words("cell", bits), handle=handle)
        if view and (rect := rect_from(next(answers), parent.transform)) and bits & State.VISIBLE:
            cell.bounds, cell.top_left = rect.overlap(view), (rect.x, rect.y)
            cell.handle = handle._replace(rect=rect)
        cells.append(cell)
    return cells


async def _look_closer(cells: list[tuple[int, Node]], view: Rect | None) -> None:
    """GTK draws checkboxes as cells, and packs an icon and a name into one. Columns are uniform."""
    columns: dict[int, list[Node]] = {}
    for column, cell in cells:
        columns.setdefault(column, []).append(cell)
    for column_cells in columns.values():
        ref: Ref = column_cells[0].handle.ref
        count, action, role = await ref.ask_all(calls.CHILD_COUNT, calls.FIRST_ACTION, calls.ROLE)
        toggles = action == "toggle" and ref.peer.toolkit.toggling_cells_are_checkboxes
        if count:
            await _unpack(column_cells, view)
        elif toggles or role == Role.CHECK_BOX:
            for cell in column_cells:
                cell.role = "checkbox"
                if view and (rect := cell.handle.rect) and not rect.width:
                    # In a tree's first column, GTK gives only the box's right edge.
                    cell.bounds = rect._replace(x=rect.x - rect.height, width=rect.height).overlap(
                        view
                    )


async def _unpack(cells: list[Node], view: Rect | None) -> None:
    peer = cells[0].handle.ref.peer
    answers = await peer.ask_each([(cell.handle.ref.path, calls.CHILDREN) for cell in cells])
    found = [
        (cell, index, path)
        for cell, children in zip(cells, answers, strict=True)
        for index, (_, path) in enumerate(children or ())
    ]
    parts = await _cells([(path, cell.handle) for cell, _, path in found], view)
    await _look_closer([(i, part) for (_, i, _), part in zip(found, parts, strict=True)], view)
    for (cell, *_), part in zip(found, parts, strict=True):
        if part.role == "checkbox":
            cell.children.append(part)
        elif part.name not in cell.name:
            cell.name = f"{cell.name} {part.name}".strip()
