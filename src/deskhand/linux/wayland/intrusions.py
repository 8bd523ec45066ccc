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
        self._known = {each.number for each in windows}
        self._watched[pid] = time.monotonic() + _WATCH_SECONDS

    @property
    def is_watching(self) -> bool:
        return any(time.monotonic() < until for until in self._watched.values())

    def count(self, windows: list[Window]) -> int:
        """Even if the person seemed to be in that app: Qt claims a focus that has long gone."""
        for window in (each for each in windows if each.active and each.number not in self._known):
            for pid in (window.pid, window.parent_pid):
                self._count += time.monotonic() < self._watched.pop(pid or 0, 0)
        return self._count
