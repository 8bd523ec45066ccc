"""The backend for X11 and AT-SPI. Its seat decides how input is given."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress

import psutil

from deskhand.backend.looks import Noise
from deskhand.backend.protocols import Elements, Hands
from deskhand.backend.types import App, NoTree, Picture, Window
from deskhand.errors import DesktopDown
from deskhand.linux.apps.launcher import AppStarter
from deskhand.linux.atspi.bus import AccessibilityBus
from deskhand.linux.atspi.elements import Surroundings, WindowElements
from deskhand.linux.backend import BusBackend, capture_failed
from deskhand.linux.dbus import HUNG_SECONDS, Gone, Hung
from deskhand.linux.disk.processes import is_running
from deskhand.linux.office.offices import Offices
from deskhand.linux.settle import Pulse, wait_for_quiet
from deskhand.linux.toolkits.base import Toolkit
from deskhand.linux.top_levels import Popup, TopLevel
from deskhand.linux.x11 import capture, windows
from deskhand.linux.x11.display import Disconnected, Display, XError
from deskhand.linux.x11.events import Events
from deskhand.linux.x11.seat import Seat, Target

# An app that answers no pings, such as xterm, has taken its input when it has idled this long.
_UNPINGABLE_SECONDS = 0.015
_CLOSE_SECONDS = 0.5
_EXIT_SECONDS = 3


class X11Backend(BusBackend):
    caution_on_new_window = ""

    def __init__(
        self,
        session: AppStarter,
        display: Display,
        seat: Seat,
        pulse: Pulse,
        bus: AccessibilityBus,
    ) -> None:
        super().__init__(session, pulse, bus)
        self._display = display
        self._seat = seat
        self.is_persons = seat.is_persons
        self._offices = Offices(session, self.windows)
        self._kept_pixels = capture.KeptPixels(display)
        self._x_pulse = Pulse()
        """Without the bus's events, of which typing brings several for each key."""

        self._events = Events(display, self._on_change)

    @property
    def is_whole(self) -> bool:
        return self._bus.is_open and self._events.is_open

    def close(self) -> None:
        self._seat.close()

    @contextmanager
    def failures_explained(self) -> Iterator[None]:
        with super().failures_explained():
            try:
                yield
            except Disconnected:
                raise DesktopDown("The X server ended, so the call may have run in part.") from None
            except XError:
                raise Gone from None

    def windows(self) -> list[Window]:
        return self._with_apps(*self._events.current(_all_and_active))

    async def refresh_windows(self) -> None:
        """The X server is asked each time."""

    def holds_work(self) -> bool:
        return self._seat.holds_work()

    def focus_losses(self) -> int:
        return self._seat.focus_losses()

    def launching(self, app: App) -> AbstractContextManager[None]:
        return self._seat.launching([window for window in self.windows() if app.has(window)])

    def follows_input(self, window: Window) -> bool:
        return self._seat.follows_input(window)

    async def launch(self, app: App, urls: list[str], new_window: bool = False) -> Window:
        with self.launching(app):
            return await self._launcher.launch(app, urls, new_window)

    async def close_window(self, window: Window) -> bool:
        its_own = [each for each in self.windows() if each.pid == window.pid]
        # As at a launch, the app may bring up a window: its question about unsaved work.
        with self._seat.launching(its_own):
            if not (
                self._seat.may_close(window) and windows.ask_to_close(self._display, window.number)
            ):
                return False
            await self.check_responding(window)
            await self._x_pulse.until(lambda: not self._is_open(window), _CLOSE_SECONDS)
        deadline = time.monotonic() + _EXIT_SECONDS
        # On its way out, it would take the next launch and show nothing.
        while time.monotonic() < deadline and is_running(window.pid):
            if any(each.pid == window.pid for each in self.windows()):
                break
            await asyncio.sleep(0.02)
        return True

    async def elements(self, window: Window) -> Elements:
        frame = await self._frame_of(window)
        toolkit = frame.peer.toolkit
        if toolkit.stalls_when_covered:
            await self._keep_current(window)
        surroundings = self._surroundings(window, toolkit)
        linked = await self._offices.elements(window, frame, surroundings)
        return linked or WindowElements(window, frame, surroundings)

    async def check_responding(self, window: Window) -> None:
        """Returns once the app has taken all input so far, or its window has closed."""
        with suppress(XError), self._seat.waiting_for_app():
            if not windows.answers_pings(self._display, window.number):
                if psutil.Process(window.pid).status() == psutil.STATUS_STOPPED:
                    raise Hung
                await wait_for_quiet(self._pulse, lambda: 0, [window.pid], _UNPINGABLE_SECONDS, 1)
                return
            answer = self._events.ping(window.number)
            answer.add_done_callback(lambda _: self._x_pulse.beat())
            try:
                if not await self._x_pulse.until(
                    lambda: answer.done() or not self._is_open(window), HUNG_SECONDS
                ):
                    raise Hung
            finally:
                answer.cancel()

    @asynccontextmanager
    async def hands(self, window: Window) -> AsyncIterator[Hands]:
        try:
            if (await self._frame_of(window)).peer.toolkit.stalls_when_covered:
                await self._keep_current(window)
        except NoTree:
            await self._keep_current(window)  # Only its pixels will tell what changed.
        frame = self._frames.get(window.number)
        target = Target(
            window,
            frame and frame.peer.toolkit,
            lambda: self.check_responding(window),
            lambda: self.settle(window),
        )
        await self._offices.check_free(window)
        async with self._seat.hands(target) as hands, self._offices.answering(window):
            yield hands

    async def settle(self, window: Window) -> bool:
        await self.check_responding(window)
        manager = None
        with suppress(XError):
            manager = self._events.current(windows.window_manager_pid)
        with self._seat.waiting_for_app():
            is_quiet = await self._goes_quiet(window, manager or window.pid)
        await self._seat.calm()
        return is_quiet

    async def capture(self, window: Window) -> Picture:
        try:
            await self._keep_current(window)
            if self._display.is_xwayland and capture.let_draw(self._display, window.number):
                with suppress(Hung):
                    await self.settle(window)
            own = capture.grab(self._display, window.number)
            layers = [capture.grab_popup(self._display, p.number) for p in self._popups(window)]
        except XError:
            raise capture_failed(window) from None
        return Picture(*await asyncio.to_thread(capture.compose, own, layers))

    def is_hidden(self, window: Window) -> bool:
        # With its own window in front, it is on its way out.
        is_left = any(each.number == window.owner and not each.active for each in self.windows())
        may_hide = is_left and self._toolkit(window).hides_dialogs_for_a_while
        return may_hide and windows.exists(self._display, window.number)

    def fingerprint(self, window: Window) -> int | None:
        with suppress(XError):
            self._seat.keep_current(window)
            return capture.checksum(capture.grab(self._display, window.number))
        return None

    def keep_looks(self, window: Window) -> None:
        with suppress(XError):  # On the person's desktop it may have no buffer of its own.
            self._kept_pixels.keep(window.number)

    async def looks_different(self, window: Window, noise: Noise) -> bool:
        with suppress(XError):
            if before := self._kept_pixels.fetch(window.number):
                after = capture.grab(self._display, window.number)
                return await asyncio.to_thread(capture.differ, before, after, noise)
        return False

    def _surroundings(self, window: Window, toolkit: Toolkit) -> Surroundings:
        return Surroundings(
            lambda: self._popups(window),
            lambda: self.settle(window),
            lambda: self._seat.routes(window, toolkit),
            self._seat.expect_windows,
        )

    async def _keep_current(self, window: Window) -> None:
        if self._seat.keep_current(window):
            await self.settle(window)

    def _popups(self, window: Window) -> list[Popup]:
        found = self._events.current(windows.popups, window.number)
        return found if found and self._seat.owns_popups(window) else []

    def _on_change(self) -> None:
        super()._on_change()
        self._x_pulse.beat()

    def _is_open(self, window: Window) -> bool:
        return window.number in self._display.numbers(self._display.root, "_NET_CLIENT_LIST")


def _all_and_active(display: Display) -> tuple[list[TopLevel], int]:
    return windows.app_windows(display), windows.active_window(display)
