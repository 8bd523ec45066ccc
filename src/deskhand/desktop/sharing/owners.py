"""Who brought each window up, and who has given it input."""

import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from weakref import WeakSet

from deskhand.backend.types import App, Window
from deskhand.desktop.sharing.occupant import Occupant

# A window that comes later than this after an input is nobody's.
_CAUSED_SECONDS = 10


class Owners:
    def __init__(self) -> None:
        self.inputs: Counter[int] = Counter()
        """How many calls have given each window input."""

        self._openers: dict[int, Occupant | None] = {}
        self.users: defaultdict[int, WeakSet[Occupant]] = defaultdict(WeakSet)
        """Whose target each window has been."""

        self._causes: dict[Hashable, tuple[Occupant, float]] = {}
        """By window number or app: who acted there last, and until when."""

    def note(self, windows: list[Window]) -> None:
        """No system says what caused a window, so a new one goes to whoever just worked its app."""
        self._openers = {
            each.number: self._openers[each.number]
            if each.number in self._openers
            else self._cause(each.owner) or self._cause(each.app.bundle_id)
            for each in windows
        }
        for number in self.users.keys() - self._openers.keys():
            del self.users[number]
        for number in self.inputs.keys() - self._openers.keys():
            del self.inputs[number]
            self._causes.pop(number, None)

    def opener(self, window: Window) -> Occupant | None:
        return self._openers.get(window.number)

    def is_unclaimed(self, window: Window) -> bool:
        opener = self.opener(window)
        return not opener or opener.has_left

    def claim(self, window: Window, occupant: Occupant) -> None:
        self._openers[window.number] = occupant

    @contextmanager
    def causing(self, occupant: Occupant, app: App, window: Window | None = None) -> Iterator[None]:
        """The windows that come up meanwhile, or soon after, are this occupant's."""
        keys = [app.bundle_id, window.number] if window else [app.bundle_id]
        self._causes |= dict.fromkeys(keys, (occupant, float("inf")))
        try:
            yield
        finally:
            for key in keys:
                if key in self._causes and self._causes[key][0] is occupant:
                    self._causes[key] = occupant, time.monotonic() + _CAUSED_SECONDS

    def _cause(self, key: Hashable) -> Occupant | None:
        occupant, until = self._causes.get(key, (None, 0))
        return occupant if time.monotonic() < until else None
