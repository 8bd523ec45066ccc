"""The backend of a private Linux desktop."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import psutil

from deskhand.desktop.backend import App, Elements, Hands, NoTree, Picture, Window
from deskhand.errors import Code, ToolError
from deskhand.linux.activity import Pulse, wait_for_quiet
from deskhand.linux.apps import InstalledApps
from deskhand.linux.atspi import frames
from deskhand.linux.atspi.bus import AccessibilityBus, Ref
from deskhand.linux.atspi.elements import WindowElements
from deskhand.linux.atspi.toolkits import GTK3, Toolkit
from deskhand.linux.dbus import HUNG_SECONDS, Gone, Hung
from deskhand.linux.hands import ForegroundHands, Seat
from deskhand.linux.launcher import Launcher
from deskhand.linux.processes import Children
from deskhand.linux.session import Session
from deskhand.linux.x11 import capture, windows
from deskhand.linux.x11.display import Display, XError

_ACTIVATION_SECONDS = 3
_SETTLE_SECONDS = 2
_FAMILY_SECONDS = 1
# For apps that answer no pings, such as xterm: time to take a burst of keys.
_UNPINGABLE_SECONDS = 0.015


class LinuxBackend:
    def __init__(
        self, session: Session, children: Children, pulse: Pulse, bus: AccessibilityBus
    ) -> None:
        self._pulse = pulse
        self._bus = bus
        self._window_changes = 0
        self._display = Display(session.environment["DISPLAY"], session.cookie, self._on_change)
        self._seat = Seat(self._display)
        self._apps = InstalledApps()
        self._launcher = Launcher(session, children, self._apps, pulse, self.windows)
        self._frames: dict[int, Ref] = {}
        self._identities: dict[tuple[int, tuple[str, ...]], App] = {}
        self._family: tuple[int, float, list[int]] = (0, 0, [])
        capture.keep_all_pixels(self._display)

    @classmethod
    async def start(cls, session: Session, children: Children) -> "LinuxBackend":
        pulse = Pulse()
        bus = await AccessibilityBus.open(
            session.environment["DBUS_SESSION_BUS_ADDRESS"], pulse.beat
        )
        backend = cls(session, children, pulse, bus)
        if not await pulse.until(lambda: windows.window_manager_pid(backend._display), 20):
            raise ToolError(Code.UNAVAILABLE, "The window manager did not come up.")
        return backend

    @property
    def is_whole(self) -> bool:
        return self._bus.is_open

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
            self._identities[key] = known.get(key) or self._apps.identify(*key)
        by_number = {each.number: each for each in found}
        self._frames = {number: ref for number, ref in self._frames.items() if number in by_number}

        def app_of(window: windows.XWindow) -> App:
            app = self._identities[window.pid, window.classes]
            owner = by_number.get(window.owner or 0)
            if not owner or owner.pid != window.pid:
                return app
            # LibreOffice's dialogs do not say which of its apps they belong to.
            owners = self._identities[owner.pid, owner.classes]
            return App(owners.bundle_id, owners.name, owners.aliases | app.aliases)

        return [
            Window(
                *(each.number, each.pid, each.title, app_of(each), each.bounds),
                owner=each.owner if each.owner in by_number else None,
                active=each.number == active,
                minimised=each.minimised,
                dialog=each.dialog,
                modal=each.modal,
            )
            for each in found
        ]

    def has_windows(self) -> bool:
        return bool(self._display.numbers(self._display.root, "_NET_CLIENT_LIST"))

    def find_app(self, name: str) -> App:
        return self._apps.find(name).app

    def browser(self, preference: str) -> App:
        return self._launcher.browser(preference)

    async def launch(self, app: App, urls: list[str]) -> Window:
        return await self._launcher.launch(app, urls)

    async def elements(self, window: Window) -> Elements:
        frame = self._frames.get(window.number)
        if not frame or not frame.peer.connection.is_open:
            frame = self._frames[window.number] = await self._find_frame(window)

        def popups() -> list[windows.Popup]:
            is_active = windows.active_window(self._display) in (window.number, 0)
            return windows.popups(self._display, window.number) if is_active else []

        return WindowElements(window, frame, popups, lambda: self.settle(window))

    async def check_responding(self, window: Window) -> None:
        """Returns once the app has taken all input so far, or its window has closed."""
        with suppress(XError):
            if not windows.answers_pings(self._display, window.number):
                if psutil.Process(window.pid).status() == psutil.STATUS_STOPPED:
                    raise Hung
                await asyncio.sleep(_UNPINGABLE_SECONDS)
                return
            answer = self._display.ping(window.number)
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
        def is_active() -> bool:
            return windows.active_window(self._display) == window.number

        if not is_active():
            windows.activate(self._display, window.number)
            if not await self._pulse.until(is_active, _ACTIVATION_SECONDS):
                raise ToolError(
                    Code.NOT_DELIVERED,
                    f"Window {window.stable_id} would not take the focus, so nothing was sent. "
                    "List the windows to see what holds it.",
                )
            await self.settle(window)
        yield ForegroundHands(
            self._seat, window, lambda: self.check_responding(window), lambda: self.settle(window)
        )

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
        return await wait_for_quiet(
            self._pulse, lambda: self.activity(window), pids, toolkit.quiet, _SETTLE_SECONDS
        )

    def patience(self, window: Window) -> float:
        return self._toolkit(window).patience

    async def capture(self, window: Window) -> Picture:
        try:
            own = capture.grab(self._display, window.number)
            popups = windows.popups(self._display, window.number) if window.active else []
            layers = [capture.grab(self._display, popup.number) for popup in popups]
        except XError:
            raise ToolError(
                Code.CAPTURE_FAILED,
                f"Window {window.stable_id} is hidden or has just changed. Try again.",
            ) from None
        return Picture(*await asyncio.to_thread(capture.compose, own, layers))

    def fingerprint(self, window: Window) -> int | None:
        with suppress(XError):
            return capture.checksum(capture.grab(self._display, window.number))
        return None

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
