"""A Wayland session's X11 windows, which are worked as on an X11 desktop."""

from contextlib import suppress
from dataclasses import replace

from xcffib import xproto

from deskhand.backend.types import Window
from deskhand.linux.apps.launcher import AppStarter
from deskhand.linux.atspi.bus import AccessibilityBus
from deskhand.linux.host import repair
from deskhand.linux.host.focus_guard import LONGEST_FREEZE, FocusGuard
from deskhand.linux.host.seat import BackgroundSeat
from deskhand.linux.host.stacking import Stacking
from deskhand.linux.settle import Pulse
from deskhand.linux.toolkits.base import Toolkit
from deskhand.linux.toolkits.routes import Routes
from deskhand.linux.wayland.link import CompositorLink
from deskhand.linux.x11 import windows
from deskhand.linux.x11.backend import X11Backend
from deskhand.linux.x11.display import Disconnected, Display


class XWaylandGuard(FocusGuard):
    """X11 knows nothing of native windows, so to activate or raise one of its own could rob them.

    It steps in only between two X11 windows, and only where the compositor does not.
    """

    def __init__(self, display: Display, link: CompositorLink) -> None:
        self._link = link
        super().__init__(display)

    def _is_suspect(self, stacking: Stacking, since: float, now: float) -> bool:
        if not super()._is_suspect(stacking, since, now) or self._link.keeps_focus:
            return False
        return bool(stacking.window and windows.active_window(self._display))

    def _keeps_pointer(self, stacking: Stacking, now: float) -> bool:
        """XWayland serves others during a server grab, so a menu could take the pointer in a thaw.

        A native window does not wait for a frozen X11 pointer.
        """
        may_open_menu = now < min(self._freeze_until, self._unpinned_at + LONGEST_FREEZE)
        return super()._keeps_pointer(stacking, now) or (may_open_menu and not stacking.window)


class XWaylandSeat(BackgroundSeat):
    """It opens windows only where the compositor keeps the person's focus."""

    def __init__(self, display: Display, link: CompositorLink) -> None:
        super().__init__(display, XWaylandGuard(display.another(), link))
        self._link = link

    def _routes(self, toolkit: Toolkit | None, on_screen: bool) -> Routes:
        return replace(super()._routes(toolkit, on_screen), opens_windows=self._link.keeps_focus)


class XWayland:
    """It is optional, and compositors stop and restart it."""

    def __init__(
        self, session: AppStarter, link: CompositorLink, pulse: Pulse, bus: AccessibilityBus
    ) -> None:
        self._session, self._link, self._pulse, self._bus = session, link, pulse, bus
        self._earlier_losses = 0
        self.backend: X11Backend | None = None

    def connect(self) -> None:
        name = self._session.environment.get("DISPLAY")
        if name and not self.backend:
            with suppress(Disconnected):
                display = Display(name, is_xwayland=True)
                repair.after_crash(display, just_now=False)
                _publish_bus(display, self._bus.address)
                seat = XWaylandSeat(display, self._link)
                self.backend = X11Backend(self._session, display, seat, self._pulse, self._bus)

    def windows(self) -> list[Window]:
        try:
            return self.backend.windows() if self.backend else []
        except Disconnected:
            self.close()
            return []

    def focus_losses(self) -> int:
        return self._earlier_losses + (self.backend.focus_losses() if self.backend else 0)

    def close(self) -> None:
        self._earlier_losses = self.focus_losses()
        if self.backend:
            self.backend.close()
        self.backend = None


def _publish_bus(display: Display, address: str) -> None:
    """As an X11 session does by itself. Without this, Qt 5 apps often fail to join the bus."""
    name, value = display.atom("AT_SPI_BUS"), address.encode()
    display.core.ChangePropertyChecked(
        xproto.PropMode.Replace, display.root, name, xproto.Atom.STRING, 8, len(value), value
    ).check()
