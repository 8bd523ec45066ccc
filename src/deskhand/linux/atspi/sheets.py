"""Spreadsheets: a billion cells, of which a few hundred are in view."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from deskhand.backend.protocols import Hands, LookUntil
from deskhand.errors import Code, ToolError
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi.tables import along_the_top, down_the_side, objects_along
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import rect_from
from deskhand.linux.atspi_protocol.roles import Role, State, state_bits
from deskhand.linux.toolkits import registry
from deskhand.linux.toolkits.base import Toolkit
from deskhand.tree.cells import Block, Cell, column_name, parse_block
from deskhand.tree.geometry import Rect
from deskhand.tree.node import Node

WITHOUT_THE_MODEL = "for want of a link to LibreOffice's own model (see deskhand doctor)"
CELLS_AT_ONCE = 1500

_ADDRESS = re.compile(r"[A-Z]+[0-9]+")
# A long sheet's columns are judged by this many rows at its top.
_SAMPLED_ROWS = 100
_LONG_SHEET = 400
_MOST_SAMPLED_COLUMNS = 100


def is_pane(node: Node) -> bool:
    """A sheet with frozen rows or columns shows in two or four."""
    handle: Handle | None = node.handle
    holder = handle and handle.parent
    return bool(handle and holder and (handle.role, holder.role) == (Role.TABLE, Role.SPREADSHEET))


async def panes(one: Handle) -> list[Node]:
    """All that lie beside it, and itself, each with its bounds and its focus."""
    assert one.parent
    assert one.parent.parent
    holder = one.parent.parent.ref
    paths = [path for _, path in await holder.ask(calls.CHILDREN) or ()]
    roles = await holder.peer.ask_each([(path, calls.ROLE) for path in paths])
    found = []
    for path in (path for path, role in zip(paths, roles, strict=True) if role == Role.SPREADSHEET):
        if ref := await holder.at(path).follow(calls.child_at(0)):
            extents, state = await ref.ask_all(calls.EXTENTS, calls.STATE)
            pane = Node(ref.key, "sheet", handle=one._replace(ref=ref))
            pane.bounds = rect_from(extents, one.transform)
            pane.states = {"focused"} if state_bits(state) & State.FOCUSED else set()
            found.append(pane)
    return found


async def load_sheet(sheet: Node, in_view_only: bool) -> None:
    sheet.role, sheet.name = "sheet", sheet.name.removeprefix("Sheet ")
    unread = "error values and frozen rows" if in_view_only else "error values and other sheets"
    sheet.unread = f"{unread}, {WITHOUT_THE_MODEL}"
    if not in_view_only or not sheet.bounds:
        return
    # Frozen and hidden rows leave gaps, so the corners do not tell what is in between.
    rows = sorted({c.row for c in await _cells_at(sheet.handle, sheet.bounds, down=True)})
    columns = sorted({c.column for c in await _cells_at(sheet.handle, sheet.bounds, down=False)})
    sheet.children = await read_rows(sheet.handle, rows, columns)
    if rows and columns:
        sheet.note = f"{Cell(rows[0], columns[0])}:{Cell(rows[-1], columns[-1])} in view"
        sheet.top_left = _position(rows, columns, sheet.bounds)


async def read_rows(sheet: Handle, rows: Sequence[int], columns: Sequence[int]) -> list[Node]:
    places = list(itertools.product(rows, columns))
    cells = await sheet.ref.ask_all(*(calls.cell_at(*place) for place in places))
    whole = calls.text(0, -1)
    texts = await sheet.ref.peer.ask_each([(cell[1] if cell else "/", whole) for cell in cells])
    filled: dict[int, dict[str, str]] = {}
    for (row, column), text in zip(places, texts, strict=True):
        if text:
            filled.setdefault(row, {})[column_name(column)] = text
    return [Node((sheet.ref.key, row), "row", str(row + 1), cells=c) for row, c in filled.items()]


async def read_cell(sheet: Handle, cell: Cell) -> Node | None:
    ref = await sheet.ref.follow(calls.cell_at(*cell))
    if not ref:
        return None
    text, attributes = await ref.ask_all(calls.text(0, -1), calls.ATTRIBUTES)
    node = Node((sheet.ref.key, cell), "cell", str(cell), text or "")
    if formula := (attributes or {}).get("Formula"):
        node.hint = "=" + formula.replace("\\", "")
        # Calc cuts it at the first colon or semicolon, leaving the backslash that escaped that.
        node.unread = "the rest of its formula" if formula.endswith("\\") else ""
        node.note = "" if text else "or an error value, which cannot be seen"
    return node


async def cell_in_view(sheet: Handle, cell: Cell) -> Node | None:
    for pane in await panes(sheet):
        own: Handle = pane.handle
        ref = await own.ref.follow(calls.cell_at(*cell))
        rect = ref and rect_from(await ref.ask(calls.EXTENTS), sheet.transform)
        inside = rect and pane.bounds and rect.overlap(pane.bounds)
        # A cell out of view can claim the place of one that is in view.
        if (
            ref
            and inside
            and cell in await _addresses(own, await objects_along(own, [inside.centre]))
        ):
            handle = own._replace(ref=ref, role=Role.CELL, parent=own, part=None)
            return Node((own.ref.key, cell), "cell", str(cell), bounds=inside, handle=handle)
    return None


def find_sheet(shown: Node, block: Block) -> Node:
    if block.sheet.casefold() not in ("", shown.name.casefold()):
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"Only the sheet that shows can be reached, {WITHOUT_THE_MODEL}.",
            "Click the other's tab first.",
        )
    return replace(shown, children=[], note="", unread=f"error values, {WITHOUT_THE_MODEL}")


async def used_block(sheet: Handle) -> Block:
    """Calc tells how much of a sheet is used only by the reach of its scroll bars."""
    # Version 25 calls it a panel.
    pane = next(each for each in sheet.lineage() if each.role in (Role.SCROLL_PANE, Role.PANEL)).ref
    rows = columns = _SAMPLED_ROWS
    for _, path in await pane.ask(calls.CHILDREN):
        child = pane.at(path)
        role, state = await child.ask_all(calls.ROLE, calls.STATE)
        if role == Role.SCROLL_BAR:
            reach = int(await child.ask(calls.MAXIMUM) or 0) + 1
            if state_bits(state) & State.VERTICAL:
                rows = reach
            else:
                columns = reach
    if rows > _LONG_SHEET and columns <= _MOST_SAMPLED_COLUMNS:
        sample = await read_rows(sheet, range(_SAMPLED_ROWS), range(columns))
        names = {name for row in sample for name in row.cells or ()}
        columns = max((i + 1 for i in range(columns) if column_name(i) in names), default=columns)
    return Block(range(rows), range(columns))


async def select_cells(toolkit: Toolkit, block: Block, hands: Hands, look_until: LookUntil) -> None:
    """Through the name box."""

    async def focus_reaches(role: str) -> None:
        # The app moves it in its own time. Keys that came sooner would land in the wrong place.
        if not await look_until(lambda n: n.role == role and "focused" in n.states, 3):
            raise not_reached(block)

    await hands.press(registry.name_box_shortcut(toolkit))
    await focus_reaches("entry")
    await hands.type(f"{block._replace(sheet='')}\n")
    await focus_reaches("sheet")


def not_reached(block: Block) -> ToolError:
    return ToolError(
        Code.NOT_DELIVERED,
        f"The sheet did not go to {block}.",
        "Its formula bar must be showing, and no cell be in mid-edit: press enter or escape first.",
    )


async def _cells_at(sheet: Handle, view: Rect, down: bool) -> list[Cell]:
    points = down_the_side(view, inset=2) if down else along_the_top(view)
    return await _addresses(sheet, await objects_along(sheet, points))


async def _addresses(sheet: Handle, paths: list[str]) -> list[Cell]:
    """By name, because a cell's index overflows 32 bits."""
    names = await sheet.ref.peer.ask_each([(path, calls.NAME) for path in paths])
    matches = (_ADDRESS.search(name or "") for name in names)
    return [block.first for match in matches if match and (block := parse_block(match[0]))]


def _position(rows: list[int], columns: list[int], view: Rect) -> tuple[int, int]:
    """Where A1 would be if all cells had the size of those in view."""
    return -columns[-1] * view.width // len(columns), -rows[-1] * view.height // len(rows)
