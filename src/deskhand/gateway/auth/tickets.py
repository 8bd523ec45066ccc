"""Credentials that may appear in a URL, because they work once and not for long."""

import secrets
import time
from typing import Generic, TypeVar

T = TypeVar("T")


class Tickets(Generic[T]):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._issued: dict[str, tuple[float, T]] = {}

    def issue(self, grant: T) -> str:
        now, ticket = time.monotonic(), secrets.token_urlsafe(24)
        while self._issued and self._issued[oldest := next(iter(self._issued))][0] < now:
            del self._issued[oldest]
        self._issued[ticket] = now + self.seconds, grant
        return ticket

    def redeem(self, ticket: str) -> T | None:
        expiry, grant = self._issued.pop(ticket, (0, None))
        return grant if time.monotonic() < expiry else None
