"""Which new windows the agent's input caused, and whether one took the person's focus.

Wayland tells nothing of the person's keys, so `Causes` hears only what the agent does.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from deskhand.backend.types import Window
from deskhand.linux.host.causes import Causes, Deed

_WATCH_SECONDS = 30


class Intrusions:
    def __init__(self, windows: Callable[[], list[Window]], causes: Causes) -> None:
        self._windows, self._causes = windows, causes
        self._known: set[int] = set()
        self._counted: set[int] = set()
        self._running: set[int] = set()
        self._persons = 0
        self._is_kept = True
        self._ended_at = -math.inf

    @contextmanager
    def watching(self, pid: int, is_kept: bool) -> Iterator[None]:
        """Around input to this process. With `is_kept`, the compositor guards the focus."""
        self.count()
        windows, causes = self._windows(), self._causes
        self._known = {each.number for each in windows}
        self._running = {each.pid for each in windows}
        # Never the app that gets the input: Qt claims a focus that has long gone.
        self._persons = next((e.pid for e in windows if e.active and e.pid != pid), 0)
        self._is_kept = is_kept
        causes.claim(pid)
        causes.note(Deed.AGENTS_LAUNCH)
        causes.launches_under_way += 1
        try:
            yield
        finally:
            causes.launches_under_way -= 1
            causes.note(Deed.AGENTS_INPUT)
            self._ended_at = time.monotonic()

    def follows_input(self, window: Window) -> bool:
        """One that the compositor lets come forward is the person's."""
        return not (self._is_kept and window.active) and self._is_agents(window)

    def count(self) -> int:
        """How many took the focus where nothing could prevent it."""
        if not self._is_kept:
            new = [e for e in self._windows() if e.active and e.number not in self._counted]
            self._counted |= {each.number for each in new if self._is_agents(each)}
            # The first look after the watch still counts: the window may have come long before.
            is_over = time.monotonic() > self._ended_at + _WATCH_SECONDS
            self._is_kept = is_over and not self._causes.launches_under_way
        return len(self._counted)

    def _is_agents(self, window: Window) -> bool:
        if window.number in self._known or window.pid == self._persons:
            return False
        if window.dialog and window.pid in self._running:
            return self._causes.is_agents(window.pid)
        return self._causes.judge(window.pid, self._persons, self._running)
