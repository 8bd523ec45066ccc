"""How a client starts, reaches and ends a desktop. Light to import, for `deskhand call`.

The process that a platform spawns builds a `backend.session.DesktopSession`, and hands it to
`daemon.lifetime.run`.
"""

import socket
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from deskhand.config.paths import DesktopPaths
from deskhand.errors import DesktopDown
from deskhand.ipc.protocol import Message

if TYPE_CHECKING:
    from deskhand.backend.doctor import Doctor
    from deskhand.backend.types import App

A = TypeVar("A")

LOOPBACK = ("127.0.0.1", "::1")
"""Where a local server may listen, on the machine or within a desktop."""


class StartOptions(NamedTuple):
    """The settings that count only as a desktop starts."""

    confine: bool = True
    share: tuple[str, ...] = ()
    share_read_only: tuple[str, ...] = ()
    idle_seconds: int = 60
    proxy: str = ""


class DidNotStart(DesktopDown):
    """Its advice is to run `deskhand doctor`."""


class Platform(Protocol):
    """Its methods block, and raise OSError."""

    def spawn(
        self, name: str, options: StartOptions, report: Callable[[str], None], seconds: float
    ) -> str:
        """Returns once the desktop listens, or with the reason why it does not."""

    def connect(self, paths: DesktopPaths, seconds: float) -> socket.socket:
        """Raises FileNotFoundError or ConnectionError if nothing listens."""

    def ask_keeper(self, paths: DesktopPaths, request: Message[A], seconds: float) -> A:
        """Asks what holds a confined desktop in, by a way that the desktop cannot reach.

        The request's fields and its answer travel as plain JSON. Raises its ToolError too.
        """

    def pid(self, paths: DesktopPaths) -> int | None:
        """None once nothing of the desktop runs. Not positive if it runs out of our sight."""

    def end(self, paths: DesktopPaths, seconds: float) -> None:
        """Returns once it and its apps are gone. It gets `seconds` before each harsher step."""

    def why_stopped(self, paths: DesktopPaths, seconds: float) -> str:
        """The cause that it left, if any. One that is still leaving is waited for."""

    def sight(self, paths: DesktopPaths, options: StartOptions) -> Callable[[Path], bool]:
        """Tells whether a desktop that is confined with these options has a file of the machine."""

    def installed_apps(self) -> "list[App]": ...

    def set_extension(self, installed: bool) -> str:
        """Adds or removes what `host` needs within the person's desktop, and says what it did."""

    def doctor(self) -> "Doctor": ...
