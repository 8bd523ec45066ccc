"""Whose turn it is in a window.

A call holds its window until it replies, and a task or a routine until it ends. The others wait
in the order that they came. A wait that could never end is refused at once.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from deskhand.desktop.sharing.occupant import Occupant
from deskhand.errors import Code, ToolError


@dataclass(frozen=True)
class Waiting:
    """How one call waits."""

    seconds: float = 30
    tell: Callable[[str], None] = lambda _: None


@dataclass(frozen=True)
class Waited:
    seconds: float
    run: str
    """The last task or routine that it waited for, if it was for more than calls."""


@dataclass(frozen=True, eq=False)
class _Ticket:
    occupant: Occupant
    thing: Hashable


class Holds:
    def __init__(self) -> None:
        self._in_call: dict[Hashable, Occupant] = {}
        self._by_run: dict[Hashable, Occupant] = {}
        self._queue: list[_Ticket] = []
        self._changed = asyncio.Event()

    def run_in(self, thing: Hashable) -> Occupant | None:
        return self._by_run.get(thing)

    @asynccontextmanager
    async def turn(
        self, occupant: Occupant, thing: Hashable, name: str, waiting: Waiting
    ) -> AsyncIterator[Waited | None]:
        """Gives None if nobody was ahead. Raises BUSY."""
        waited = await self._wait(_Ticket(occupant, thing), name, waiting)
        self._in_call[thing] = occupant
        if occupant.run:
            self._by_run[thing] = occupant
        try:
            yield waited
        finally:
            del self._in_call[thing]
            self._wake()

    def end_run(self, occupant: Occupant) -> None:
        occupant.run = ""
        self._by_run = {thing: each for thing, each in self._by_run.items() if each is not occupant}
        self._wake()

    async def _wait(self, ticket: _Ticket, name: str, waiting: Waiting) -> Waited | None:
        whom, told, start = "", "", time.monotonic()
        self._queue.append(ticket)
        try:
            async with asyncio.timeout(waiting.seconds):
                while ahead := self._ahead_of(ticket):
                    whom = ahead.run or "another call"
                    if self._waits_for(ticket.thing, ticket.occupant, set()):
                        raise _busy(
                            f"{name} is held by {whom}, which is itself waiting for a window "
                            "that you hold",
                            "Finish, so that it can go on, then try again.",
                        )
                    if ahead.run and whom != told:
                        waiting.tell(f"Waiting for {whom}, which is using {name}")
                        told = whom
                    await self._changed.wait()
        except TimeoutError:
            cause = f"{name} is still held by {whom} after {waiting.seconds:g} s"
            raise _busy(cause, "Try again later, or work in another window.") from None
        finally:
            self._queue.remove(ticket)
            self._wake()
        return Waited(time.monotonic() - start, told) if whom else None

    def _ahead_of(self, ticket: _Ticket) -> Occupant | None:
        holder = self._by_run.get(ticket.thing)
        if holder and holder is not ticket.occupant:
            return holder
        earlier = (
            each.occupant
            for each in self._queue[: self._queue.index(ticket)]
            # The holder's own calls go ahead of those that wait for it.
            if each.thing == ticket.thing and holder in (None, each.occupant)
        )
        return self._in_call.get(ticket.thing) or next(earlier, None)

    def _waits_for(self, thing: Hashable, occupant: Occupant, seen: set[Occupant]) -> bool:
        """Whether the run that holds this cannot end before `occupant`'s does."""
        holder = self._by_run.get(thing)
        if not holder or holder is occupant or holder in seen:
            return holder is occupant and bool(seen)
        wanted = (each.thing for each in self._queue if each.occupant is holder)
        return any(self._waits_for(each, occupant, seen | {holder}) for each in wanted)

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()


def _busy(cause: str, advice: str) -> ToolError:
    return ToolError(Code.BUSY, f"{cause[0].upper()}{cause[1:]}, so nothing was sent.", advice)
