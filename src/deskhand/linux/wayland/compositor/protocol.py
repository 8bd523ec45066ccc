"""What a link to the compositor offers."""

from collections.abc import Collection
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Protocol

from deskhand.backend.types import Picture
from deskhand.linux.top_levels import TopLevel


class WindowStack(NamedTuple):
    windows: list[TopLevel]
    """The topmost first. An XWayland window's number is its X11 ID, and the others' are small."""

    native: frozenset[int]
    active: int


class Compositor(Protocol):
    """It can fall silent at any time, as GNOME's does while the screen is locked."""

    async def stack(self) -> WindowStack | None:
        """None if it does not answer."""

    async def capture(self, number: int) -> Picture | None:
        """A window of the stack, covered or not, as large as its bounds. None if it cannot."""

    def keeping_focus(self, pids: Collection[int]) -> AbstractAsyncContextManager[bool]:
        """Goes around a launch or an action on these processes. False if it cannot promise this:

        Within, and for half a minute after, no window takes the person's focus or rises above
        theirs unless they ask for it, however its process was started.
        """

    def close(self) -> None: ...
