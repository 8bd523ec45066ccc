"""The backend for the person's Wayland session. It picks a route for each window."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from dataclasses import replace

import psutil

from deskhand.backend.looks import Noise
from deskhand.backend.protocols import Elements, Hands
from deskhand.backend.types import App, NoTree, Picture, Window
from deskhand.linux.apps import bridges
from deskhand.linux.apps.restart_advice import restart_under_x11
from deskhand.linux.atspi.bus import AccessibilityBus, Ref
from deskhand.linux.atspi.elements import Surroundings
from deskhand.linux.backend import BusBackend
from deskhand.linux.dbus import Gone, Hung
from deskhand.linux.host.causes import Causes
from deskhand.linux.host.session import HostSession
from deskhand.linux.office.offices import Offices
from deskhand.linux.settle import Pulse
from deskhand.linux.toolkits.routes import Routes
from deskhand.linux.wayland import refusals
from deskhand.linux.wayland.elements import ActionElements
from deskhand.linux.wayland.intrusions import Intrusions
from deskhand.linux.wayland.link import CompositorLink
from deskhand.linux.wayland.pairing import Pairing
from deskhand.linux.wayland.windows import BusWindows, is_stopped
from deskhand.linux.wayland.xwayland import XWayland
from deskhand.linux.x11.backend import X11Backend

_LOOK_AGAIN_SECONDS = 0.1
# An ID starts with its client's number, above the 18 or more bits that the client picks.
_FIRST_X11_ID = 1 << 18


class WaylandBackend(BusBackend):
    is_persons = True
    caution_on_new_window = refusals.NEW_WINDOW_CAUTION
    left_out_of_listing = refusals.UNLISTED
    advice_without_tree = refusals.WITHOUT_TREE

    def __init__(self, session: HostSession, pulse: Pulse, bus: AccessibilityBus) -> None:
        super().__init__(session, pulse, bus)
        self._link = CompositorLink(session.environment)
        self._xwayland = XWayland(session, self._link, pulse, bus)
        self._windows_on_bus = BusWindows(bus, self._on_change)
        self._pairing = Pairing(self._windows_on_bus.numbers, _is_bus_proxy)
        self._intrusions = Intrusions(self.windows, Causes())
        self._x_pids: set[int] = set()
        self._offices = Offices(session, self.windows)

    @property
    def is_whole(self) -> bool:
        return self._bus.is_open

    def close(self) -> None:
        self._xwayland.close()
        self._link.close()

    def holds_work(self) -> bool:
        return bool(self._xwayland.backend and self._xwayland.backend.holds_work())

    def focus_losses(self) -> int:
        return self._link.focus_losses + self._intrusions.count() + self._xwayland.focus_losses()

    def follows_input(self, window: Window) -> bool:
        return (self._on_x(window) or self._intrusions).follows_input(window)

    @contextmanager
    def failures_explained(self) -> Iterator[None]:
        on_x = self._xwayland.backend
        with on_x.failures_explained() if on_x else super().failures_explained():
            yield

    def windows(self) -> list[Window]:
        """Without the compositor's order, the active one comes first."""
        on_x, stack, pairing = self._xwayland.windows(), self._link.stack, self._pairing
        self._x_pids |= {each.pid for each in on_x}
        on_bus = [each for each in self._windows_on_bus.windows() if each.pid not in self._x_pids]
        if not stack:
            active = 0 if any(e.active for e in on_x) else self._windows_on_bus.active()
            native = self._with_apps(pairing.windows(on_bus, None), pairing.of_bus(active))
            return sorted([*native, *on_x], key=lambda window: not window.active)
        found = pairing.windows(on_bus, [e for e in stack.windows if e.number in stack.native])
        active = 0 if any(each.active for each in on_x) else pairing.of_stack(stack.active)
        places = {pairing.of_stack(each.number): place for place, each in enumerate(stack.windows)}
        # An X11 window may be newer than the compositor's list.
        return sorted(
            [*on_x, *self._with_apps(found, active)],
            key=lambda e: places.get(e.number, len(places)),
        )

    async def refresh_windows(self) -> None:
        self._xwayland.connect()
        self._x_pids = set(filter(psutil.pid_exists, self._x_pids))
        await asyncio.gather(self._windows_on_bus.refresh(self._x_pids), self._link.refresh())
        is_linked = bool(self._link.stack)
        self.caution_on_new_window = "" if is_linked else refusals.NEW_WINDOW_CAUTION
        self.left_out_of_listing = "" if is_linked else refusals.UNLISTED

    async def launch(self, app: App, urls: list[str], new_window: bool = False) -> Window:
        running = [window for window in self.windows() if app.has(window)]
        async with self._link.keeping_focus({window.pid for window in running}) as is_kept:
            if not is_kept:
                raise refusals.no_launch(app, urls)
            on_x = self._xwayland.backend
            # An app that runs natively already, or that knows no X11, shows a native window.
            looking = asyncio.create_task(self._keep_looking())
            try:
                with on_x.launching(app) if on_x else nullcontext():
                    return await self._launcher.launch(app, urls, new_window)
            finally:
                looking.cancel()

    async def close_window(self, window: Window) -> bool:
        """Only with the compositor's help, since the app may ask about unsaved work."""
        async with self._link.keeping_focus([window.pid]) as is_kept:
            on_x = self._on_x(window)
            return bool(is_kept and on_x and await on_x.close_window(window))

    async def elements(self, window: Window) -> Elements:
        if on_x := self._on_x(window):
            return await on_x.elements(window)
        frame = await self._frame_of(window)
        usual = frame.peer.toolkit.wayland_routes(has_own_socket=not frame.peer.destination)

        def routes() -> Routes:
            return replace(usual, opens_windows=self._link.keeps_focus)

        surroundings = Surroundings(list, lambda: self.settle(window), routes, lambda: None)
        linked = await self._offices.elements(window, frame, surroundings, ActionElements)
        return linked or ActionElements(window, frame, surroundings)

    async def check_responding(self, window: Window) -> None:
        if on_x := self._on_x(window):
            return await on_x.check_responding(window)
        if is_stopped(window.pid):
            raise Hung
        return await self._windows_on_bus.hear_from(window.pid)

    @asynccontextmanager
    async def hands(self, window: Window) -> AsyncIterator[Hands]:
        async with self._link.keeping_focus([window.pid]) as is_kept:
            with self._intrusions.watching(window.pid, is_kept):
                if on_x := self._on_x(window):
                    async with on_x.hands(window) as hands:
                        yield hands
                else:
                    async with self._offices.answering(window):
                        yield refusals.NoHands(window, lambda: self._way_out(window))

    def activity(self, window: Window) -> int:
        on_x = self._xwayland.backend
        return super().activity(window) + (on_x.activity(window) if on_x else 0)

    async def wait_for_activity(self, window: Window, since: int, seconds: float) -> bool:
        await super().wait_for_activity(window, since, seconds)
        await self.refresh_windows()
        return self.activity(window) != since

    async def settle(self, window: Window) -> bool:
        if on_x := self._on_x(window):
            return await on_x.settle(window)
        await self.check_responding(window)
        is_quiet = await self._goes_quiet(window)
        await self.check_responding(window)
        await self._link.refresh()
        return is_quiet

    def patience(self, window: Window) -> float:
        on_x = self._on_x(window)
        return on_x.patience(window) if on_x else super().patience(window)

    def typing_lag(self, window: Window) -> float:
        on_x = self._on_x(window)
        return on_x.typing_lag(window) if on_x else super().typing_lag(window)

    async def capture(self, window: Window) -> Picture:
        if on_x := self._on_x(window):
            return await on_x.capture(window)
        number = self._pairing.in_stack(window.number)
        if not (number and (picture := await self._link.capture(number))):
            raise refusals.no_capture(window, self._way_out(window))
        return picture

    def fingerprint(self, window: Window) -> int | None:
        on_x = self._on_x(window)
        return on_x.fingerprint(window) if on_x else None

    def is_hidden(self, window: Window) -> bool:
        on_x = self._on_x(window)
        return bool(on_x and on_x.is_hidden(window))

    def keep_looks(self, window: Window) -> None:
        if on_x := self._on_x(window):
            on_x.keep_looks(window)

    async def looks_different(self, window: Window, noise: Noise) -> bool:
        on_x = self._on_x(window)
        return bool(on_x and await on_x.looks_different(window, noise))

    def _on_x(self, window: Window) -> X11Backend | None:
        return self._xwayland.backend if window.number >= _FIRST_X11_ID else None

    def _way_out(self, window: Window) -> str:
        entry = self._apps.entries().get(window.app.bundle_id)
        command = restart_under_x11(window.pid, entry.command if entry else None)
        return refusals.way_out(command if self._xwayland.backend else None)

    async def _keep_looking(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)
            with suppress(Gone, Hung):
                await self.refresh_windows()

    async def _find_frame(self, window: Window) -> Ref:
        await self.check_responding(window)
        is_open = any(each.number == window.number for each in self.windows())
        if frame := self._windows_on_bus.frame(self._pairing.on_bus(window.number)):
            return frame
        if not is_open:
            raise Gone
        raise NoTree(bridges.why_no_tree(window.pid))


def _is_bus_proxy(pid: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(pid).name() == "xdg-dbus-proxy"
    return False
