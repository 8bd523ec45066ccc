"""Where a replay stands on the desktop: its windows, its values, and how it waits."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from deskhand.backend.types import Window
from deskhand.desktop.context import Context
from deskhand.desktop.read.look import POLL_SECONDS, look
from deskhand.desktop.snapshot import Snapshot
from deskhand.desktop.target import modal_dialog, target
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.patterns import Values, match

T = TypeVar("T")

PASSING = (Code.WINDOW_NOT_FOUND, Code.NOT_RESPONDING)
"""A window that went as it was read, or an app that is busy, is tried again."""


class NotYet(Exception):
    """What was expected, and what was found instead."""


@dataclass
class Trail:
    """What one call of a replay leaves for the next."""

    visited: list[Window] = field(default_factory=list)
    """The last is the one that steps go to."""

    titles_before: dict[int, str] = field(default_factory=dict)
    """Of each window, as the step began."""

    snapshot_before: Snapshot | None = None


@dataclass
class ReplayState:
    context: Context
    trail: Trail
    values: Values
    timeout: float
    _seconds_in_line: float = 0
    """Spent waiting for a turn in a window, which no timeout counts."""

    def enter(self, window: Window) -> None:
        visited = self.trail.visited
        visited[:] = [*(each for each in visited if each.number != window.number), window]

    async def hold(self, window: Window) -> bool:
        """Before anything in it is found or read, which another run could be changing.

        True if it had to wait, so that what was seen of the desktop is out of date.
        """
        async with self.context.turn_in(window) as waited:
            self.context.conversation.focus.pop(window.number, None)
        if waited:
            self._seconds_in_line += waited.seconds
            windows = self.context.guard.windows()
            self.trail.titles_before = {each.number: each.title for each in windows}
        return bool(waited)

    def window(self) -> Window:
        """Under the block list and approvals, as for any call. Raises NotYet."""
        if not self.trail.visited:
            raise NotYet(
                "Expected a window to go on in, but all that the routine used have closed."
            )
        last = self.trail.visited[-1]
        if not self.context.guard.window(last.number):
            raise NotYet(f"Expected the window {brief(last.title)} to be open, but it has closed.")
        return target(self.context, last.stable_id)

    async def snapshot(self) -> Snapshot:
        window = self.window()
        if dialog := modal_dialog(self.context, window):
            raise NotYet(
                f"Expected to go on in {brief(window.title)}, but the dialog "
                f"{brief(dialog.title)} is in the way."
            )
        return await look(self.context, window)

    def titled(self, pattern: str, windows: list[Window]) -> list[Window]:
        """Only of those that may be read, or a pattern could be used to guess at a title."""
        for window in windows:
            self.context.guard.admit(window)
        return [w for w in windows if match(pattern or "*", w.title, self.values) is not None]

    async def until(self, attempt: Callable[[], Awaitable[T]]) -> T:
        deadline = self._clock() + self.timeout
        while True:
            is_last = self._clock() > deadline
            try:
                return await attempt()
            except NotYet as unmet:
                if is_last:
                    raise ToolError(Code.NOT_ACTIONABLE, str(unmet)) from None
            except ToolError as error:
                if is_last or error.code not in PASSING:
                    raise
            await asyncio.sleep(POLL_SECONDS / 2)
            await self.context.apps.refresh_windows()

    def _clock(self) -> float:
        return time.monotonic() - self._seconds_in_line


def titles(windows: list[Window]) -> str:
    return ", ".join(brief(window.title) for window in windows[:5]) or "none"
