"""Notices that a new window has taken the person's focus, where nothing could prevent it."""

import time

from deskhand.backend.types import Window

_WATCH_SECONDS = 30


class Intrusions:
    def __init__(self) -> None:
        self._count = 0
        self._known: set[int] = set()
        self._watched: dict[int, float] = {}

    def watch(self, pid: int, windows: list[Window]) -> None:
        """This process is about to get input."""
        self.count(windows)
        if not any(each.active and each.pid == pid for each in windows):
            self._known = {each.number for each in windows}
            self._watched[pid] = time.monotonic() + _WATCH_SECONDS

    @property
    def is_watching(self) -> bool:
        return any(time.monotonic() < until for until in self._watched.values())

    def count(self, windows: list[Window]) -> int:
        """Once the person has gone to one of an app's old windows, its new ones are theirs."""
        for window in (each for each in windows if each.active):
            for pid in (window.pid, window.parent_pid):
                is_watched = time.monotonic() < self._watched.pop(pid or 0, 0)
                self._count += is_watched and window.number not in self._known
        return self._count
