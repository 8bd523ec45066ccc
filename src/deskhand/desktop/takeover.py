"""While a person has taken over, no agent acts or observes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from deskhand.errors import TakenOver, ToolError, Unavailable

_ADVICE = "Wait until they hand it back, then read the window again."


class Takeover:
    def __init__(self) -> None:
        self.count = 0
        self.handed_back = asyncio.Event()
        self.handed_back.set()
        self._working = _Calls()
        self._persons: _Calls | None = None

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        """Begins and ends once every call in flight has ended, and so let go of its keys."""
        if not self.handed_back.is_set():
            raise Unavailable("Somebody else has control of this desktop.")
        self.count += 1
        self.handed_back.clear()
        persons = _Calls()
        try:
            await self._working.end()
            self._persons = persons
            yield
        finally:
            self._persons = None
            try:
                await persons.end()
            finally:
                self.handed_back.set()

    def in_control(self) -> AbstractAsyncContextManager[None]:
        """Around all that is done for the person. Raises Unavailable."""
        if not self._persons:
            raise Unavailable("Nobody has control of this desktop.")
        return self._persons.track(Unavailable("Control was handed back, so this was stopped."))

    def giving_way(self) -> AbstractAsyncContextManager[None]:
        """Around all that an agent asks for. Raises TakenOver."""
        if not self.handed_back.is_set():
            raise TakenOver("A person took over, so nothing ran.", _ADVICE)
        return self._working.track(
            TakenOver("A person took over, so the call may have run in part.", _ADVICE)
        )


class _Calls:
    """Those in flight for one side."""

    def __init__(self) -> None:
        self._running: dict[asyncio.Timeout, asyncio.Event] = {}

    @asynccontextmanager
    async def track(self, if_ended: ToolError) -> AsyncIterator[None]:
        scope = asyncio.timeout(None)
        try:
            async with scope:
                self._running[scope] = asyncio.Event()
                yield
        except TimeoutError:
            if not scope.expired():
                raise
            raise if_ended from None
        finally:
            self._running.pop(scope).set()

    async def end(self) -> None:
        for scope in self._running:
            if not scope.expired():
                scope.reschedule(0)
        for ended in list(self._running.values()):
            await ended.wait()
