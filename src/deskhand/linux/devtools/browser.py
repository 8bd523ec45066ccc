"""The browser's tabs, and which of them each of its windows shows."""

import asyncio
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from deskhand.backend.types import Window
from deskhand.linux.dbus import HUNG_SECONDS, Gone, Hung
from deskhand.linux.devtools import tab
from deskhand.linux.devtools.accessibility import AccessibilitySwitch
from deskhand.linux.devtools.frame import IN_PAGES_WORLD, script
from deskhand.linux.devtools.pipe import Message, Pipe, Refused
from deskhand.linux.devtools.tab import Tab

_EVENTS = (*tab.EVENTS, "Target.attachedToTarget", "Target.detachedFromTarget")
# The browser's bounds of a window may take in the title bar.
_DECORATION = 60
# From one tab's hiding until the next one says that it shows.
_SWITCH_SECONDS = 1
_START_SECONDS = 15
_OLDEST_VERSION = 135
_RETRY_SECONDS = 0.01


class Browser:
    def __init__(self, beat: Callable[[], None]) -> None:
        self.pipe = Pipe(self._on_event, _EVENTS)
        self.accessibility = AccessibilitySwitch(self.pipe)
        self.pid = 0
        self._beat = beat
        self._changes = 0
        self._sessions: dict[str, str] = {}
        self._tabs_by_session: dict[str, Tab] = {}
        self._tabs: list[Tab] = []
        """Oldest first."""

        self._window_ids: dict[int, int] = {}
        self._in_front: dict[int, Tab] = {}

    async def connect(self, line: socket.socket) -> None:
        await asyncio.get_running_loop().create_unix_connection(lambda: self.pipe, sock=line)
        self._attach_within("", "page")

    async def open(self, urls: list[str], new_window: bool) -> Tab | None:
        """In the window that last had the keyboard, or a new one. The first is in front."""
        first = ""
        for index, url in enumerate(urls):
            options = {"newWindow": True} if new_window and not index else {"background": index > 0}
            made = await self.ask("Target.createTarget", url=url, **options)
            first = first or made["targetId"]
        return next((each for each in self._tabs if each.target == first), None)

    async def expect_in_front(self, window: Window, new: Tab) -> None:
        """So that the other tabs need not be woken to ask."""
        await self._place(new)
        if new.window_id == self._window_ids.get(window.number):
            self._in_front[window.number] = new

    async def is_usable(self) -> bool:
        """Not if a policy forbids the pipe, or the browser is too old for our script."""
        with suppress(Gone, Refused, TimeoutError):
            answer = await asyncio.wait_for(self.pipe.ask("", "Browser.getVersion"), _START_SECONDS)
            return int(answer["product"].partition("/")[2].partition(".")[0]) >= _OLDEST_VERSION
        return False

    async def describe_itself(self, *, with_pages: bool = False) -> bool:
        """Through AT-SPI. True if its tree has yet to follow."""
        try:
            async with asyncio.timeout(_START_SECONDS):
                return await self.accessibility.turn_on(for_pages=with_pages)
        except TimeoutError:
            raise Hung from None

    async def close(self) -> None:
        with suppress(Gone, Hung, Refused):
            await self.ask("Browser.close")
        await asyncio.wait([self.pipe.closed], timeout=_START_SECONDS)

    async def ask(self, method: str, **parameters: object) -> Message:
        try:
            return await asyncio.wait_for(self.pipe.ask("", method, **parameters), HUNG_SECONDS)
        except TimeoutError:
            raise Hung from None

    def last_in_front(self, window: Window) -> Tab | None:
        return self._in_front.get(window.number)

    def events_in(self, window: Window) -> int:
        """Rises also when a tab comes or goes."""
        return self._changes + sum(
            each.events
            for each in self._tabs
            if each.window_id == self._window_ids.get(window.number)
        )

    def count_tabs(self, like: Tab) -> int:
        return sum(each.window_id == like.window_id for each in self._tabs)

    async def in_front(self, window: Window, windows: Callable[[], list[Window]]) -> Tab | None:
        """None for a window that has no tabs. `windows` gives all of the browser's."""
        known = self._in_front.get(window.number)
        if known and known in self._tabs and all(each.window_id for each in self._tabs):
            answers, _ = await asyncio.gather(known.refresh_facts(), self._place(known))
            is_there = known.window_id == self._window_ids.get(window.number)
            if is_there and answers and (known.facts["isVisible"] or window.minimised):
                return known
        deadline = time.monotonic() + _SWITCH_SECONDS
        while True:
            await asyncio.gather(*map(self._place, self._tabs))
            if window.number not in self._window_ids:
                await self._pair(window, windows())
            window_id = self._window_ids.get(window.number)
            if not (tabs := [each for each in self._tabs if each.window_id == window_id]):
                self._in_front.pop(window.number, None)
                return None
            found = self._in_front[window.number] = await self._visible_among(tabs, known)
            is_sure = len(tabs) == 1 or not found.may_answer or found.facts.get("isVisible")
            if is_sure or window.minimised or time.monotonic() > deadline:
                return found
            await asyncio.sleep(_RETRY_SECONDS)

    async def _visible_among(self, tabs: list[Tab], known: Tab | None) -> Tab:
        if len(tabs) == 1:
            await tabs[0].refresh_facts()
            return tabs[0]
        tabs = [each for each in tabs if not each.address.startswith("devtools:")] or tabs
        probes = {asyncio.ensure_future(each.refresh_facts()): each for each in tabs}
        hidden: list[Tab] = []
        try:
            while len(silent := [each for each in tabs if each not in hidden]) > 1:
                waiting = [probe for probe in probes if not probe.done()]
                if not waiting:
                    break
                await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
                for probe, each in probes.items():
                    if probe.done() and probe.result():
                        if each.facts["isVisible"]:
                            return each
                        hidden.append(each)
            if len(silent) == 1:
                await silent[0].refresh_facts()
        finally:
            for probe in probes:
                probe.cancel()
        # One that does not answer cannot say that it is in front.
        return max(silent or tabs, key=lambda e: (e.has_dialog, e.is_loading, e is known))

    async def _place(self, one: Tab) -> None:
        with suppress(Refused):
            found = await self.ask("Browser.getWindowForTarget", targetId=one.target)
            one.window_id = found["windowId"]

    async def _pair(self, window: Window, windows: list[Window]) -> None:
        """Neither knows the other's number. Both count up as windows open."""
        is_open = {each.number for each in windows}
        self._window_ids = {n: each for n, each in self._window_ids.items() if n in is_open}
        self._in_front = {n: each for n, each in self._in_front.items() if n in is_open}
        alike = []
        for window_id in sorted({e.window_id for e in self._tabs} - {*self._window_ids.values()}):
            with suppress(Refused):
                bounds = (await self.ask("Browser.getWindowBounds", windowId=window_id))["bounds"]
                alike += [window_id] if _has_shape(window, bounds) else []
        twins = sorted(
            each.number
            for each in windows
            if each.number not in self._window_ids and not each.dialog
            if each.bounds[2:] == window.bounds[2:]
        )
        if window.number in twins and len(alike) >= len(twins):
            self._window_ids[window.number] = alike[twins.index(window.number)]

    def _attach_within(self, session: str, kind: str) -> None:
        self.pipe.tell(
            session,
            "Target.setAutoAttach",
            autoAttach=True,
            # Within a page that would hold its workers too, which the filter leaves unattached.
            waitForDebuggerOnStart=not session,
            flatten=True,
            filter=[{"type": kind}],
        )

    def _on_event(self, method: str, session: str, event: Message) -> None:
        if method == "Target.attachedToTarget" and event["targetInfo"]["type"] != "other":
            self._set_up(
                event["sessionId"], event["targetInfo"], self._tabs_by_session.get(session)
            )
        elif method == "Target.detachedFromTarget":
            self._forget(event["sessionId"], event["targetId"])
        elif its_tab := self._tabs_by_session.get(session):
            its_tab.note(method, session, event)
            if method == "Page.frameStartedNavigating" and event["frameId"] == its_tab.target:
                self.accessibility.leave_pages()

    def _set_up(self, session: str, target: Message, its_tab: Tab | None) -> None:
        self._sessions[target["targetId"]] = session
        if not its_tab:
            its_tab = Tab(self.pipe, self._sessions, target["targetId"], self._beat)
            self._tabs.append(its_tab)
        self._tabs_by_session[session] = its_tab
        tell = self.pipe.tell
        # Not the Runtime domain, which sign-in pages look for.
        tell(session, "Page.enable")
        tell(session, "Network.enable", maxTotalBufferSize=0, maxPostDataSize=1)
        tell(
            session,
            "Page.addScriptToEvaluateOnNewDocument",
            source=script(*IN_PAGES_WORLD),
            includeCommandLineAPI=True,
            runImmediately=True,
        )
        self._attach_within(session, "iframe")
        tell(session, "Runtime.runIfWaitingForDebugger")
        self._changes += 1
        self._beat()

    def _forget(self, session: str, target: str) -> None:
        if self._sessions.get(target) == session:
            del self._sessions[target]
        self.pipe.give_up_on(session)
        if its_tab := self._tabs_by_session.pop(session, None):
            if its_tab.target == target:
                self._tabs.remove(its_tab)
                self._changes += its_tab.events + 1
            its_tab.note_change()


def _has_shape(window: Window, bounds: Message) -> bool:
    """At any display scale."""
    height = bounds["height"] * window.bounds.width / max(bounds["width"], 1)
    return bool(abs(height - window.bounds.height) <= _DECORATION)
