"""Telling when an app has settled."""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

# An app that wanted the processor for more than this share of the time is still at work.
_BUSY_SHARE = 0.25


class Pulse:
    """Beats on every event from the X server or the accessibility bus."""

    def __init__(self) -> None:
        self._next_beat = asyncio.Event()

    def beat(self) -> None:
        self._next_beat.set()
        self._next_beat.clear()

    async def wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._next_beat.wait()

    async def until(self, condition: Callable[[], object], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not condition():
            if (remaining := deadline - time.monotonic()) <= 0:
                return False
            await self.wait(remaining)
        return True


async def wait_for_quiet(
    pulse: Pulse, events: Callable[[], int], pids: list[int], quiet: float, limit: float
) -> bool:
    """Events alone mislead: an app that is building a dialog sends none until it is done."""
    deadline = time.monotonic() + limit
    while (start := time.monotonic()) < deadline:
        count, (demand, _) = events(), _processor_demand(pids)
        if await pulse.until(lambda: events() != count, quiet):  # noqa: B023 - awaited at once
            await asyncio.sleep(quiet / 4)  # Events come in bursts: don't wake for each.
            continue
        now, wants_it_now = _processor_demand(pids)
        if not wants_it_now and now - demand < _BUSY_SHARE * (time.monotonic() - start):
            return True
    return False


def _processor_demand(pids: Iterable[int]) -> tuple[float, bool]:
    """Seconds that these main threads have run or queued, and whether one does now."""
    nanoseconds, running = 0, False
    for pid in pids:
        with suppress(OSError):
            running |= Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2][:1] in b"RD"
            nanoseconds += sum(map(int, Path(f"/proc/{pid}/schedstat").read_bytes().split()[:2]))
    return nanoseconds / 1e9, running
