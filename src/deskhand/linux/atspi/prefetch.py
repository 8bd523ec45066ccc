"""Asks a read's questions before the walk comes to them.

A window mostly gets the same questions as last time. Sent all at once, they keep its app busy while
we walk, instead of each level waiting for the one above. Only questions are remembered, never
answers, so a read is as fresh as without this.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from deskhand.linux.atspi_protocol import calls
from deskhand.linux.dbus import BusConnection, Requests

Answers = asyncio.Future[list[Any]]
Questions = list[tuple[BusConnection, str | None, Requests]]
_Ask = Callable[[BusConnection, str | None, Requests], Answers]

# The object may have gone since. Apps expect these of a dead one, and others can crash Firefox.
_HARMLESS = frozenset(
    (calls.EXTENTS, calls.WINDOW_EXTENTS, calls.STATE, calls.ROLE, calls.NAME)
) | {calls.CHILD_COUNT, calls.CHILDREN, calls.ALL_ITEMS}

_asking: ContextVar[_Ask] = ContextVar("asking", default=BusConnection.ask_all)


def ask(connection: BusConnection, destination: str | None, requests: Requests) -> Answers:
    return _asking.get()(connection, destination, requests)


@contextmanager
def asking_ahead(questions: Questions) -> Iterator[None]:
    """Afterwards, `questions` holds the harmless ones of those that were really asked."""
    early = {each: BusConnection.ask_all(*each) for each in dict.fromkeys(questions)}
    asked: Questions = []

    def ask_or_collect(connection: BusConnection, to: str | None, requests: Requests) -> Answers:
        if all(call in _HARMLESS for _, call in requests):
            asked.append((connection, to, requests))
        return early.pop((connection, to, requests), None) or connection.ask_all(to, requests)

    token = _asking.set(ask_or_collect)
    try:
        yield
        questions[:] = asked
    finally:
        _asking.reset(token)
        for unwanted in early.values():
            unwanted.cancel()


@contextmanager
def suspended() -> Iterator[None]:
    """For questions to objects that will be gone by the next read."""
    token = _asking.set(BusConnection.ask_all)
    try:
        yield
    finally:
        _asking.reset(token)
