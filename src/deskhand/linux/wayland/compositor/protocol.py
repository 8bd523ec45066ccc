"""What a link to the compositor offers."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, NamedTuple, Protocol

from deskhand.backend.types import Picture
from deskhand.linux.top_levels import TopLevel
from deskhand.tree.geometry import Rect

_RENEW_SECONDS = 1


class WindowStack(NamedTuple):
    windows: list[TopLevel]
    """The topmost first. An XWayland window's number is its X11 ID, and the others' are small."""

    native: frozenset[int]
    active: int
    losses: int
    """How often a window that the person did not ask for has kept their focus."""

    @classmethod
    def of(cls, listing: dict[str, Any]) -> "WindowStack":
        windows, native, active = [], set(), 0
        for each in listing["windows"]:
            if each.pop("native"):
                native.add(each["number"])
            if each.pop("active"):
                active = each["number"]
            each |= {"app_names": tuple(each["app_names"]), "bounds": Rect(*each["bounds"])}
            windows.append(TopLevel(**each))
        return cls(windows, frozenset(native), active, listing["losses"])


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


@asynccontextmanager
async def renewed(keep_focus: Callable[[], Awaitable[object]]) -> AsyncIterator[bool]:
    """The compositor's watch lapses by itself, so that none outlives a killed Deskhand."""

    async def renew() -> None:
        while True:
            await asyncio.sleep(_RENEW_SECONDS)
            await keep_focus()

    is_kept = bool(await keep_focus())
    renewing = asyncio.create_task(renew())
    try:
        yield is_kept
    finally:
        renewing.cancel()
