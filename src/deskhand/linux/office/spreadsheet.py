"""Calc's window, with its sheets from the model."""

import asyncio
from collections.abc import Awaitable
from typing import Any

from deskhand.backend.keys import Chord
from deskhand.backend.protocols import Hands, LookUntil
from deskhand.backend.types import CellsFilled, ReadScope
from deskhand.linux.atspi import sheets
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.office.elements import OfficeElements
from deskhand.tree.cells import Block, Cell
from deskhand.tree.node import Node

_CELLS_AT_ONCE = 5000
_DETAILED_CELLS_AT_ONCE = 500
# Reading so many empty cells takes no time to speak of.
_WORTH_SKIPPING = 200_000
# In a chart, the first may only let go of its selected part.
_MOST_ESCAPES = 3
_ESCAPE_SECONDS = 0.7


class SpreadsheetElements(OfficeElements):
    """A sheet's handle has its name as the `part`, and a pane of the window as the `ref`."""

    async def read(self, scope: ReadScope, root: Handle | None = None) -> Node | None:
        if root and isinstance(root.part, str):
            found = await self._ask("calc.sheets", details=self.with_details, only=root.part)
            return self._sheet(root, found[0]) if found else None
        if root:
            return await super().read(scope, root)
        details = self.with_details and scope is ReadScope.VIEW
        asking = asyncio.ensure_future(self._ask("calc.view", details=details))
        try:
            window, view = await super().read(scope), await asking
        finally:
            asking.cancel()
            asking.add_done_callback(lambda done: done.cancelled() or done.exception())
        if not window:
            return None
        self._note_lag(window, view)
        panes = [
            (holder, e) for holder in window.walk() for e in holder.children if sheets.is_pane(e)
        ]
        if not panes:
            return window
        holder, pane = panes[0]
        shown = await self._shown_sheet(pane, view)
        all_sheets = [shown]
        if scope is not ReadScope.VIEW:
            found = await self._ask("calc.sheets", details=self.with_details)
            all_sheets = [self._sheet(pane.handle, each) for each in found]
            for each in all_sheets:
                if each.key == shown.key:
                    each.states, each.bounds = shown.states, shown.bounds
        drawn = [e for each, own in panes for e in each.children if e is not own]
        drawn = await self._drawings(drawn, shown) if drawn and scope is ReadScope.VIEW else []
        for each, _ in panes:
            each.children = []
        # Frozen panes pass for being out of view. The sheet's note tells what really is.
        around = {each.ref.key for _, own in panes for each in own.handle.lineage()}
        for each in window.walk():
            each.hidden = None if each.key in around else each.hidden
        holder.children = [*all_sheets, *drawn]
        return window

    async def find_sheet(self, shown: Node, block: Block) -> Node:
        name = block.sheet or shown.handle.part
        arguments = {"name": name, "within": _area(block), "details": self.with_details}
        sheet = self._sheet(shown.handle, await self._ask("calc.summary", **arguments))
        sheet.bounds = shown.bounds if sheet.key == shown.key else None
        return sheet

    async def sheet_size(self, sheet: Handle, within: Block | None = None) -> Block | None:
        arguments = {"within": within and _area(within), "details": self.with_details}
        if not (area := await self._ask("calc.used", name=sheet.part, **arguments)):
            return None
        top, left, bottom, right = area
        return Block(range(top, bottom + 1), range(left, right + 1))

    async def rows_at_once(self, sheet: Handle, block: Block) -> int:
        cells = _DETAILED_CELLS_AT_ONCE if self.with_details else _CELLS_AT_ONCE
        if len(block.rows) * len(block.columns) < _WORTH_SKIPPING:
            return max(cells // len(block.columns), 1)
        arguments = {"name": sheet.part, "within": _area(block), "cells": cells}
        return int(await self._ask("calc.rows_at_once", **arguments))

    async def read_rows(self, table: Handle, rows: range, columns: range | None) -> list[Node]:
        if columns is None:
            return await super().read_rows(table, rows, columns)
        arguments = {"within": _area(Block(rows, columns)), "details": self.with_details}
        return self._rows(table.part, await self._ask("calc.rows", name=table.part, **arguments))

    async def read_cell(self, sheet: Handle, cell: Cell) -> Node | None:
        found = await self._ask("calc.cell", name=sheet.part, place=cell, details=self.with_details)
        if not found:
            return None
        node = Node((self._key(sheet.part), cell), "cell", str(cell), found["value"], handle=sheet)
        node.hint, node.note, node.details = found["formula"], found["note"], found["details"]
        node.children = _objects(node, found["objects"])
        return node

    async def select_cells(
        self, sheet: Node, block: Block, hands: Hands, look_until: LookUntil
    ) -> None:
        is_in_drawing = "in drawing" in sheet.states and not self.actions_only
        for _ in range(_MOST_ESCAPES * is_in_drawing):
            await hands.press(Chord("escape"))
            if await look_until(_is_in_cells, _ESCAPE_SECONDS):
                break
        if not await self._edit("calc_edits.select", name=sheet.handle.part, within=_area(block)):
            raise sheets.not_reached(block)
        if not self.actions_only and not await look_until(_has_keyboard, 0):
            await super().select_cells(sheet, block, hands, look_until)

    async def fill_cells(
        self, sheet: Handle, block: Block, rows: list[list[str]]
    ) -> CellsFilled | None:
        arguments = {"name": sheet.part, "within": _area(block), "rows": rows}
        return _filled(await self._edit("calc_edits.fill", **arguments))

    async def type_in_cells(self, text: str) -> CellsFilled | None:
        outcome = await self._edit("calc_edits.type_exactly", text=text)
        return None if outcome is None else _filled(outcome)

    async def scroll_into_view(self, handle: Handle, edge: str | None = None) -> bool:
        if not isinstance(handle.part, str):
            return await super().scroll_into_view(handle, edge)
        await self._edit("calc_edits.show", name=handle.part)
        return True

    def _graft(self, node: Node, scope: ReadScope) -> Awaitable[None] | None:
        return asyncio.sleep(0) if sheets.is_pane(node) else None

    async def _shown_sheet(self, pane: Node, view: dict[str, Any]) -> Node:
        sheet = self._sheet(pane.handle, view)
        sheet.selection = view["selection"]
        sheet.children = self._rows(view["name"], view["rows"])
        # The walk does not come to frozen rows, whose pane says that it does not show.
        panes = await sheets.panes(pane.handle) if view["panes"] > 1 else [pane]
        sheet.states = {"focused"} & {state for each in panes for state in each.states}
        sheet.states |= {"in drawing"} if view["is_in_drawing"] else set()
        boxes = [each.bounds for each in panes if each.bounds]
        sheet.bounds = box = max(boxes, key=lambda each: each.area, default=None)
        if box:
            (left, columns), (top, rows) = view["scrolled"]
            sheet.top_left = -left * box.width // columns, -top * box.height // rows
        return sheet

    async def _drawings(self, found: list[Node], sheet: Node) -> list[Node]:
        """Each pane claims them all, and notes that do not show too."""
        notes = await self._ask("calc.notes", name=sheet.handle.part)
        unique = {tuple(e.name for e in node.walk()): node for node in reversed(found)}
        return [node for node in reversed(unique.values()) if "\n".join(node.texts()) not in notes]

    def _sheet(self, pane: Handle, facts: dict[str, Any]) -> Node:
        name = facts["name"]
        sheet = Node(self._key(name), "sheet", name, handle=pane._replace(part=name))
        sheet.note, sheet.details = facts["note"], facts["details"]
        sheet.unread = facts.get("unread", "")
        sheet.children = _objects(sheet, facts.get("objects", ()))
        return sheet

    def _rows(self, name: object, rows: list[Any]) -> list[Node]:
        key = self._key(name)
        return [
            Node((key, number), "row", str(number), cells=cells, note=note, details=details)
            for number, cells, note, details in rows
        ]

    def _key(self, name: object) -> tuple[object, ...]:
        return self._frame.key, "sheet", name


def _has_keyboard(node: Node) -> bool:
    return node.role == "sheet" and "focused" in node.states


def _is_in_cells(node: Node) -> bool:
    return node.role == "sheet" and "in drawing" not in node.states


def _area(block: Block) -> tuple[int, ...]:
    return *block.first, *block.last


def _objects(holder: Node, objects: list[Any]) -> list[Node]:
    return [
        Node((holder.key, role, index), role, text, note=place, handle=holder.handle)
        for index, (role, text, place) in enumerate(objects)
    ]


def _filled(outcome: dict[str, list[list[int]]]) -> CellsFilled:
    return CellsFilled(**{kind: [Cell(*e) for e in places] for kind, places in outcome.items()})
