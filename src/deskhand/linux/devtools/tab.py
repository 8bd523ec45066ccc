"""One tab: whether it answers, what it is loading, and when it has settled."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from deskhand.backend.types import Alert
from deskhand.errors import InternalError
from deskhand.linux.dbus import HUNG_SECONDS, Gone
from deskhand.linux.devtools.frame import PageFrame
from deskhand.linux.devtools.pipe import Message, Pipe, Refused
from deskhand.linux.settle import Pulse

T = TypeVar("T")

EVENTS = (
    "Inspector.targetCrashed",
    "Inspector.targetReloadedAfterCrash",
    "Network.loadingFailed",
    "Network.loadingFinished",
    "Network.requestWillBeSent",
    "Network.responseReceived",
    "Page.fileChooserOpened",
    "Page.frameNavigated",
    "Page.frameStartedLoading",
    "Page.frameStartedNavigating",
    "Page.frameStoppedLoading",
    "Page.javascriptDialogClosed",
    "Page.javascriptDialogOpening",
)

_SETTLE_SECONDS = 2
# From a request for another page until its first bytes, the browser holds back all questions.
_NAVIGATION_SECONDS = 0.4
_FRAME_SECONDS = 0.5
_AWAITED = ("Document", "Script", "Stylesheet", "XHR", "Fetch")
# An answer that the page never reads, or a stream, does not finish.
_BODY_SECONDS = 0.1
_HANDLING_SECONDS = 0.012
_MOST_REQUESTS = 500
_ALERTS_KEPT = 20


class Silent(Exception):
    """The page does not answer. The message says why."""

    def __init__(self, why: str, is_hung: bool = False) -> None:
        super().__init__(why)
        self.is_hung = is_hung


class Tab:
    def __init__(
        self, pipe: Pipe, sessions: Mapping[str, str], target: str, beat: Callable[[], None]
    ) -> None:
        self.pipe = pipe
        self.target = target
        self.frame = PageFrame(pipe, sessions, target, None)
        self.frames_in_view: list[PageFrame] = []
        self.facts: Message = {}
        """As of the last answer. See `facts` in `main.js`."""

        self.facts_at = 0.0
        self.window_id = 0
        self.window_title = "", 0.0
        """As the window system gives it, and since when."""

        self.shows_browser_until = 0.0
        self.address = "about:blank"
        self.events = 0
        self.is_loading = True
        self.has_dialog = False
        self.touched_at = time.monotonic()
        self.chooser: Message | None = None
        self.alerts: deque[Alert] = deque(maxlen=_ALERTS_KEPT)
        self._beat = beat
        self._pulse = Pulse()
        self._is_navigating = True
        self._is_new = True
        """Its first page began to load before we listened, if it has one."""

        self._alerts_of = ""
        self._answered_at = 0.0
        self._has_crashed = False
        self._requests: dict[str, tuple[float, float]] = {}
        """When each began, and until when it is worth waiting for."""

        self._unanswered: asyncio.Future[Any] | None = None

    def note(self, method: str, session: str, event: Message) -> None:
        now, is_top = time.monotonic(), event.get("frameId") == self.target
        match method.partition(".")[2]:
            # One with no loader is a worker's, whose end only the worker hears of.
            case "requestWillBeSent" if event.get("type") in _AWAITED and event["loaderId"]:
                self._requests[event["requestId"]] = now, math.inf
                if len(self._requests) > _MOST_REQUESTS:
                    del self._requests[next(iter(self._requests))]
            case "responseReceived" if event["requestId"] in self._requests:
                if event["type"] in ("XHR", "Fetch"):
                    self._requests[event["requestId"]] = now, now + _BODY_SECONDS
            case "loadingFinished" | "loadingFailed":
                if self._requests.pop(event["requestId"], None):
                    self._answered_at = now
            case "frameStartedLoading" if is_top:
                self.is_loading, self._is_new = True, False
            case "frameStartedNavigating" if is_top:
                self._is_navigating = "ameDocument" not in event["navigationType"]
            case "frameStoppedLoading" if is_top:
                self.is_loading = self._is_navigating = self._is_new = False
            case "frameNavigated" if event["frame"]["id"] == self.target:
                self._is_navigating, self._is_new, self._unanswered = False, False, None
                self.is_loading |= event["type"] == "Navigation"
                self.address = event["frame"].get("unreachableUrl") or event["frame"]["url"]
                self._requests.clear()
                self.frame.forget_document()
                self.frames_in_view = []
            case "javascriptDialogOpening" | "javascriptDialogClosed":
                self.has_dialog, self._unanswered = method.endswith("Opening"), None
            case "targetCrashed" | "targetReloadedAfterCrash" if session == self.frame.session:
                self._has_crashed = method.endswith("Crashed")
            case "fileChooserOpened":
                self.chooser = event
        self.note_change()

    def note_change(self) -> None:
        self.events += 1
        self._pulse.beat()
        self._beat()

    def note_facts(self, facts: Message) -> None:
        self.note_alerts(facts)
        self.facts, self.facts_at = facts, time.monotonic()
        if self._is_new:
            self._is_new = self._is_navigating = False
            self.is_loading = not facts["hasLoaded"]
        if self._alerts_of != facts["token"]:
            self._alerts_of = facts["token"]
            self._alert_task = asyncio.ensure_future(self._collect_alerts(facts["token"]))
        # An error page has an address of the browser's own.
        if not facts["address"].startswith("chrome-error:"):
            self.address = facts["address"]

    def note_alerts(self, facts: Message) -> None:
        for age, number, text in facts["alerts"]:
            moment = time.monotonic() - age / 1000
            self.alerts.append(Alert((facts["token"], number), text, moment, facts["title"]))

    def take_chooser(self) -> Message | None:
        chooser, self.chooser = self.chooser, None
        return chooser

    @property
    def may_answer(self) -> bool:
        return not (self._is_held or self._is_navigating or self._is_hung)

    @property
    def shows_pdf(self) -> bool:
        """Its text is in no DOM."""
        return self.facts.get("kind") == "application/pdf"

    @property
    def has_keyboard(self) -> bool:
        return self.may_answer and bool(self.facts.get("hasFocus"))

    @property
    def is_held_as_it_was(self) -> bool:
        return bool(self.facts) and (self.has_dialog or self._is_navigating)

    async def until(self, condition: Callable[[], object], seconds: float) -> bool:
        return await self._pulse.until(condition, seconds)

    async def answer(self, question: Awaitable[T], seconds: float = HUNG_SECONDS) -> T:
        """Raises Silent as soon as it is plain that no answer is coming."""
        task = asyncio.ensure_future(question)
        task.add_done_callback(self._on_answer)
        is_hung = self._is_hung
        try:
            await self.until(
                lambda: task.done() or self._is_held or self._is_navigating,
                0 if is_hung else seconds,
            )
            if self._is_navigating and not (task.done() or is_hung):
                await self.until(
                    lambda: task.done() or not self._is_navigating, _NAVIGATION_SECONDS
                )
                if not (task.done() or self._is_navigating):
                    await self.until(lambda: task.done() or self._is_held, seconds)
        except asyncio.CancelledError:
            task.cancel()
            raise
        if task.done():
            return task.result()
        if is_hung or self._is_held:
            task.cancel()
        else:
            self._unanswered = task
        raise self.silence()

    async def refresh_facts(self) -> bool:
        """False if it does not answer."""
        with suppress(Silent, Refused):
            self.note_facts(await self.answer(self.frame.ask("facts")))
            return True
        return False

    async def settle(self) -> bool:
        """Until its requests have been answered, and a frame has been drawn with no change."""
        deadline = time.monotonic() + _SETTLE_SECONDS
        while (remaining := deadline - time.monotonic()) > 0:
            events = self.events
            await self.until(lambda: not self.is_loading or not self.may_answer, remaining)
            try:
                is_quiet = await self.answer(
                    self._goes_quiet(deadline - time.monotonic()), remaining + HUNG_SECONDS
                )
            except Refused:
                await self.until(lambda: self.events != events, _BODY_SECONDS)  # noqa: B023
                continue
            except Silent:
                return self.has_dialog or self._is_navigating
            if not (due := self._requests_due()):
                is_fresh = time.monotonic() < self._answered_at + _HANDLING_SECONDS
                if (self.is_loading or is_fresh) and time.monotonic() < deadline:
                    continue
                return is_quiet and not self._awaits_answer()
            await self.until(self._has_all_answers, min(due - time.monotonic(), _BODY_SECONDS))
        return False

    async def watch(self, seconds: float) -> None:
        """Counts an event once the page differs from its last read."""
        frames = (self.frame, *self.frames_in_view)

        async def watch(frame: PageFrame) -> None:
            with suppress(Refused):
                if await frame.ask("changed", seconds * 1000):
                    self.note_change()

        await asyncio.gather(*map(watch, frames), return_exceptions=True)

    @property
    def _is_held(self) -> bool:
        return self.has_dialog or self._has_crashed

    @property
    def _is_hung(self) -> bool:
        return self._unanswered is not None and not self._unanswered.done()

    def silence(self) -> Silent:
        if self.has_dialog:
            return Silent("a dialog holds it until it is answered")
        if self._has_crashed:
            return Silent("it has crashed: reload it with f5, or close it with ctrl+w")
        if self._is_navigating or self.is_loading:
            return Silent("it is still loading: wait, or stop it with escape")
        return Silent("it does not respond: wait, or close it with ctrl+w", is_hung=True)

    async def _collect_alerts(self, token: str) -> None:
        with suppress(Refused, Gone, InternalError):
            while facts := await self.frame.ask("alerted", token=token):
                self.note_alerts(facts)
        if self._alerts_of == token:
            self._alerts_of = ""

    def _on_answer(self, task: asyncio.Future[Any]) -> None:
        _ = task.cancelled() or task.exception()
        self._pulse.beat()

    async def _goes_quiet(self, seconds: float) -> bool:
        age = (time.monotonic() - self.touched_at) * 1000

        async def settle_frame(frame: PageFrame) -> None:
            with suppress(Refused, TimeoutError):
                await asyncio.wait_for(frame.ask("settle", age, 200), _FRAME_SECONDS)

        is_quiet, *_ = await asyncio.gather(
            self.frame.ask("settle", age, seconds * 1000),
            *map(settle_frame, self.frames_in_view),
        )
        return bool(is_quiet)

    def _requests_due(self) -> float:
        """Until when any is worth waiting for. 0 if none is."""
        ends = (min(end, start + _SETTLE_SECONDS) for start, end in self._requests.values())
        return max((end for end in ends if end > time.monotonic()), default=0)

    def _has_all_answers(self) -> bool:
        return not self._requests_due() or self._is_held

    def _awaits_answer(self) -> bool:
        requests = self._requests.values()
        return any(start >= self.touched_at and end == math.inf for start, end in requests)
