"""A browser window's elements: its page over the pipe, and its own controls through AT-SPI."""

import time
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from pathlib import Path

from deskhand.backend.types import Alert, Direction, Handle, ReadScope, Selectable, Window
from deskhand.errors import InternalError
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.elements import Surroundings, WindowElements
from deskhand.linux.devtools.controls import PageControls, unanswered
from deskhand.linux.devtools.frame import PageHandle
from deskhand.linux.devtools.pipe import Refused
from deskhand.linux.devtools.reader import PageReader, Placement, placement_of
from deskhand.linux.devtools.tab import Silent, Tab
from deskhand.tree.geometry import Point
from deskhand.tree.node import Node

_SECONDS = {ReadScope.VIEW: 4, ReadScope.ALL: 40, ReadScope.ALL_AND_MENUS: 40}
_TRIES = 5
# For so long after one of the browser's own controls was asked for, reads include them.
_OWN_CONTROLS_SECONDS = 2


class PageElements(WindowElements):
    def __init__(
        self,
        window: Window,
        frame: Ref,
        surroundings: Surroundings,
        tab: Tab,
        tabs: int,
        describe_browser: Callable[[], Awaitable[None]],
    ) -> None:
        """`describe_browser` puts the browser's own controls into its AT-SPI tree."""
        super().__init__(window, frame, surroundings)
        self._tab = tab
        self._tabs = tabs
        self._describe_browser = describe_browser
        self._controls = PageControls(tab)
        self._was_loading = False

    async def read(self, scope: ReadScope, root: Handle | None = None) -> Node | None:
        if isinstance(root, PageHandle):
            return await self._read_part(scope, root)
        if root:
            return await super().read(scope, root)
        self._was_loading = self._tab.is_loading
        page = await self._read_page(scope)
        self._was_loading |= self._tab.is_loading
        window = Node(self._frame.key, "window", bounds=self._window.bounds)
        is_wanted = scope is not ReadScope.VIEW or time.monotonic() < self._tab.shows_browser_until
        if is_wanted or self._popups() or self._tab.browser_asks or not self._tab.has_keyboard:
            await self._describe_browser()
            own = await super().read(scope)
            self._tab.browser_asks = bool(own and own.is_asking)
            if own and (is_wanted or _asks_for_attention(own) or self._popups()):
                window = _without_pages(own)
        if any("focused" in each.states for each in window.walk()):
            for each in page.walk():
                each.states.discard("focused")
        window.children.append(page)
        window.note = f"{self._tabs} tabs" if self._tabs > 1 else ""
        return window

    async def read_text(self, handle: Handle, start: int, end: int) -> str:
        if isinstance(handle, PageHandle):
            return await self._controls.ask(handle, "text", start, end) or ""
        return await super().read_text(handle, start, end)

    async def selectable(self, node: Node, phrase: str) -> Selectable | None:
        if _is_in_page(node):
            return await self._controls.selectable(node)
        return await super().selectable(node, phrase)

    async def is_loading(self, root: Node) -> bool:
        # The load may have ended since this was read.
        is_loading = self._tab.is_loading or self._was_loading
        return is_loading and not (root.is_asking or self._tab.has_dialog)

    async def page_address(self, root: Node) -> str | None:
        return self._tab.address

    async def frame_address(self, handle: Handle) -> str | None:
        if isinstance(handle, PageHandle):
            return await self._controls.ask(handle, "address") or ""
        return await super().frame_address(handle)

    async def tooltip(self, node: Node) -> str:
        if _is_in_page(node):
            return await self._controls.ask(node.handle, "tooltip") or ""
        return await super().tooltip(node)

    async def link_addresses(self, links: list[Node]) -> list[str]:
        """Only of the page's own links, and none of its frames'."""
        tab = self._tab
        own = [e.handle for e in links if _is_in_page(e) and e.handle.frame is tab.frame]
        found = None
        if own and tab.may_answer:
            with suppress(Silent):
                asking = own[0].ask("linkAddresses", [handle.number for handle in own])
                found = await tab.answer(asking, _SECONDS[ReadScope.VIEW])
        addresses = dict(zip(own, found or (), strict=False))
        return [addresses.get(link.handle, "") for link in links]

    async def alerts(self) -> list[Alert]:
        return list(self._tab.alerts)

    def aims_itself(self, node: Node) -> bool:
        return _is_in_page(node)

    async def focus(self, node: Node) -> bool:
        return await (self._controls.focus(node) if _is_in_page(node) else super().focus(node))

    async def press(self, node: Node, can_point: bool) -> bool:
        if _is_in_page(node):
            self._tab.shows_browser_until = 0
            return await self._controls.press(node)
        return await super().press(node, can_point)

    async def is_at(self, node: Node, point: Point) -> bool:
        if _is_in_page(node):
            return await self._controls.is_at(node.handle, *self._placement.inwards(*point))
        return await super().is_at(node, point)

    async def set_text(self, node: Node, text: str) -> bool:
        if _is_in_page(node):
            return await self._controls.set_text(node, text)
        return await super().set_text(node, text)

    async def set_number(self, node: Node, number: float) -> bool:
        if _is_in_page(node):
            return await self._controls.set_number(node, number)
        return await super().set_number(node, number)

    async def choose(self, option: Node) -> bool:
        if _is_in_page(option):
            return await self._controls.choose(option)
        return await super().choose(option)

    async def upload(self, node: Node, paths: list[Path]) -> bool:
        return _is_in_page(node) and await self._controls.upload(node, paths)

    async def scroll(self, area: Node, direction: Direction, views: float) -> float | None:
        return await self._controls.scroll(area, direction, views) if _is_in_page(area) else None

    async def scroll_into_view(self, handle: Handle, edge: str | None = None) -> bool:
        if isinstance(handle, PageHandle):
            return await self._controls.scroll_into_view(handle, edge)
        self._tab.shows_browser_until = time.monotonic() + _OWN_CONTROLS_SECONDS
        return True

    def lineage(self, handle: Handle) -> tuple[list[Hashable], int | None]:
        return ([], None) if isinstance(handle, PageHandle) else super().lineage(handle)

    def is_behind_menu(self, node: Node) -> bool:
        return node.handle is not None and super().is_behind_menu(node)

    @property
    def _placement(self) -> Placement:
        return Placement.of_page(self._window.bounds, self._tab.facts)

    async def _read_page(self, scope: ReadScope) -> Node:
        tab, why = self._tab, "it keeps changing"
        for number in range(_TRIES):
            try:
                reading = PageReader(tab, scope, may_fail=not number).read_page(self._window.bounds)
                page = await tab.answer(reading, _SECONDS[scope])
            except Refused:
                continue
            except InternalError:
                why = "its markup cannot be read: take a screenshot"
                break
            except Silent as silence:
                why = str(silence)
                break
            if page:
                return page
        was = tab.is_held_as_it_was and PageReader(tab, scope).recall(tab.frame, self._placement)
        page = was or Node(
            (tab.target, 0), "document", "Page", handle=PageHandle(tab.frame, "gone", 0)
        )
        page.unread = f"the page{' as it is now' if was else ''}, because {why}"
        return page

    async def _read_part(self, scope: ReadScope, root: PageHandle) -> Node | None:
        async def read() -> Node | None:
            place = await placement_of(root.frame, self._placement)
            return place and await PageReader(self._tab, scope).read(root.frame, *place, root)

        try:
            with suppress(Refused):
                return await self._tab.answer(read(), _SECONDS[scope]) if self._tab.facts else None
        except Silent as silence:
            raise unanswered(silence) from None
        return None


def _is_in_page(node: Node) -> bool:
    return isinstance(node.handle, PageHandle)


def _asks_for_attention(window: Node) -> bool:
    return any(
        each.role in ("dialog", "alert") or ("focused" in each.states and each.actionable)
        for each in window.walk()
    )


def _without_pages(window: Node) -> Node:
    for node in window.walk():
        node.children = [e for e in node.children if e.role != "document" or e.handle.in_popup]
    return window
