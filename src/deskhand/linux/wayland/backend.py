"""The backend for the person's Wayland session."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from deskhand.backend.protocols import Elements, Hands
from deskhand.backend.types import App, Picture, Window
from deskhand.linux.atspi.bus import AccessibilityBus, Ref
from deskhand.linux.atspi.elements import Surroundings
from deskhand.linux.backend import BusBackend, capture_failed
from deskhand.linux.dbus import Gone, Hung
from deskhand.linux.host.session import HostSession
from deskhand.linux.office.offices import Offices
from deskhand.linux.settle import Pulse
from deskhand.linux.wayland import refusals
from deskhand.linux.wayland.elements import ActionElements
from deskhand.linux.wayland.windows import BusWindows, is_stopped
from deskhand.linux.wayland.xwayland import XWayland
from deskhand.linux.x11 import capture


class WaylandBackend(BusBackend):
    caution_on_new_window = refusals.NEW_WINDOW_CAUTION
    left_out_of_listing = refusals.UNLISTED
    advice_without_tree = refusals.WITHOUT_TREE

    def __init__(self, session: HostSession, pulse: Pulse, bus: AccessibilityBus) -> None:
        super().__init__(session, pulse, bus)
        self._windows_on_bus = BusWindows(bus, self._on_change)
        self._xwayland = XWayland(session.environment.get("DISPLAY"))
        self._x_numbers: set[int] = set()
        self._offices = Offices(session, self.windows)

    @property
    def is_whole(self) -> bool:
        return self._bus.is_open

    def close(self) -> None:
        """It holds nothing of the person's."""

    def holds_work(self) -> bool:
        return False

    def windows(self) -> list[Window]:
        """XWayland knows more of its own windows than the bus does, and those with no tree too."""
        on_x, active = self._xwayland.windows()
        self._x_numbers, x_pids = {each.number for each in on_x}, {each.pid for each in on_x}
        native = [each for each in self._windows_on_bus.windows() if each.pid not in x_pids]
        active = active if active in self._x_numbers else self._windows_on_bus.active()
        found = sorted([*native, *on_x], key=lambda window: window.number != active)
        return self._with_apps(found, active)

    async def refresh_windows(self) -> None:
        await self._windows_on_bus.refresh()

    async def launch(self, app: App, urls: list[str], new_window: bool = False) -> Window:
        raise refusals.no_launch(app, urls)

    async def close_window(self, window: Window) -> bool:
        return False

    async def elements(self, window: Window) -> Elements:
        frame = await self._frame_of(window)
        routes = frame.peer.toolkit.wayland_routes(has_own_socket=not frame.peer.destination)
        surroundings = Surroundings(list, lambda: self.settle(window), lambda: routes, lambda: None)
        linked = await self._offices.elements(window, frame, surroundings, ActionElements)
        return linked or ActionElements(window, frame, surroundings)

    async def check_responding(self, window: Window) -> None:
        if is_stopped(window.pid):
            raise Hung
        await self._windows_on_bus.hear_from(window.pid)

    @asynccontextmanager
    async def hands(self, window: Window) -> AsyncIterator[Hands]:
        yield refusals.NoHands(window)

    async def wait_for_activity(self, window: Window, since: int, seconds: float) -> bool:
        await super().wait_for_activity(window, since, seconds)
        await self._windows_on_bus.refresh()
        return self.activity(window) != since

    async def settle(self, window: Window) -> bool:
        await self.check_responding(window)
        is_quiet = await self._goes_quiet(window)
        await self.check_responding(window)
        return is_quiet

    async def capture(self, window: Window) -> Picture:
        if window.number not in self._x_numbers:
            raise refusals.no_capture(window)
        if not (pixels := self._xwayland.pixels(window.number)):
            raise capture_failed(window)
        return Picture(*await asyncio.to_thread(capture.compose, pixels, []))

    def fingerprint(self, window: Window) -> int | None:
        pixels = self._xwayland.pixels(window.number) if window.number in self._x_numbers else None
        return capture.checksum(pixels) if pixels else None

    async def _find_frame(self, window: Window) -> Ref:
        if window.number in self._x_numbers:
            return await super()._find_frame(window)
        await self.check_responding(window)
        if not (frame := self._windows_on_bus.frame(window.number)):
            raise Gone
        return frame
