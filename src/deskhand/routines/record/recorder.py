"""Notes what a conversation does, with the trees that it did it on."""

import asyncio
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from deskhand.backend.keys import split_count
from deskhand.backend.types import Direction, Window
from deskhand.desktop.action import Action, Place
from deskhand.desktop.actions.locate import block_named
from deskhand.desktop.actions.work import Work
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.observer import Observer
from deskhand.desktop.read.look import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.routines.model import MAX_STEPS
from deskhand.routines.survey import is_as_it_was, survey
from deskhand.tree.node import ROWS, Node
from deskhand.tree.selectors import Spot, spots_in

_MOST_SIGHTINGS = 20_000
_SURVEY_SECONDS = 5
_PASSWORD_PROMPT = re.compile(r"(pass(word|phrase)|\bpin\b)[^\n]{0,80}\s*\Z", re.IGNORECASE)
# These come before any input, or after input that was taken back, such as an opened menu.
_REFUSALS = (Code.STALE_ELEMENT, Code.NOT_ACTIONABLE, Code.INVALID_ARGUMENT)


@dataclass(frozen=True)
class Aim:
    spot: Spot
    among: list[Spot]


@dataclass
class Event:
    verb: str
    windows: list[Window]
    """Those that were open just before it."""

    path: list[Window] = field(default_factory=list)
    """The window that it acted in or opened, then that one's owners."""

    text: str = ""
    aim: Aim | str | None = None
    """A text is a spreadsheet address."""

    destination: Aim | str | None = None
    amount: float = 0
    """Seconds waited, or views scrolled."""

    before: Snapshot | None = None
    after: Snapshot | None = None
    passwords: list[str] = field(default_factory=list)
    is_done: bool = True


@dataclass(frozen=True)
class Sighting:
    position: int
    """How many events came before it."""

    window: Window
    node: Node


class Recorder(Observer):
    def __init__(self, conversation: Conversation) -> None:
        self.events: list[Event] = []
        self.sightings: list[Sighting] = []
        self.obstacle = ""
        """Why this cannot become a routine."""

        self.conversation = conversation
        self.takeovers = conversation.desktop.takeover.count
        self._entered: Counter[str] = Counter()
        self._before_opening: tuple[list[Window], int] = [], 0
        self._problem = ""

    def opening(self) -> None:
        self._before_opening = self.conversation.windows(), len(self.sightings)

    def opened(self, what: Literal["open", "visit"], names: list[str]) -> None:
        windows, seen = self._before_opening
        for name in names:
            self._add(Event(what, windows, list(self.conversation.tracked), name))
        self.sightings[seen:] = [
            Sighting(len(self.events), each.window, each.node) for each in self.sightings[seen:]
        ]

    async def acting(self, work: Work, step: Action) -> None:
        verb = {"shortcut": "press", "select": "choose" if step.place else "menu"}.get(
            step.action, step.action.replace("_", "-")
        )
        text = str(step.chord or step.text) + (f"*{step.presses}" if step.presses > 1 else "")
        event = await self._event(work, verb, text, step.place)
        event.destination = await self._aim(work, step.destination)
        event.is_done = False
        self._entered = self.conversation.desktop.secrets.entered.copy()
        self._add(event)

    def acted(self, work: Work) -> None:
        if self.obstacle:
            return
        event = self.events[-1]
        event.after, event.is_done = work.snapshot if work.is_open else None, True
        event.passwords = list(self.conversation.desktop.secrets.entered - self._entered)
        if event.verb == "type" and _may_be_password(event):
            event.passwords.append(event.text.strip("\n\t"))
        if event.verb == "press" and len(split_count(event.text)[0].removeprefix("shift+")) == 1:
            nodes = (line.node for line in work.snapshot.lines)
            if any(node.role == "password" and "focused" in node.states for node in nodes):
                self._problem = "a password was entered key by key"
        self.obstacle = self._problem

    async def failed(self, work: Work, error: ToolError) -> None:
        if self.obstacle or all(event.is_done for event in self.events):
            return
        event = self.events.pop()
        if error.code not in _REFUSALS:
            with suppress(ToolError):
                await work.refresh()
            assert event.before
            if not (
                work.is_open and work.snapshot.tree and is_as_it_was(event.before, work.snapshot)
            ):
                self.obstacle = f"a step ({event.verb}) failed half-way, and left changes behind"

    async def scrolling(
        self, work: Work, element_id: str | None, direction: Direction, views: float
    ) -> None:
        event = await self._event(work, "scroll", direction.value, element_id)
        event.amount = views
        self._add(event)
        self.obstacle = self.obstacle or self._problem

    def waited(self, seconds: float, until: str | None = None, gone: str | None = None) -> None:
        texts = {"wait-for": until, "wait-until-gone": gone} if until or gone else {"pause": ""}
        windows, path = self.conversation.windows(), list(self.conversation.tracked)
        for verb, text in texts.items():
            if text is not None and seconds:
                self._add(Event(verb, windows, path, text, amount=seconds))

    def shown(self, window: Window, node: Node) -> None:
        if not self.obstacle:
            self.sightings.append(Sighting(len(self.events), window, node))
            if len(self.sightings) > 2 * _MOST_SIGHTINGS:
                del self.sightings[:_MOST_SIGHTINGS]

    def _add(self, event: Event) -> None:
        if len(self.events) == MAX_STEPS:
            self.obstacle = f"it took more than {MAX_STEPS} steps"
        if not self.obstacle:
            self.events.append(event)

    async def _event(self, work: Work, verb: str, text: str, place: Place | None) -> Event:
        self._problem = ""
        windows, aim = self.conversation.windows(), await self._aim(work, place)
        return Event(verb, windows, [work.window], text, aim, before=work.snapshot)

    async def _aim(self, work: Work, place: Place | None) -> Aim | str | None:
        if place is None or self.obstacle:
            return None
        if not isinstance(place, str):
            self._problem = "a step went to a position, which a routine could not find again"
            return None
        # Whatever is wrong with the step, the step itself will say.
        with suppress(ToolError):
            if block := block_named(work, place):
                return str(block)
            binding = self.conversation.ids.get(place)
            with_rows = bool(binding and (binding.role in ROWS or binding.item))
            spots = spots_in(work.snapshot.root, work.snapshot.lines)
            # A huge page must not hold the task up. A replay looks at all of it in any case.
            with suppress(ToolError, TimeoutError):
                async with asyncio.timeout(_SURVEY_SECONDS):
                    spots = await survey(self.conversation, work.snapshot, with_rows=with_rows)
            for spot in spots:
                if binding and (spot.node.key, spot.node.role) == (binding.key, binding.role):
                    return Aim(spot, spots)
        self._problem = f"the element @{place} could not be described"
        return None


def _may_be_password(event: Event) -> bool:
    """Where there is no password field to tell by: at a terminal's prompt, or with no tree."""
    assert event.before
    if not event.before.tree:
        return bool(event.text.strip()) and not event.text.startswith(("/", "~/"))
    terminals = (line.node for line in event.before.lines if line.node.role == "terminal")
    return any(_PASSWORD_PROMPT.search((node.value or "").rstrip()[-200:]) for node in terminals)
