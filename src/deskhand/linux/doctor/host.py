"""Real tool calls in the person's own session. Their apps are only read."""

import asyncio
import io
import os
from contextlib import ExitStack, suppress
from functools import cached_property

from PIL import Image

from deskhand.backend.doctor import CallTool, CheckFailed, CheckSkipped
from deskhand.backend.platform import DidNotStart
from deskhand.errors import ToolError
from deskhand.linux.atspi.bus import AccessibilityBus
from deskhand.linux.dbus import Gone, Hung
from deskhand.linux.doctor import probe_window
from deskhand.linux.host.session import session_environment
from deskhand.linux.machine.packages import how_to_install
from deskhand.linux.x11.display import Disconnected
from deskhand.locks import within
from deskhand.reply import Reply, WindowInfo
from deskhand.text import escape

PRIVATE_DESKTOP = "a private desktop (any --desktop name but host)"
_FROM_A_TERMINAL = "Run this in a terminal of your graphical session."
_LISTED_SECONDS = 5
_CLICK = (probe_window.SIZE // 2, probe_window.SIZE // 3)


def listed_windows(call: CallTool) -> list[WindowInfo]:
    """Without the blocked ones."""
    return [window for window in call("list_windows").windows if not window.blocked]


async def pids_on_bus() -> set[int]:
    """Raises ToolError if the session has no accessibility bus."""
    address = session_environment()["DBUS_SESSION_BUS_ADDRESS"]
    bus = await AccessibilityBus.open(address, lambda: None)
    try:
        return set((await bus.members()).values())
    finally:
        bus.close()


class HostTrial:
    def __init__(self, call: CallTool, cleanup: ExitStack) -> None:
        self._call = call
        self._cleanup = cleanup
        self.is_wayland = bool(os.environ.get("WAYLAND_DISPLAY"))

    def session(self) -> str:
        try:
            environment = session_environment()
        except ToolError as error:
            raise CheckFailed(error.message, _FROM_A_TERMINAL) from None
        if self.is_wayland:
            return f"Wayland, on {environment['WAYLAND_DISPLAY']}"
        return f"X11, on {environment['DISPLAY']}"

    def start(self) -> str:
        try:
            count = len(listed_windows(self._call))
        except ToolError as error:
            problem = error.cause if isinstance(error, DidNotStart) else error.message
            fix = how_to_install("at-spi2-core") if _lacks_bus() else _FROM_A_TERMINAL
            raise CheckFailed(problem, fix) from None
        return f"reached the accessibility bus, and listed {count} window{'s' * (count != 1)}"

    def give_input(self) -> str:
        if self.is_wayland:
            raise CheckSkipped(
                "XWayland windows get keys and the pointer, but a test window could take your\n"
                "focus. Native Wayland windows get only clicks and fills, by accessibility actions"
            )
        self._on_probe("perform", action="click", x=_CLICK[0], y=_CLICK[1])
        self._on_probe("perform", action="type", text="ok")
        clicks, keys = self._probe.received()
        if (clicks, keys) != ([_CLICK], 2):
            raise CheckFailed(
                f"A test window was sent a click at {_CLICK} and 2 keys. "
                f"It got clicks at {clicks} and {keys} keys.",
                f"Keep your hands off that window and try again, or use {PRIVATE_DESKTOP}.",
            )
        return "clicked and typed in a test window, in the background"

    def capture(self) -> str:
        if self.is_wayland:
            return _capture_any(self._call)
        picture = Image.open(io.BytesIO(self._on_probe("computer_use_screenshot").image or b""))
        if picture.convert("RGB").getpixel(_CLICK) != probe_window.COLOUR:
            raise CheckFailed(
                "The picture of a test window is not what it shows.", f"Use {PRIVATE_DESKTOP}."
            )
        return f"captured a test window, {picture.width}x{picture.height}"

    @cached_property
    def _probe(self) -> probe_window.ProbeWindow:
        try:
            window = probe_window.ProbeWindow(os.environ["DISPLAY"])
        except Disconnected:
            raise CheckFailed("The X server does not let us in.", _FROM_A_TERMINAL) from None
        self._cleanup.callback(window.close)

        def is_listed() -> bool:
            return any(each.id == window.window_id for each in listed_windows(self._call))

        if not within(_LISTED_SECONDS, is_listed):
            raise CheckFailed(
                "A test window was opened, and is not listed. Either the host desktop was started "
                "in another session, or no window manager keeps a list of windows (EWMH).",
                f"Run `deskhand stop --desktop host` and try again, or use {PRIVATE_DESKTOP}.",
            )
        return window

    def _on_probe(self, tool: str, **arguments: object) -> Reply:
        try:
            return self._call(tool, windowID=self._probe.window_id, **arguments)
        except ToolError as error:
            raise CheckFailed(error.message, f"Try again, or use {PRIVATE_DESKTOP}.") from None


def _lacks_bus() -> bool:
    """Whether the session bus answers, and has no accessibility bus to offer."""
    try:
        with suppress(Gone, Hung):
            asyncio.run(pids_on_bus())
    except ToolError:
        return True
    return False


def _capture_any(call: CallTool) -> str:
    for window in listed_windows(call):
        with suppress(ToolError):
            call("computer_use_screenshot", windowID=window.id)
            return f"captured {escape(window.app)}"
    raise CheckSkipped("no open window can be captured")
