"""A tab's requests that are likely to change its page, or something on a server."""

import math
import time
from typing import Any

from deskhand.backend.types import SentRequest
from deskhand.linux.devtools.pipe import Message

_AWAITED = ("Document", "Script", "Stylesheet", "XHR", "Fetch")
# One that takes longer may be a poll, which is answered only when there is news.
_LONGEST_WAIT = 2
# An answer that the page never reads, or a stream, does not finish.
_BODY_SECONDS = 0.1
_HANDLING_SECONDS = 0.012
_MOST_KEPT = 500
_WRITING = ("POST", "PUT", "PATCH", "DELETE")
_POLL_LAG_SECONDS = 0.25


class Requests:
    def __init__(self) -> None:
        self._open: dict[str, tuple[float, float]] = {}
        """When each began, and until when it is worth waiting for."""

        self._answered_at = 0.0

    def note(self, name: str, event: Message) -> None:
        now, number = time.monotonic(), event["requestId"]
        # One with no loader is a worker's, whose end only the worker hears of.
        if name == "requestWillBeSent" and event.get("type") in _AWAITED and event["loaderId"]:
            self._open[number] = now, math.inf
            _trim(self._open)
        elif name == "responseReceived" and number in self._open:
            if event["type"] in ("XHR", "Fetch"):
                self._open[number] = now, now + _BODY_SECONDS
        elif name in ("loadingFinished", "loadingFailed") and number in self._open:
            del self._open[number]
            self._answered_at = now

    def clear(self) -> None:
        self._open.clear()

    def worth_waiting(self) -> float:
        """Seconds until it is time to look again. 0 if none is due."""
        ends = (min(end, start + _LONGEST_WAIT) for start, end in self._open.values())
        return min(max(max(ends, default=0) - time.monotonic(), 0), _BODY_SECONDS)

    @property
    def has_fresh_answer(self) -> bool:
        """The page may not have drawn it yet."""
        return time.monotonic() < self._answered_at + _HANDLING_SECONDS

    def has_unanswered(self, since: float) -> bool:
        return any(start >= since and end == math.inf for start, end in self._open.values())


class Writes:
    def __init__(self) -> None:
        self._sent: dict[str, SentRequest] = {}
        self._rhythms: dict[tuple[str, str], tuple[float, float]] = {}
        """When each was last sent, and after how long it last came again with no input between."""

    def note(self, name: str, event: Message, touched_at: float) -> None:
        if sent := self._sent.get(event["requestId"]):
            sent.status = event.get("response", {}).get("status", sent.status)
            sent.has_failed |= name == "loadingFailed"
        elif name == "requestWillBeSent" and event.get("type") in _AWAITED:
            method, address = event["request"]["method"], event["request"]["url"].partition("?")[0]
            if method in _WRITING and not self._is_poll((method, address), touched_at):
                self._sent[event["requestId"]] = SentRequest(method, time.monotonic())
                _trim(self._sent)

    def since(self, moment: float) -> list[SentRequest]:
        return [each for each in self._sent.values() if each.time >= moment]

    def _is_poll(self, kind: tuple[str, str], touched_at: float) -> bool:
        """It has come again by itself before, and keeps to that pace."""
        now = time.monotonic()
        last, period = self._rhythms.pop(kind, (-math.inf, 0))
        self._rhythms[kind] = now, now - last if last > touched_at else period
        _trim(self._rhythms)
        return period > 0 and now - last < 2 * period + _POLL_LAG_SECONDS


def _trim(kept: dict[Any, Any]) -> None:
    if len(kept) > _MOST_KEPT:
        del kept[next(iter(kept))]
