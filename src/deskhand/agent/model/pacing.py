"""Lets the chunks of models' answers through one at a time.

A provider's SDK is slow to parse each. When those of many turns arrive together, all else on the
event loop would wait for the whole batch.
"""

import asyncio
from collections.abc import AsyncIterator
from functools import lru_cache

import httpx2


async def pass_through(response: httpx2.Response) -> None:
    """A response hook."""
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _OneAtATime(response.stream)


class _OneAtATime(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            async with _lock(asyncio.get_running_loop()):
                await asyncio.sleep(0)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


@lru_cache(maxsize=1)
def _lock(_: asyncio.AbstractEventLoop) -> asyncio.Lock:
    return asyncio.Lock()
