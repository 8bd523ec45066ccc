"""A tab's requests whose answers are likely to change its page."""

import math
import time

from deskhand.linux.devtools.pipe import Message

_AWAITED = ("Document", "Script", "Stylesheet", "XHR", "Fetch")
# One that takes longer may be a poll, which is answered only when there is news.
_LONGEST_WAIT = 2
# An answer that the page never reads, or a stream, does not finish.
_BODY_SECONDS = 0.1
_HANDLING_SECONDS = 0.012
_MOST_KEPT = 500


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
            if len(self._open) > _MOST_KEPT:
                del self._open[next(iter(self._open))]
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
