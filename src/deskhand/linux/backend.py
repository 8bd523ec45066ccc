"""The backend for X11 and AT-SPI. Its seat decides how input is given."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace

import psutil

from deskhand.desktop.backend import App, Elements, Hands, NoTree, Picture, Window
from deskhand.errors import Code, ToolError
from deskhand.linux import browsers
from deskhand.linux.activity import Pulse, wait_for_quiet
from deskhand.linux.apps import InstalledApps
from deskhand.linux.atspi import frames
from deskhand.linux.atspi.bus import AccessibilityBus, Ref
from deskhand.linux.atspi.elements import Surroundings, WindowElements
from deskhand.linux.atspi.toolkits import GTK3, Toolkit
from deskhand.linux.dbus import HUNG_SECONDS, Gone, Hung
from deskhand.linux.hands import Seat, Target
from deskhand.linux.host.session import HostSession
from deskhand.linux.launcher import Launcher
from deskhand.linux.session import Session
from deskhand.linux.x11 import capture, windows
from deskhand.linux.x11.display import Display, XError
from deskhand.linux.x11.events import Events
from deskhand.linux.x11.windows import Popup

_SETTLE_SECONDS = 2
_FAMILY_SECONDS = 1
# An app that answers no pings, such as xterm, has taken its input when it has idled this long.
_UNPINGABLE_SECONDS = 0.015


class LinuxBackend:
    def __init__(
        self,
        session: Session | HostSession,
        display: Display,
        seat: Seat,
        pulse: Pulse,
        bus: AccessibilityBus,
    ) -> None:
        self._session = session
        self._display = display
        self._seat = seat
        self._pulse = pulse
        self._bus = bus
        self._window_changes = 0
        self._events = Events(display, self._on_change)
        self._apps = InstalledApps()
        self._launcher = Launcher(session, self._apps, pulse, self.windows)
        self._frames: dict[int, Ref] = {}
        self._identities: dict[tuple[int, tuple[str, ...]], App] = {}
        self._family: tuple[int, float, list[int]] = (0, 0, [])

    @property
    def is_whole(self) -> bool:
        return self._bus.is_open and self._events.is_open

    def close(self) -> None:
        self._seat.close()

    @contextmanager
    def failures_explained(self) -> Iterator[None]:
        """The one place where "hung" and "gone" become errors for the model."""
        try:
            yield
        except Hung:
            raise ToolError(
                Code.NOT_RESPONDING,
                f"The app has not answered for {HUNG_SECONDS:g} s. Other apps still work. "
                "Wait, then read its window to see how far it got.",
            ) from None
        except (Gone, XError):
            raise ToolError(
                Code.WINDOW_NOT_FOUND,
                "Window not found: it closed during the call. List the windows again.",
            ) from None

    def windows(self) -> list[Window]:
        found = windows.app_windows(self._display)
        active = windows.active_window(self._display)
        known, self._identities = self._identities, {}
        for each in found:
            key = each.pid, each.classes
            self._identities[key] = known.get(key) or self._identify(*key)
        by_number = {each.number: each for each in found}
        self._frames = {number: ref for number, ref in self._frames.items() if number in by_number}

        def app_of(window: windows.XWindow) -> App:
            app = self._identities[window.pid, window.classes]
            owner = by_number.get(window.owner or 0)
            if not owner or owner.pid != window.pid:
                return app
            # LibreOffice's dialogs do not say which of its apps they belong to.
            owners = self._identities[owner.pid, owner.classes]
            return replace(owners, aliases=owners.aliases | app.aliases)

        return [
            Window(
                *(each.number, each.pid, each.title, app_of(each), each.bounds),
                owner=each.owner if each.owner in by_number else None,
                active=each.number == active,
                minimised=each.minimised,
                elsewhere=each.elsewhere,
                dialog=each.dialog,
                modal=each.modal,
            )
            for each in found
        ]

    def holds_work(self) -> bool:
        """Whether windows would close with this process. The person's do not."""
        is_private = isinstance(self._session, Session)
        return is_private and bool(self._display.numbers(self._display.root, "_NET_CLIENT_LIST"))

    def find_app(self, name: str) -> App:
        return self._apps.find(name).app

    def browser(self, preference: str) -> App:
        return self._launcher.browser(preference)

    async def launch(self, app: App, urls: list[str]) -> Window:
        with self._seat.launching([window for window in self.windows() if app.has(window)]):
            return await self._launcher.launch(app, urls)

    async def elements(self, window: Window) -> Elements:
        frame = self._frames.get(window.number)
        if not frame or not frame.peer.connection.is_open:
            frame = self._frames[window.number] = await self._find_frame(window)
        toolkit = frame.peer.toolkit
        if toolkit.browser:
            await self._keep_current(window)  # A covered browser stops updating its tree.
        surroundings = Surroundings(
            lambda: self._popups(window),
            lambda: self.settle(window),
            lambda: self._seat.routes(window, toolkit),
            self._seat.expect_windows,
        )
        return WindowElements(window, frame, surroundings)

    async def check_responding(self, window: Window) -> None:
        """Returns once the app has taken all input so far, or its window has closed."""
        with suppress(XError):
            if not windows.answers_pings(self._display, window.number):
                if psutil.Process(window.pid).status() == psutil.STATUS_STOPPED:
                    raise Hung
                await wait_for_quiet(self._pulse, lambda: 0, [window.pid], _UNPINGABLE_SECONDS, 1)
                return
            answer = self._events.ping(window.number)
            answer.add_done_callback(lambda _: self._pulse.beat())
            try:
                if not await self._pulse.until(
                    lambda: answer.done() or not self._is_open(window), HUNG_SECONDS
                ):
                    raise Hung
            finally:
                answer.cancel()

    @asynccontextmanager
    async def hands(self, window: Window) -> AsyncIterator[Hands]:
        try:
            await self.elements(window)  # To learn its toolkit.
        except NoTree:
            await self._keep_current(window)  # Only its pixels will tell what changed.
        frame = self._frames.get(window.number)
        target = Target(
            window,
            frame and frame.peer.toolkit,
            lambda: self.check_responding(window),
            lambda: self.settle(window),
        )
        async with self._seat.hands(target) as hands:
            yield hands

    def activity(self, window: Window) -> int:
        return self._window_changes + self._bus.event_count(window.pid)

    async def wait_for_activity(self, window: Window, since: int, seconds: float) -> bool:
        return await self._pulse.until(lambda: self.activity(window) != since, seconds)

    async def settle(self, window: Window) -> bool:
        await self.check_responding(window)
        toolkit = self._toolkit(window)
        pids = self._family_of(window.pid) if toolkit.browser else [window.pid]
        with suppress(XError):
            pids = [*pids, windows.window_manager_pid(self._display) or window.pid]
        is_quiet = await wait_for_quiet(
            self._pulse, lambda: self.activity(window), pids, toolkit.quiet, _SETTLE_SECONDS
        )
        await self._seat.calm()
        return is_quiet

    def patience(self, window: Window) -> float:
        return self._toolkit(window).patience

    async def capture(self, window: Window) -> Picture:
        try:
            await self._keep_current(window)
            own = capture.grab(self._display, window.number)
            layers = [capture.grab_popup(self._display, p.number) for p in self._popups(window)]
        except XError:
            raise ToolError(
                Code.CAPTURE_FAILED,
                f"Window {window.stable_id} is hidden or has just changed. Try again.",
            ) from None
        return Picture(*await asyncio.to_thread(capture.compose, own, layers))

    def fingerprint(self, window: Window) -> int | None:
        with suppress(XError):
            self._seat.keep_current(window)
            return capture.checksum(capture.grab(self._display, window.number))
        return None

    async def _keep_current(self, window: Window) -> None:
        if self._seat.keep_current(window):
            await self.settle(window)

    def _popups(self, window: Window) -> list[Popup]:
        return (
            windows.popups(self._display, window.number) if self._seat.owns_popups(window) else []
        )

    def _identify(self, pid: int, window_classes: tuple[str, ...]) -> App:
        is_ours = browsers.runs_with_our_profile(pid, self._session.home)
        return replace(self._apps.identify(pid, window_classes), is_agents_browser=is_ours)

    async def _find_frame(self, window: Window) -> Ref:
        peers = await self._bus.peers_of(window.pid)
        if not peers:
            raise NoTree("its toolkit has no accessibility support, or it was started without")
        found = [frame for peer in peers for frame in await frames.frames_of(peer)]
        siblings = [each for each in self.windows() if each.pid == window.pid]
        taken = {ref for number, ref in self._frames.items() if number != window.number}
        unmatched = [
            window,
            *(e for e in siblings if e.number not in (*self._frames, window.number)),
        ]
        frame = frames.frame_for(window, unmatched, [f for f in found if f.ref not in taken])
        if not frame:
            raise NoTree("its app does not describe this window")
        return frame.ref

    def _toolkit(self, window: Window) -> Toolkit:
        refs = (self._frames.get(number or 0) for number in (window.number, window.owner))
        return next((ref.peer.toolkit for ref in refs if ref), GTK3)

    def _family_of(self, pid: int) -> list[int]:
        head, moment, _ = self._family
        if head != pid or time.monotonic() - moment > _FAMILY_SECONDS:
            members = [pid]
            with suppress(psutil.Error):
                members += [child.pid for child in psutil.Process(pid).children(recursive=True)]
            self._family = pid, time.monotonic(), members
        return self._family[2]

    def _is_open(self, window: Window) -> bool:
        return window.number in self._display.numbers(self._display.root, "_NET_CLIENT_LIST")

    def _on_change(self) -> None:
        self._window_changes += 1
        self._pulse.beat()
