"""A private desktop's backend: X11's, with the pipe for the windows of the agent's Chromium."""

import asyncio
import os
import re
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from deskhand.backend.protocols import Elements, Hands
from deskhand.backend.types import App, SentRequest, Window
from deskhand.linux.apps import browsers
from deskhand.linux.devtools.browser import Browser
from deskhand.linux.devtools.elements import PageElements
from deskhand.linux.devtools.tab import Tab
from deskhand.linux.process.children import ask_to_end
from deskhand.linux.top_levels import Popup
from deskhand.linux.x11.backend import X11Backend

# A window's title follows its page's after 200 ms, or later on a busy machine.
_TITLE_LAG_SECONDS = 2
_BROWSERS_NAME = re.compile(r" [-–—] [^-–—]+$")
_WINDOW_SECONDS = 20
_STATUS_HEIGHT = 45


class PipedBackend(X11Backend):
    _browser: Browser | None = None
    _may_pipe = True

    def windows(self) -> list[Window]:
        windows = super().windows()
        return [self._with_true_title(each) for each in windows] if self._browser else windows

    async def launch(self, app: App, urls: list[str], new_window: bool = False) -> Window:
        if not (
            self._may_pipe and self._apps.entries()[app.bundle_id].program in browsers.CHROMIUMS
        ):
            return await super().launch(app, urls, new_window)
        before = [each for each in self.windows() if self._is_piped(each) and app.has(each)]
        if self._browser and before:
            tab = await self._browser.open(urls or ["about:blank"], new_window)
            if window := await self._window_after(before, new_window):
                if tab:
                    await self._browser.expect_in_front(window, tab)
                return window
        if any(app.has(each) and each.app.is_agents_browser for each in self.windows()):
            return await super().launch(app, urls, new_window)
        return await self._start_browser(app, urls)

    async def elements(self, window: Window) -> Elements:
        if not (self._browser and self._is_piped(window)):
            return await super().elements(window)
        browser, tab = self._browser, await self._tab(window)

        async def describe(with_pages: bool = False) -> None:
            if await browser.describe_itself(with_pages=with_pages):
                await X11Backend.settle(self, window)

        if not tab or tab.shows_pdf:
            await describe(with_pages=bool(tab))
            return await super().elements(window)
        if browser.accessibility.covers_pages:
            await describe()
        frame = await self._frame_of(window)
        surroundings = self._surroundings(window, frame.peer.toolkit)
        return PageElements(window, frame, surroundings, tab, browser.count_tabs(tab), describe)

    @asynccontextmanager
    async def hands(self, window: Window) -> AsyncIterator[Hands]:
        async with super().hands(window) as hands:
            if tab := self._last_tab(window):
                tab.touched_at = time.monotonic()
            yield hands

    async def settle(self, window: Window) -> bool:
        if not self._is_piped(window):
            return await super().settle(window)
        await self.check_responding(window)
        if not (tab := await self._tab(window)):
            return await super().settle(window)
        is_quiet = await tab.settle()
        if self._popups(window) or tab.shows_pdf or not tab.has_keyboard:
            # The browser's own controls may be at work. A page that it waits for is not.
            await (super().settle(window) if not tab.is_loading else self.check_responding(window))
        return is_quiet

    def settles_surely(self, window: Window) -> bool:
        tab = self._last_tab(window)
        return bool(tab and not tab.shows_pdf)

    def debounce_left(self, window: Window) -> float:
        tab = self._last_tab(window)
        return max(tab.debounced_at - time.monotonic(), 0) if tab else 0

    def requests_since(self, window: Window, moment: float) -> list[SentRequest]:
        tab = self._last_tab(window)
        return tab.writes.since(moment) if tab else []

    def activity(self, window: Window) -> int:
        browser = self._browser if self._is_piped(window) else None
        return super().activity(window) + (browser.events_in(window) if browser else 0)

    async def wait_for_activity(self, window: Window, since: int, seconds: float) -> bool:
        tab = self._last_tab(window)
        watching = asyncio.ensure_future(tab.watch(seconds)) if tab else None
        try:
            return await super().wait_for_activity(window, since, seconds)
        finally:
            if watching:
                watching.cancel()

    async def _start_browser(self, app: App, urls: list[str]) -> Window:
        if self._browser:
            await self._browser.close()  # Or, on its way out, it would take the new one's pages.
        ours, theirs = socket.socketpair()
        browser = Browser(self._pulse.beat)
        await browser.connect(ours)
        with theirs:
            window = await self._launcher.launch(app, urls, False, pipe=theirs.fileno())
        if await browser.is_usable():
            self._browser, browser.pid = browser, window.pid
            return window
        self._browser, self._may_pipe = None, False
        await asyncio.to_thread(ask_to_end, [os.getsid(window.pid)])
        await self._pulse.until(lambda: not any(map(app.has, self.windows())), _WINDOW_SECONDS)
        return await super().launch(app, urls)

    async def _window_after(self, before: list[Window], is_new: bool) -> Window | None:
        known = {each.number for each in before} if is_new else set()

        def found() -> Window | None:
            piped = (each for each in self.windows() if self._is_piped(each) and not each.dialog)
            return next((each for each in piped if each.number not in known), None)

        await self._pulse.until(found, _WINDOW_SECONDS)
        return found()

    def _popups(self, window: Window) -> list[Popup]:
        """Without what only follows the pointer: tooltips, and a link's address at the bottom."""
        found = super()._popups(window)
        if not self._is_piped(window):
            return found
        edge = window.bounds.bottom - _STATUS_HEIGHT
        return [each for each in found if not (each.tooltip or each.bounds.y > edge)]

    def _is_piped(self, window: Window) -> bool:
        browser = self._browser
        return bool(browser and not browser.pipe.closed.done() and window.pid == browser.pid)

    def _last_tab(self, window: Window) -> Tab | None:
        return (
            self._browser.last_in_front(window)
            if self._browser and self._is_piped(window)
            else None
        )

    async def _tab(self, window: Window) -> Tab | None:
        if not self._browser or not self._is_piped(window) or window.dialog:
            return None
        return await self._browser.in_front(
            window, lambda: [*filter(self._is_piped, self.windows())]
        )

    def _with_true_title(self, window: Window) -> Window:
        if not (tab := self._last_tab(window)) or not tab.facts.get("title"):
            return window
        now, title = time.monotonic(), tab.facts["title"]
        if tab.window_title[0] != window.title:
            tab.window_title = window.title, now
        is_newer = tab.window_title[1] < tab.facts_at > now - _TITLE_LAG_SECONDS
        name = _BROWSERS_NAME.search(window.title)
        return replace(window, title=title + name[0]) if is_newer and name else window
