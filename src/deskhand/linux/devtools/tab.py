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
from deskhand.linux.devtools.requests import Requests, Writes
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
_RETRY_SECONDS = 0.1
# After its own markup has come, a page is not held up for longer by a picture or a frame.
_STRAGGLER_SECONDS = 4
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
        self.browser_asks = False
        """At the last read. Its dialog stays when the page takes the keyboard back."""

        self.address = "about:blank"
        self.events = 0
        self.has_dialog = False
        self.touched_at = time.monotonic()
        self.debounced_at = 0.0
        """When the timers that edits have started are over."""

        self.chooser: Message | None = None
        self.alerts: deque[Alert] = deque(maxlen=_ALERTS_KEPT)
        self.writes = Writes()
        self._beat = beat
        self._pulse = Pulse()
        self._is_loading = self._is_navigating = True
        self._is_new = True
        """Its first page began to load before we listened, if it has one."""

        self._alerts_of = ""
        self._has_crashed = False
        self._parsed_at = math.inf
        self._requests = Requests()
        self._unanswered: asyncio.Future[Any] | None = None

    def note(self, method: str, session: str, event: Message) -> None:
        domain, _, name = method.partition(".")
        is_top = event.get("frameId") == self.target
        match name:
            case _ if domain == "Network":
                self._requests.note(name, event)
                self.writes.note(name, event, self.touched_at)
            case "frameStartedLoading" if is_top:
                self._is_loading, self._is_new, self._parsed_at = True, False, math.inf
            case "frameStartedNavigating" if is_top:
                self._is_navigating = "samedocument" not in event["navigationType"].lower()
            case "frameStoppedLoading" if is_top:
                self._is_loading = self._is_navigating = self._is_new = False
            case "frameNavigated" if event["frame"]["id"] == self.target:
                self._is_navigating, self._is_new, self._unanswered = False, False, None
                self._is_loading |= event["type"] == "Navigation"
                self._parsed_at = math.inf
                self.address = event["frame"].get("unreachableUrl") or event["frame"]["url"]
                self._requests.clear()
                self.debounced_at = 0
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
        self.note_news(facts)
        self.facts, self.facts_at = facts, time.monotonic()
        if self._is_new:
            self._is_new = self._is_navigating = False
            self._is_loading = facts["readiness"] != "complete"
        if facts["readiness"] != "loading":
            self._parsed_at = min(self._parsed_at, self.facts_at)
        if self._alerts_of != facts["token"]:
            self._alerts_of = facts["token"]
            self._alert_task = asyncio.ensure_future(self._collect_alerts(facts["token"]))
        # An error page has an address of the browser's own.
        if not facts["address"].startswith("chrome-error:"):
            self.address = facts["address"]

    def note_news(self, facts: Message) -> None:
        """Of the page or of any frame in it."""
        if left := facts["debounceLeft"]:
            self.debounced_at = max(self.debounced_at, time.monotonic() + left / 1000)
        for age, number, text in facts["alerts"]:
            moment = time.monotonic() - age / 1000
            self.alerts.append(Alert((facts["token"], number), text, moment, facts["title"]))

    def take_chooser(self) -> Message | None:
        chooser, self.chooser = self.chooser, None
        return chooser

    @property
    def is_loading(self) -> bool:
        is_overdue = time.monotonic() > self._parsed_at + _STRAGGLER_SECONDS
        return self._is_navigating or (self._is_loading and not is_overdue)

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
                await self.until(lambda: self.events != events, _RETRY_SECONDS)  # noqa: B023
                continue
            except Silent:
                return self.has_dialog or self._is_navigating
            if seconds := self._requests.worth_waiting():
                await self.until(
                    lambda: not self._requests.worth_waiting() or self._is_held, seconds
                )
            elif not (self.is_loading or self._requests.has_fresh_answer):
                return is_quiet and not self._requests.has_unanswered(self.touched_at)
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
        if self.is_loading:
            return Silent("it is still loading: wait, or stop it with escape")
        return Silent("it does not respond: wait, or close it with ctrl+w", is_hung=True)

    async def _collect_alerts(self, token: str) -> None:
        with suppress(Refused, Gone, InternalError):
            while facts := await self.frame.ask("alerted", token=token):
                self.note_news(facts)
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
