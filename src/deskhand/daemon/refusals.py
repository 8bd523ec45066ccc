"""Telling a reply's reader which closed addresses a page or a command has tried."""

from collections import deque
from collections.abc import Awaitable, Callable

from deskhand.ipc.reach import ClosedAddress

_MOST_KEPT = 8


class Refusals:
    def __init__(self, ask: Callable[[], Awaitable[list[ClosedAddress]]] | None = None) -> None:
        self._ask = ask
        self._asked = 0
        self._latest: deque[tuple[int, ClosedAddress]] = deque(maxlen=_MOST_KEPT)

    def since_now(self, is_wanted: bool) -> Callable[[], Awaitable[list[str]]]:
        """Calls that overlap are each told, since none knows whose program it was."""
        start = self._asked

        async def notes() -> list[str]:
            if not (is_wanted and self._ask):
                return []
            refused = await self._ask()
            self._asked += 1
            self._latest.extend((self._asked, each) for each in refused)
            since = dict.fromkeys(each for asked, each in self._latest if asked > start)
            return [each.refusal.sentences for each in since]

        return notes
