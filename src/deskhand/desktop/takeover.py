"""While a person has taken over, no agent acts or observes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from deskhand.errors import TakenOver, Unavailable

_ADVICE = "Wait until they hand it back, then read the window again."


class Takeover:
    def __init__(self) -> None:
        self.count = 0
        self.handed_back = asyncio.Event()
        self.handed_back.set()
        self._working: dict[asyncio.Timeout, asyncio.Event] = {}

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        """Begins once every call in flight has ended, and so let go of its keys."""
        if not self.handed_back.is_set():
            raise Unavailable("Somebody else has control of this desktop.")
        self.count += 1
        self.handed_back.clear()
        try:
            for scope in self._working:
                if not scope.expired():
                    scope.reschedule(0)
            for ended in list(self._working.values()):
                await ended.wait()
            yield
        finally:
            self.handed_back.set()

    @asynccontextmanager
    async def giving_way(self) -> AsyncIterator[None]:
        """Around all that an agent asks for. Raises TakenOver."""
        if not self.handed_back.is_set():
            raise TakenOver("A person took over, so nothing ran.", _ADVICE)
        scope = asyncio.timeout(None)
        try:
            async with scope:
                self._working[scope] = asyncio.Event()
                yield
        except TimeoutError:
            if not scope.expired():
                raise
            raise TakenOver(
                "A person took over, so the call may have run in part.", _ADVICE
            ) from None
        finally:
            self._working.pop(scope).set()
