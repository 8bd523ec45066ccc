"""The desktop's one keyboard and pointer, which calls take in the order that they came."""

import asyncio


class InputLock:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._waiters = 0

    @property
    def is_wanted(self) -> bool:
        return bool(self._waiters)

    async def __aenter__(self) -> None:
        self._waiters += 1
        try:
            await self._lock.acquire()
        finally:
            self._waiters -= 1

    async def __aexit__(self, *_: object) -> None:
        self._lock.release()
