"""Real tool calls in the person's own session. Their apps are only read."""

import asyncio
import io
import os
import re
from contextlib import ExitStack, aclosing, suppress
from functools import cached_property

from PIL import Image

from deskhand.backend.doctor import Failure, Skip
from deskhand.config.paths import HOST
from deskhand.environments import local
from deskhand.environments.local_provider import local_client
from deskhand.errors import ToolError
from deskhand.linux.doctor import probe
from deskhand.linux.doctor.requirements import how_to_install
from deskhand.linux.host.session import session_environment
from deskhand.linux.x11.display import Disconnected
from deskhand.locks import within
from deskhand.reply import Reply

PRIVATE_DESKTOP = "a private desktop (any --desktop name but host)"
_FROM_A_TERMINAL = "Run this in a terminal of your graphical session."
_LISTED_SECONDS = 5
_CLICK = (probe.SIZE // 2, probe.SIZE // 3)


def call(tool: str, **arguments: object) -> Reply:
    """In a conversation of its own, so that `deskhand call` keeps its target and its IDs."""

    async def send() -> Reply:
        async with aclosing(local_client(HOST)) as client:
            return await client.call(tool, arguments)

    return asyncio.run(send())


def listed_windows() -> dict[str, str]:
    """Each window's stable ID with its app's name. Blocked windows have no ID."""
    return {
        window: group.partition("\n")[0].rpartition(" (")[0]
        for group in call("list_windows").text.split("\n\n")
        for window in re.findall(r"^    Stable Window ID: (\S+)$", group, re.MULTILINE)
    }


class HostTrial:
    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._is_wayland = bool(os.environ.get("WAYLAND_DISPLAY"))

    def session(self) -> str:
        try:
            environment = session_environment()
        except ToolError as error:
            raise Failure(error.message, _FROM_A_TERMINAL) from None
        if self._is_wayland:
            return f"Wayland, on {environment['WAYLAND_DISPLAY']}"
        return f"X11, on {environment['DISPLAY']}"

    def start(self) -> str:
        if not any(each.name == HOST and each.pid for each in local.list_desktops()):
            self._cleanup.callback(local.stop, HOST)
        try:
            count = len(listed_windows())
        except ToolError as error:
            problem = error.message.partition(" Run `deskhand doctor`")[0]
            lacks_bus = "at-spi2-core" in problem
            raise Failure(
                problem, how_to_install("at-spi2-core") if lacks_bus else _FROM_A_TERMINAL
            ) from None
        return f"reached the accessibility bus, and listed {count} window{'s' * (count != 1)}"

    def give_input(self) -> str:
        if self._is_wayland:
            raise Skip(
                "Wayland lets no key, pointer or new window into the background. Clicks and\n"
                f"fills go by accessibility actions; the rest needs {PRIVATE_DESKTOP}"
            )
        self._on_probe("perform", action="click", x=_CLICK[0], y=_CLICK[1])
        self._on_probe("perform", action="type", text="ok")
        clicks, keys = self._probe.received()
        if (clicks, keys) != ([_CLICK], 2):
            raise Failure(
                f"A test window was sent a click at {_CLICK} and 2 keys. "
                f"It got clicks at {clicks} and {keys} keys.",
                f"Keep your hands off that window and try again, or use {PRIVATE_DESKTOP}.",
            )
        return "clicked and typed in a test window, in the background"

    def capture(self) -> str:
        if self._is_wayland:
            return _capture_through_xwayland()
        picture = Image.open(io.BytesIO(self._on_probe("computer_use_screenshot").image or b""))
        if picture.convert("RGB").getpixel(_CLICK) != probe.COLOUR:
            raise Failure(
                "The picture of a test window is not what it shows.", f"Use {PRIVATE_DESKTOP}."
            )
        return f"captured a test window, {picture.width}x{picture.height}"

    @cached_property
    def _probe(self) -> probe.Probe:
        try:
            window = probe.Probe(os.environ["DISPLAY"])
        except Disconnected:
            raise Failure("The X server does not let us in.", _FROM_A_TERMINAL) from None
        self._cleanup.callback(window.close)
        if not within(_LISTED_SECONDS, lambda: window.window_id in listed_windows()):
            raise Failure(
                "A test window was opened, and is not listed. Either the host desktop was started "
                "in another session, or no window manager keeps a list of windows (EWMH).",
                f"Run `deskhand stop --desktop host` and try again, or use {PRIVATE_DESKTOP}.",
            )
        return window

    def _on_probe(self, tool: str, **arguments: object) -> Reply:
        try:
            return call(tool, windowID=self._probe.window_id, **arguments)
        except ToolError as error:
            raise Failure(error.message, f"Try again, or use {PRIVATE_DESKTOP}.") from None


def _capture_through_xwayland() -> str:
    for window, app in listed_windows().items():
        with suppress(ToolError):
            call("computer_use_screenshot", windowID=window)
            return f"captured {app} through XWayland; other windows cannot be captured"
    raise Skip("under Wayland only XWayland windows can be captured, and none could be")
