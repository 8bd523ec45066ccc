"""One window's elements: reading them, and acting on them where the toolkit can be trusted to."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, NamedTuple

from deskhand.backend.keys import Chord
from deskhand.backend.protocols import Hands, LookUntil
from deskhand.backend.types import ReadScope, Window
from deskhand.errors import Code, ToolError
from deskhand.linux.atspi import calls, contents, frames, prefetch, sheets, tables
from deskhand.linux.atspi.bounds import Place
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.handles import Handle, Transform, rect_from
from deskhand.linux.atspi.meaning import DRAWN_BY_HAND
from deskhand.linux.atspi.reader import Reader
from deskhand.linux.atspi.roles import Role, State, state_bits
from deskhand.linux.atspi.toolkits import CHROMIUM, FIREFOX, GTK3, GTK4, QT
from deskhand.linux.dbus import Call
from deskhand.linux.input.routes import Routes, why_not_pressed_in_background
from deskhand.linux.x11.windows import Popup
from deskhand.tree.cells import Block, Cell
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.node import FIELDS, Node

# By name, never by index: the first action of a GTK 4 text view edits its text.
_CLICKS = ("click", "press", "jump", "check", "uncheck", "select", "switch", "toggle")
_NAME_BOX = Chord("f5", ("ctrl", "shift"))
_DEEPEST_HIT = 40
_GTK4_PRESS_SECONDS = 0.25
_PRESS_POLL_SECONDS, _MOST_PRESS_POLLS = 0.02, 50
# Qt tells apps of an edit only when keys made it, so short texts are typed.
_WORTH_TYPING = 200


class Surroundings(NamedTuple):
    """What a window's elements need from the window system."""

    popups: Callable[[], list[Popup]]
    settle: Callable[[], Awaitable[object]]
    routes: Callable[[], Routes]
    expect_windows: Callable[[], None]


class WindowElements:
    actions_only = False

    def __init__(self, window: Window, frame: Ref, surroundings: Surroundings) -> None:
        self._window = window
        self._frame = frame
        self._toolkit = frame.peer.toolkit
        self._popups, self._settle, self._routes, self._expect_windows = surroundings

    async def read(self, scope: ReadScope, root: Handle | None = None) -> Node | None:
        popups = [popup.bounds for popup in self._popups() if not popup.tooltip]
        reader = Reader(scope, popups, layout_lags=self.actions_only)
        for each in root.lineage() if root else ():
            if each.row is not None and each.parent:
                return (await tables.read_rows(each.parent, [each.row]))[0]
        if root:
            place = Place(
                root.parent, self._window.bounds, root.transform, root.in_page, root.in_popup
            )
            return await reader.read(root.ref, place)
        questions = (
            self._frame.peer.questions_for(self._frame.path) if scope is ReadScope.VIEW else []
        )
        with prefetch.expecting(questions):
            transform = await self._transform()
            window = await reader.read(self._frame, Place(None, self._window.bounds, transform))
        if window:
            window.role, window.name, window.hint = "window", "", ""
            if popups:
                window.children[:0] = await self._detached_popups(reader, popups, transform)
                window.children[:0] = self._undescribed_menus(window)
        return window

    def why_empty(self) -> str:
        if self._toolkit is CHROMIUM:
            return "it was started without --force-renderer-accessibility, which open_app adds"
        return "its app draws everything itself"

    async def read_text(self, handle: Handle, start: int, end: int) -> str:
        return await contents.read_text(handle.ref, start, end)

    async def read_rows(self, table: Handle, rows: range, columns: range | None) -> list[Node]:
        if columns is None:
            return await tables.read_rows(table, rows)
        return await sheets.read_rows(table, rows, columns)

    async def read_cell(self, sheet: Handle, cell: Cell) -> Node | None:
        return await sheets.read_cell(sheet, cell)

    async def sheet_size(self, sheet: Handle) -> Block:
        return await sheets.used_block(sheet)

    async def select_cells(self, block: Block, hands: Hands, look_until: LookUntil) -> None:
        async def focus_reaches(role: str) -> None:
            # Calc moves it in its own time. Keys that came sooner would land in the wrong place.
            if not await look_until(lambda n: n.role == role and "focused" in n.states, 3):
                raise ToolError(
                    Code.NOT_DELIVERED,
                    f"The sheet did not go to {block}.",
                    "Its formula bar must be showing, and no cell be in mid-edit: press enter or "
                    "escape first.",
                )

        await hands.press(_NAME_BOX)
        await focus_reaches("entry")
        await hands.type(f"{block}\n")
        await focus_reaches("sheet")

    async def is_loading(self, root: Node) -> bool:
        if not self._toolkit.browser:
            return False
        page = _page_in(root)
        if page and state_bits(await page.ask(calls.STATE)) & State.BUSY:
            return True
        # Until a slow server answers, the old page stands and only the toolbar tells.
        for node in root.walk():
            if (
                node.name in ("Reload", "Stop")
                and node.role == "button"
                and not node.handle.in_page
            ):
                return node.name == "Stop" or (await self.tooltip(node)).startswith("Stop")
        return False

    async def page_address(self, root: Node) -> str | None:
        page = _page_in(root)
        facts = (page and await page.ask(calls.PAGE_FACTS)) or {}
        return page and str(facts.get("URI") or facts.get("DocURL") or "")

    async def tooltip(self, node: Node) -> str:
        return await node.handle.ref.ask(calls.DESCRIPTION) or ""

    async def focus(self, node: Node) -> bool:
        can = self._toolkit is not GTK4 and self._routes().focus_by_action
        return can and await self._act(node, calls.GRAB_FOCUS)

    async def press(self, node: Node, can_point: bool) -> bool:
        """In pages, where it cannot miss. Elsewhere only where the routes say so."""
        handle: Handle = node.handle
        routes = self._routes()
        if routes.spares_clipboard and (reason := why_not_pressed_in_background(node)):
            raise ToolError(Code.NOT_DELIVERED, f"{reason}.")
        in_page = handle.in_page and "editable" not in node.states
        # Firefox's action sends no pointer events, which some widgets open by.
        needs_pointer = self._toolkit is FIREFOX or _follows_the_pointer(node)
        in_page &= not (needs_pointer and can_point and routes.has_devices)
        if not (in_page or node.role in routes.pressed_by_action) or node.role in (
            "canvas",
            "slider",
        ):
            return False
        action = (await handle.ref.ask(calls.FIRST_ACTION) or "").lower()
        if not (action in _CLICKS and await self._act(node, calls.DO_FIRST_ACTION)):
            return False
        if node.role in ("button", "toggle", "checkbox", "radio") and not handle.in_page:
            await self._let_button_come_up(handle.ref)
        return True

    async def is_at(self, node: Node, point: Point) -> bool:
        handle: Handle = node.handle
        if not handle.in_page or handle.in_popup:
            return handle.in_popup or not any(
                p.menu and p.bounds.holds(point) for p in self._popups()
            )
        hit = next(each for each in handle.lineage() if each.role == Role.WEB_DOCUMENT).ref
        # Firefox reports logical pixels, but is asked in real ones.
        hit_test = calls.at_point(
            point if self._toolkit is FIREFOX else handle.transform.back(point)
        )
        if self._toolkit is CHROMIUM:
            # It answers with a guess, asks the page, and knows better next time.
            await hit.ask(hit_test)
            await self._settle()
        for _ in range(_DEEPEST_HIT):
            deeper = await hit.follow(hit_test)
            if not deeper or deeper == hit:
                break
            hit = deeper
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
        if self._toolkit.sets_text == "whole":
            return bool(
                (await self._change(ref, calls.set_text(text), calls.set_caret(len(text))))[0]
            )
        is_short = len(text) <= _WORTH_TYPING and "multiline" not in node.states
        if is_short and self._routes().has_devices:
            return False
        units = len(text.encode("utf-16-le")) // 2
        return all(
            await self._change(
                ref, calls.delete_text(0, node.length), calls.insert_text(text, units)
            )
        )

    async def insert_text(self, node: Node, text: str) -> bool:
        return False

    async def set_number(self, node: Node, number: float) -> bool:
        return await self._change(node.handle.ref, calls.set_number(number)) != [None]

    async def choose(self, option: Node) -> bool:
        handle: Handle = option.handle
        # Firefox answers true for an option of a closed list, and does nothing.
        is_trusted = handle.in_page and self._toolkit is not FIREFOX
        is_trusted |= self._toolkit is GTK3 and handle.role == Role.MENU_ITEM
        return is_trusted and await self._act(option, calls.DO_FIRST_ACTION)

    async def scroll_into_view(self, handle: Handle, edge: str | None = None) -> bool:
        return handle.in_page and bool(await handle.ref.ask(calls.scroll_to(edge)))

    def lineage(self, handle: Handle) -> tuple[list[Hashable], int | None]:
        chain = list(handle.lineage())
        row = next((each.row for each in chain if each.row is not None), None)
        return [each.ref.key for each in chain[1:]], row

    def is_behind_menu(self, node: Node) -> bool:
        if node.handle.in_popup or node.role in ("menu", "combobox"):
            return False
        if not any(popup.menu for popup in self._popups()):
            return False
        # A page's suggestions and lists leave it usable. The browser's own menus take its keys.
        *_, window = (node, *node.ancestors())
        items = (each for each in window.walk() if each.role == "menuitem" and each.bounds)
        return not node.handle.in_page or any(not each.handle.in_page for each in items)

    async def _let_button_come_up(self, button: Ref) -> None:
        """Qt and GTK 4 show it held down for a moment, and only then tell the app."""
        if self._toolkit is GTK4:
            await asyncio.sleep(_GTK4_PRESS_SECONDS)
        for _ in range(_MOST_PRESS_POLLS if self._toolkit is QT else 0):
            if not state_bits(await button.ask(calls.STATE)) & State.PRESSED:
                break
            await asyncio.sleep(_PRESS_POLL_SECONDS)

    async def _act(self, node: Node, call: Call) -> bool:
        self._expect_windows()
        return all(await self._change(node.handle.ref, call))

    async def _change(self, ref: Ref, *changes: Call) -> list[Any]:
        """For calls that run the app's own handlers."""
        return await ref.ask_all(*changes)

    async def _transform(self) -> Transform:
        outer = self._window.bounds
        inner = rect_from(await self._frame.ask(calls.EXTENTS)) or outer
        scale = frames.scale_between(inner, outer)
        if self._toolkit is not GTK4:
            return Transform(scale=scale)
        # Its coordinates start inside the window's shadow.
        margins = outer.width - inner.width * scale, outer.height - inner.height * scale
        return Transform(outer.x + int(margins[0] / 2), outer.y + int(margins[1] / 2), scale)

    def _undescribed_menus(self, window: Node) -> list[Node]:
        """Such as the one of an entry in GTK 4. A reader must at least learn that it is there."""
        described = [n.bounds for n in window.walk() if n.bounds and n.handle and n.handle.in_popup]
        handle = window.handle._replace(in_popup=True)
        return [
            Node(
                menu.number, "canvas", "Menu", note=DRAWN_BY_HAND, bounds=menu.bounds, handle=handle
            )
            for menu in self._popups()
            if menu.menu and not self._toolkit.browser
            if not any(menu.bounds.overlap(bounds) for bounds in described)
        ]

    async def _detached_popups(
        self, reader: Reader, popups: list[Rect], transform: Transform
    ) -> list[Node]:
        """Context menus and the like, which are top-levels of their own."""
        candidates = [f for f in await frames.frames_of(self._frame.peer) if f.ref != self._frame]
        if self._toolkit is QT:
            candidates += await frames.announced_menus(self._frame.peer)
        nodes = []
        for frame, bounds in frames.popup_frames(candidates, popups, transform):
            if node := await reader.read(frame.ref, Place(None, bounds, transform, in_popup=True)):
                node.name = "" if self._toolkit is QT else node.name
                nodes.append(node)
        return nodes


def _follows_the_pointer(node: Node) -> bool:
    """A page's menu may take any click to mean the entry that the pointer last came over."""
    holds_controls = any(each.actionable for each in node.walk() if each is not node)
    return node.role in ("item", "menuitem") and not holds_controls


def _page_in(root: Node) -> Ref | None:
    pages = (n.handle for n in root.walk() if n.role == "document" and n.handle.in_page)
    return next((page.ref for page in pages if not page.in_popup), None)
