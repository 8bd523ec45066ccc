"""Where a run of steps stands on the desktop: its windows, its values, and how it waits."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import TypeVar

from deskhand.backend.types import Window
from deskhand.desktop.context import Context
from deskhand.desktop.read.look import POLL_SECONDS, first_look, look
from deskhand.desktop.snapshot import Snapshot
from deskhand.desktop.target import modal_dialog, target
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.frame import page_line
from deskhand.tree.patterns import Values, match
from deskhand.tree.selectors import is_like

T = TypeVar("T")

_BUSY_SECONDS = 10
PASSING = (Code.WINDOW_NOT_FOUND, Code.NOT_RESPONDING)
"""A window that went as it was read, or an app that is busy, is tried again."""


class NotYet(Exception):
    """What was expected, and what was found instead."""

    def __init__(self, unmet: str, code: Code = Code.NOT_ACTIONABLE) -> None:
        super().__init__(unmet)
        self.code = code


@dataclass
class Trail:
    """What one step leaves for the next."""

    visited: list[Window] = field(default_factory=list)
    """The last is the one that steps go to."""

    titles_before: dict[int, str] = field(default_factory=dict)
    """Of each window, as the step began."""

    snapshot_before: Snapshot | None = None
    acted_on: str = ""
    """The ID of the step's element."""

    dialogs: set[Hashable] = field(default_factory=set)
    """The keys of those within a page that the steps have opened."""

    foreseen: set[Hashable] = field(default_factory=set)
    """The keys of those in which the step's checks held."""


@dataclass
class Course:
    context: Context
    trail: Trail
    values: Values
    timeout: float
    is_lenient: bool = False
    """A routine names each element and window exactly. A model writes steps for windows that it
    has not seen, so its names may be a little off, and it goes on in whichever window comes up."""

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
            self.note_start(self.trail.snapshot_before)
        return bool(waited)

    def note_start(self, snapshot: Snapshot | None) -> None:
        """Of a step, which its checks compare with."""
        self.trail.titles_before = {e.number: e.title for e in self.context.guard.windows()}
        self.trail.snapshot_before, self.trail.foreseen = snapshot, set()

    def newcomer(self) -> Window | None:
        """One that the last step opened, and that the steps have not gone on to."""
        trail = self.trail
        known = trail.titles_before.keys() | {each.number for each in trail.visited}
        # An import dialog closes, and gives way to its document's window.
        family = trail.visited or ([trail.snapshot_before.window] if trail.snapshot_before else [])
        for window in self.context.own_windows():
            is_related = any(window.is_akin(e) or window.owner == e.number for e in family)
            if window.number not in known and (
                is_related or self.context.apps.follows_input(window)
            ):
                return window
        return None

    def new_dialogs(self, snapshot: Snapshot) -> set[Hashable]:
        """Those that the last step opened within the window, and did not expect."""
        before = self.trail.snapshot_before
        if not before or before.window.number != snapshot.window.number:
            return set()
        return dialogs_in(snapshot) - dialogs_in(before) - self.trail.foreseen

    def dialogs_in_the_way(self, snapshot: Snapshot) -> set[Hashable]:
        """The new ones, unless they came with a new page, whose search box may call itself one."""
        before = self.trail.snapshot_before
        is_same_page = before and page_of(before) == page_of(snapshot)
        return self.new_dialogs(snapshot) if is_same_page else set()

    def window(self, ahead: bool = False) -> Window:
        """Under the block list and approvals, as for any call. Raises NotYet.

        With `ahead`, a lenient course looks at what the last step opened.
        """
        context, visited = self.context, self.trail.visited
        candidates = visited[::-1] if self.is_lenient else visited[-1:]
        ahead = ahead and self.is_lenient
        still_open = (each for each in candidates if context.guard.window(each.number))
        window = (self.newcomer() if ahead else None) or next(still_open, None)
        if not (window or visited):
            raise NotYet("Expected a window to go on in, but all that the steps used have closed.")
        if not window:
            raise NotYet(
                f"Expected the window {brief(visited[-1].title)} to be open, but it has closed.",
                Code.WINDOW_NOT_FOUND,
            )
        window = (modal_dialog(context, window) if ahead else None) or window
        return target(context, window.stable_id)

    async def snapshot(self, ahead: bool = False) -> Snapshot:
        window = self.window(ahead)
        if dialog := modal_dialog(self.context, window):
            raise NotYet(
                f"Expected to go on in {brief(window.title)}, but the dialog "
                f"{brief(dialog.title)} is in the way."
            )
        is_new = self.is_lenient and window.number not in self.trail.titles_before
        return await (first_look if is_new else look)(self.context, window)

    def titled(self, pattern: str, windows: list[Window]) -> list[Window]:
        """Only of those that may be read, or a pattern could be used to guess at a title."""
        for window in windows:
            self.context.guard.admit(window)
        if self.is_lenient:
            return [each for each in windows if not pattern or is_like(pattern, [each.title])]
        return [w for w in windows if match(pattern or "*", w.title, self.values) is not None]

    async def until(self, attempt: Callable[[], Awaitable[T]]) -> T:
        deadline = self._clock() + self.timeout
        while True:
            late = self._clock() - deadline
            is_last = late > 0 and (late > _BUSY_SECONDS or not await self._is_busy())
            try:
                return await attempt()
            except NotYet as unmet:
                if is_last:
                    code = unmet.code if self.is_lenient else Code.NOT_ACTIONABLE
                    raise ToolError(code, str(unmet)) from None
            except ToolError as error:
                if is_last or error.code not in PASSING:
                    raise
            await asyncio.sleep(POLL_SECONDS / 2)
            await self.context.apps.refresh_windows()

    async def _is_busy(self) -> bool:
        """A model's steps wait only briefly, unless the app is still at work."""
        context = self.context
        windows = filter(None, (context.guard.window(e.number) for e in self.trail.visited[::-1]))
        window = next(windows, None) if self.is_lenient else None
        return bool(window and not await context.apps.settle(window))

    def _clock(self) -> float:
        return time.monotonic() - self._seconds_in_line


def titles(windows: list[Window]) -> str:
    return ", ".join(brief(window.title) for window in windows[:5]) or "none"


def dialogs_in(snapshot: Snapshot) -> set[Hashable]:
    return {line.node.key for line in snapshot.lines if line.node.role == "dialog"}


def page_of(snapshot: Snapshot) -> Hashable:
    line = page_line(snapshot.lines)
    return line and line.node.key
