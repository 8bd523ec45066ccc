"""One window's elements: reading them, and acting on them where the toolkit can be trusted to."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from deskhand.backend.protocols import Hands, LookUntil
from deskhand.backend.types import Alert, CellsFilled, Direction, ReadScope, Selectable, Window
from deskhand.linux import forbidden_input, new_windows
from deskhand.linux.atspi import alerts, frames, selection, sheets, tables, values
from deskhand.linux.atspi.bounds import Place
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi.normalise import DRAWN_BY_HAND
from deskhand.linux.atspi.prefetch import Prefetch
from deskhand.linux.atspi.reader import Reader
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import Transform, rect_from
from deskhand.linux.atspi_protocol.roles import Role
from deskhand.linux.dbus import BusCall
from deskhand.linux.toolkits.routes import Routes
from deskhand.linux.top_levels import Popup
from deskhand.tree.cells import Block, Cell
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.node import FIELDS, Node

# By name, never by index: the first action of a GTK 4 text view edits its text.
_CLICKS = ("click", "press", "jump", "check", "uncheck", "select", "switch", "toggle")
_DEEPEST_HIT = 40
# Where only keys tell an app of an edit, texts up to this long are typed.
_WORTH_TYPING = 200


class Surroundings(NamedTuple):
    """What a window's elements need from the window system."""

    popups: Callable[[], list[Popup]]
    settle: Callable[[], Awaitable[object]]
    routes: Callable[[], Routes]
    expect_windows: Callable[[], None]


class WindowElements:
    actions_only = False
    with_details = False
    lags_until = 0.0

    def __init__(self, window: Window, frame: Ref, surroundings: Surroundings) -> None:
        self._window = window
        self._frame = frame
        self._toolkit = frame.peer.toolkit
        self._popups, self._settle, self._routes, self._expect_windows = surroundings

    async def read(self, scope: ReadScope, root: Handle | None = None) -> Node | None:
        is_usual = scope is ReadScope.VIEW and not root
        with closing(Prefetch(self._frame, self._window if is_usual else None)) as prefetch:
            return await self._read(scope, root, prefetch)

    async def _read(self, scope: ReadScope, root: Handle | None, prefetch: Prefetch) -> Node | None:
        popups = [popup.bounds for popup in self._popups() if not popup.tooltip]
        reader = Reader(scope, popups, prefetch, layout_lags=self.actions_only, graft=self._graft)
        for each in root.lineage() if root else ():
            if each.row is not None and each.parent:
                return (await tables.read_rows(each.parent, [each.row]))[0]
        if root := root.parent if root and root.stands_for_parent else root:
            place = Place(
                root.parent, self._window.bounds, root.transform, root.in_page, root.in_popup
            )
            return await reader.read(root.ref, place)
        transform = await self._transform()
        window = await reader.read(self._frame, Place(None, self._window.bounds, transform))
        if window:
            window.role, window.name, window.hint = "window", "", ""
            if popups:
                window.children[:0] = await self._detached_popups(reader, popups, transform)
                window.children[:0] = self._undescribed_menus(window)
        return window

    def why_empty(self) -> str:
        return self._toolkit.why_empty

    async def read_text(self, handle: Handle, start: int, end: int) -> str:
        return await values.read_text(handle.ref, start, end)

    async def selectable(self, node: Node, phrase: str) -> Selectable | None:
        return await selection.selectable(node, self._change)

    async def read_rows(self, table: Handle, rows: range, columns: range | None) -> list[Node]:
        if columns is None:
            return await tables.read_rows(table, rows)
        return await sheets.read_rows(table, rows, columns)

    async def read_cell(self, sheet: Handle, cell: Cell) -> Node | None:
        return await sheets.read_cell(sheet, cell)

    async def find_sheet(self, shown: Node, block: Block) -> Node:
        return sheets.find_sheet(shown, block)

    async def sheet_size(self, sheet: Handle, within: Block | None = None) -> Block | None:
        return within or await sheets.used_block(sheet)

    async def rows_at_once(self, sheet: Handle, block: Block) -> int:
        return max(sheets.CELLS_AT_ONCE // len(block.columns), 1)

    async def cell_in_view(self, sheet: Handle, cell: Cell) -> Node | None:
        return await sheets.cell_in_view(sheet, cell)

    async def select_cells(
        self, sheet: Node, block: Block, hands: Hands, look_until: LookUntil
    ) -> None:
        await sheets.select_cells(self._toolkit, block, hands, look_until)

    async def fill_cells(
        self, sheet: Handle, block: Block, rows: list[list[str]]
    ) -> CellsFilled | None:
        return None

    async def type_in_cells(self, text: str) -> CellsFilled | None:
        return None

    async def is_loading(self, root: Node) -> bool:
        if root.is_asking:
            return False
        page = next(_pages_in(root), None)
        if page and page.was_loading:  # The load may have ended since this was read.
            return True
        return await self._toolkit.is_loading(
            page.ref if page else None, _buttons_outside_pages(root)
        )

    async def page_address(self, root: Node) -> str | None:
        page = next(_pages_in(root), None)
        return await _address(page.ref) if page else None

    async def frame_address(self, handle: Handle) -> str | None:
        frame = next((each for each in handle.lineage() if each.role == Role.WEB_DOCUMENT), None)
        return frame and await _address(frame.ref)

    async def tooltip(self, node: Node) -> str:
        return await node.handle.ref.ask(calls.DESCRIPTION) or ""

    async def link_addresses(self, links: list[Node]) -> list[str]:
        answers = await asyncio.gather(*(e.handle.ref.ask(calls.LINK_ADDRESS) for e in links))
        return [answer or "" for answer in answers]

    async def alerts(self) -> list[Alert]:
        return alerts.recent(self._frame)

    def aims_itself(self, node: Node) -> bool:
        return False

    async def focus(self, node: Node) -> bool:
        handle: Handle = node.handle
        if "prose" in node.states and handle.in_page and handle.parent:
            return await self._put_caret_at_end(handle.parent.ref, handle.ref)
        can = self._toolkit.grabs_focus and self._routes().focus_by_action
        return can and await self._act(node, calls.GRAB_FOCUS)

    async def check_press(self, node: Node) -> None:
        if self._routes().spares_clipboard:
            forbidden_input.check_press(node, self._window.pid)
            if node.role == "menuitem" and not node.handle.in_page:
                keys = await node.handle.ref.ask(calls.FIRST_ACTIONS_KEYS)
                forbidden_input.check_accelerator(keys or "")

    async def press(self, node: Node, can_point: bool) -> bool:
        """In pages, where it cannot miss. Elsewhere only where the routes say so."""
        handle: Handle = node.handle
        routes = self._routes()
        await self.check_press(node)
        if not routes.opens_windows:
            new_windows.check_press(node)
        if self._has_run_off_its_list(node) and await self._act(node, calls.DO_FIRST_ACTION):
            return True
        in_page = handle.in_page and "editable" not in node.states
        needs_pointer = self._toolkit.page_actions_skip_pointer or _follows_the_pointer(node)
        in_page &= not (needs_pointer and can_point and routes.has_devices)
        by_action = in_page or node.role in routes.pressed_by_action
        if not by_action or node.role in ("canvas", "slider"):
            return False
        action = (await handle.ref.ask(calls.FIRST_ACTION) or "").lower()
        if not (action in _CLICKS and await self._act(node, calls.DO_FIRST_ACTION)):
            return False
        if node.role in ("button", "toggle", "checkbox", "radio") and not handle.in_page:
            await self._toolkit.let_button_come_up(handle.ref)
        return True

    async def move_to(self, item: Handle, other: Handle) -> bool:
        return False

    async def point_in(self, node: Node) -> Point | None:
        return None

    async def is_at(self, node: Node, point: Point) -> bool:
        handle: Handle = node.handle
        if not handle.in_page or handle.in_popup:
            return handle.in_popup or not any(
                p.menu and p.bounds.holds(point) for p in self._popups()
            )
        # From the outermost page, whose bars and dialogs cover its frames too.
        *inner_pages, hit = (
            each.ref for each in handle.lineage() if each.role == Role.WEB_DOCUMENT
        )
        as_is = self._toolkit.hit_tests_in_screen_pixels
        hit_test = calls.at_point(point if as_is else handle.transform.back(point))
        if self._toolkit.first_hit_test_guesses:
            await hit.ask(hit_test)
            await self._settle()
        for _ in range(_DEEPEST_HIT):
            deeper = await hit.follow(hit_test)
            if not deeper or deeper == hit:
                break
            hit = deeper
        if self._toolkit.hit_tests_stop_at_frames and hit in inner_pages:
            return not _is_under_dialog(node, hit)
        lineage = list(handle.lineage())
        its_own = {handle.ref.key, node.label_key}
        # Chromium's hit test stops at a date field, short of its parts.
        its_own |= {each.ref.key for each in lineage if each.role == Role.DATE_EDITOR}
        # A drawn checkbox, or a field's placeholder, lies over it from within the same wrapper.
        if node.role in FIELDS or node.role in ("checkbox", "radio"):
            wrappers = itertools.takewhile(lambda e: e.role != Role.WEB_DOCUMENT, lineage[1:2])
            its_own |= {each.ref.key for each in wrappers}
        holder: Ref | None = hit
        for _ in range(_DEEPEST_HIT):
            if not holder or holder.key in its_own:
                break
            holder = await holder.follow(calls.PARENT)
        return holder is not None and holder.key in its_own

    async def set_text(self, node: Node, text: str) -> bool:
        ref: Ref = node.handle.ref
        if self._toolkit.sets_text == "never" or node.handle.in_page:
            return False
        if not self._toolkit.can_set(text):
            return False
        # No part of a date is a date, so an editor would refuse the steps between.
        if self._toolkit.sets_text == "whole" or node.role == "date":
            return bool(
                (await self._change(ref, calls.set_text(text), calls.set_caret(len(text))))[0]
            )
        is_short = len(text) <= _WORTH_TYPING and "multiline" not in node.states
        if is_short and self._toolkit.line_edits_need_keys and self._routes().has_devices:
            return False
        units = self._toolkit.text_length(text)
        return all(
            await self._change(
                ref, calls.delete_text(0, node.length), calls.insert_text(text, units)
            )
        )

    async def insert_text(self, node: Node, text: str) -> bool:
        return False

    async def set_number(self, node: Node, number: float) -> bool:
        can = self._toolkit.sets_numbers
        return can and await self._change(node.handle.ref, calls.set_number(number)) != [None]

    async def choose(self, option: Node) -> bool:
        handle: Handle = option.handle
        is_trusted = self._toolkit.chooses_by_action(handle.role, handle.in_page)
        return is_trusted and await self._act(option, calls.DO_FIRST_ACTION)

    async def upload(self, node: Node, paths: list[Path]) -> bool:
        return False

    async def scroll(self, area: Node, direction: Direction, views: float) -> float | None:
        return None

    async def scroll_into_view(self, handle: Handle, edge: str | None = None) -> bool:
        if not handle.in_page:
            return False
        if edge != "centre":
            return bool(await handle.ref.ask(calls.scroll_to(edge)))
        box = rect_from(await handle.ref.ask(calls.EXTENTS), handle.transform)
        view = self._window.bounds
        middle = Point(box.x if box else view.x, view.centre.y)
        return bool(await handle.ref.ask(calls.scroll_to_point(handle.transform.back(middle))))

    def lineage(self, handle: Handle) -> tuple[list[Hashable], int | None]:
        chain = list(handle.lineage())
        row = next((each.row for each in chain if each.row is not None), None)
        return [each.ref.key for each in chain[1:]], row

    def is_behind_menu(self, node: Node) -> bool:
        if node.handle.in_popup or node.role in ("menu", "combobox"):
            return False
        if self._toolkit.draws_menus_inside:
            return any(
                e.role in ("menuitem", "option") and e.bounds for e in _window_of(node).walk()
            )
        if not any(popup.menu for popup in self._popups()):
            return self._is_behind_completions(node)
        # A page's suggestions and lists leave it usable. The browser's own menus take its keys.
        window = _window_of(node)
        items = (each for each in window.walk() if each.role == "menuitem" and each.bounds)
        return not node.handle.in_page or any(not each.handle.in_page for each in items)

    def _is_behind_completions(self, node: Node) -> bool:
        if not self._toolkit.completions_are_no_menu or all(e.tooltip for e in self._popups()):
            return False
        others = (each for each in _window_of(node).walk() if each is not node)
        return any({"focused", "editable"} <= each.states for each in others)

    def _graft(self, node: Node, scope: ReadScope) -> Awaitable[None] | None:
        """Is shown each node before the walk goes into it: see `Graft`."""
        return None

    def _has_run_off_its_list(self, node: Node) -> bool:
        """At the screen's edge, GTK scrolls a combo box's list and says that all of it shows."""
        is_option = node.role == "option" and node.handle.role == Role.MENU_ITEM
        if not (is_option and node.bounds) or node.handle.in_page:
            return False
        lists = [popup.bounds for popup in self._popups() if popup.menu]
        return bool(lists) and not any(each.holds(node.bounds.centre) for each in lists)

    async def _put_caret_at_end(self, letter: Ref, paragraph: Ref) -> bool:
        text = await paragraph.ask(calls.text(0, -1)) or ""
        await self._change(letter, calls.GRAB_FOCUS)
        # A break at its end only keeps its last line open.
        return all(await self._change(paragraph, calls.set_caret(len(text.removesuffix("\n")))))

    async def _act(self, node: Node, call: BusCall) -> bool:
        self._expect_windows()
        return all(await self._change(node.handle.ref, call))

    async def _change(self, ref: Ref, *changes: BusCall) -> list[Any]:
        """For calls that run the app's own handlers."""
        return await ref.ask_all(*changes)

    async def _transform(self) -> Transform:
        outer = self._window.bounds
        inner = rect_from(await self._frame.ask(self._toolkit.extents_call)) or outer
        scale = frames.scale_between(inner, outer)
        if not self._toolkit.has_relative_extents:
            origin = Point(round(outer.x / scale), round(outer.y / scale))
            return Transform(scale=scale, origin=origin if self._toolkit.placing_calls else None)
        # Its coordinates start inside the window's shadow.
        margins = outer.width - inner.width * scale, outer.height - inner.height * scale
        dx, dy = int(margins[0] / 2 - inner.x * scale), int(margins[1] / 2 - inner.y * scale)
        return Transform(outer.x + dx, outer.y + dy, scale)

    def _undescribed_menus(self, window: Node) -> list[Node]:
        """Such as the one of an entry in GTK 4. A reader must at least learn that it is there."""
        described = [n.bounds for n in window.walk() if n.bounds and n.handle and n.handle.in_popup]
        handle = window.handle._replace(in_popup=True)
        return [
            Node(
                menu.number, "canvas", "Menu", note=DRAWN_BY_HAND, bounds=menu.bounds, handle=handle
            )
            for menu in self._popups()
            if menu.menu and not self._toolkit.describes_all_menus
            if not any(menu.bounds.overlap(bounds) for bounds in described)
        ]

    async def _detached_popups(
        self, reader: Reader, popups: list[Rect], transform: Transform
    ) -> list[Node]:
        """Context menus and the like, which are top-levels of their own."""
        candidates = [f for f in await frames.frames_of(self._frame.peer) if f.ref != self._frame]
        if self._toolkit.has_orphan_menus:
            candidates += await frames.announced_menus(self._frame.peer)
        nodes = []
        for frame, bounds in frames.popup_frames(candidates, popups, transform):
            if node := await reader.read(frame.ref, Place(None, bounds, transform, in_popup=True)):
                node.name = node.name if self._toolkit.has_useful_popup_names else ""
                nodes.append(node)
        return nodes


def _window_of(node: Node) -> Node:
    return (node, *node.ancestors())[-1]


def _follows_the_pointer(node: Node) -> bool:
    """A page's menu may take any click to mean the entry that the pointer last came over."""
    holds_controls = any(each.actionable for each in node.walk() if each is not node)
    return node.role in ("item", "menuitem") and not holds_controls


def _is_under_dialog(node: Node, page: Ref) -> bool:
    holders = list(node.ancestors())
    frame = next((each for each in holders if each.key == page.key), node)
    return any(each.role == "dialog" and each not in holders for each in frame.walk())


async def _address(page: Ref) -> str:
    facts = await page.ask(calls.PAGE_FACTS) or {}
    return str(facts.get("URI") or facts.get("DocURL") or "")


def _pages_in(root: Node) -> Iterator[Handle]:
    for node in root.walk():
        if node.role == "document" and node.handle.in_page and not node.handle.in_popup:
            yield node.handle


def _buttons_outside_pages(root: Node) -> Iterator[tuple[str, Ref]]:
    for node in root.walk():
        if node.role == "button" and not node.handle.in_page:
            yield node.name, node.handle.ref
