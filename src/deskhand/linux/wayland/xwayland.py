"""A Wayland session's X11 windows. They are only looked at: no seat, no grab, no redirection."""

from contextlib import suppress

from deskhand.linux.top_levels import TopLevel
from deskhand.linux.x11 import capture, windows
from deskhand.linux.x11.display import Disconnected, Display, XError


class XWayland:
    def __init__(self, name: str | None) -> None:
        self._name = name
        self._display: Display | None = None

    def windows(self) -> tuple[list[TopLevel], int]:
        """With the active one. XWayland is optional, and compositors stop and restart it."""
        try:
            if self._name:
                self._display = self._display or Display(self._name)
                return windows.app_windows(self._display), windows.active_window(self._display)
        except Disconnected:
            self._display = None
        return [], 0

    def pixels(self, number: int) -> capture.Layer | None:
        """The compositor has redirected every window already."""
        with suppress(XError, Disconnected):
            return capture.grab(self._display, number) if self._display else None
        return None
