"""Notes what a conversation does, with the trees that it did it on."""

import asyncio
import os
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from deskhand.backend.keys import split_count
from deskhand.backend.types import Direction, Window
from deskhand.config.secrets import REFERENCE
from deskhand.desktop.action import Action, Place
from deskhand.desktop.context import Context
from deskhand.desktop.observer import Opening
from deskhand.desktop.policy.masking import PASSWORD_WORDS
from deskhand.desktop.read.look import POLL_SECONDS, look
from deskhand.desktop.sheets import block_named
from deskhand.desktop.snapshot import Snapshot
from deskhand.desktop.steps.model import Check, ToolStep
from deskhand.desktop.steps.observer import StepObserver
from deskhand.desktop.steps.survey import is_as_it_was, survey, with_whole_text
from deskhand.errors import Code, ToolError
from deskhand.routines.model import MAX_STEPS
from deskhand.routines.premises import path_of
from deskhand.tree.node import ROWS, Node
from deskhand.tree.selectors import Description, Spot, spots_in

_MOST_SIGHTINGS = 20_000
_SURVEY_SECONDS = 5
_FILE_STEPS = 20
_ASKER_SECONDS = 3
_PASSWORD_PROMPT = re.compile(rf"({PASSWORD_WORDS}|\bpin\b)[^\n]{{0,80}}\s*\Z", re.IGNORECASE)
# These come before any input, or after input that was taken back, such as an opened menu.
_REFUSALS = (Code.STALE_ELEMENT, Code.NOT_ACTIONABLE, Code.INVALID_ARGUMENT)


@dataclass(frozen=True)
class Aim:
    spot: Spot
    among: list[Spot]


class NamedFile(NamedTuple):
    name: str
    path: Path
    was_there: bool
    """Before the recording could have made it."""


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
    around: str = ""
    opener: str = ""
    modifiers: str = ""
    amount: float = 0
    """Seconds waited, or views scrolled."""

    before: Snapshot | None = None
    after: Snapshot | None = None
    passwords: list[str] = field(default_factory=list)
    is_done: bool = True
    file: NamedFile | None = None
    """What its text or its element's name would be as a file's name."""

    optional: bool = False
    sought: Description | None = None
    """Of an optional step that was skipped: its element, in the model's words."""

    expected: tuple[Check, ...] = ()
    """The step's own checks, which held among `seen`."""

    seen: list[Spot] = field(default_factory=list)


@dataclass(frozen=True)
class Sighting:
    position: int
    """How many events came before it."""

    window: Window
    node: Node


@dataclass
class Recording:
    takeovers: int
    """How many there had been when it began."""

    windows: set[str]
    files: set[str]
    """The windows' stable IDs and the names in the workspace, that there were then."""

    made: dict[Path, str] = field(default_factory=dict)
    """The new files that steps have named, with those names."""

    events: list[Event] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    obstacle: str = ""
    """Why this cannot become a routine."""


class Recorder(StepObserver):
    """Adds what one call does to a recording."""

    def __init__(self, recording: Recording, context: Context) -> None:
        self._recording = recording
        self._context = context
        self._passwords = context.desktop.passwords.entered_by(context.conversation.occupant)
        self._entered: Counter[str] = Counter()
        self._before_opening: tuple[list[Window], int] = [], 0
        self._problem = ""

    def opening(self) -> None:
        self._before_opening = self._context.windows(), len(self._recording.sightings)

    def opened(self, what: Opening, names: list[str], opener: str = "") -> None:
        windows, seen = self._before_opening
        for name in names:
            self._add(
                Event(what, windows, list(self._context.conversation.tracked), name, opener=opener)
            )
        self._recording.sightings[seen:] = [
            Sighting(len(self._recording.events), each.window, each.node)
            for each in self._recording.sightings[seen:]
        ]

    async def acting(self, before: Snapshot, step: Action) -> None:
        event = await self._event(before, *_verb_and_text(step), step.place)
        event.destination = await self._aim(before, step.destination)
        event.around, event.is_done = step.within, False
        event.modifiers = "+".join(step.modifiers)
        self._entered = self._passwords.copy()
        self._add(event)
        self._note_file(event)

    def acted(self, after: Snapshot | None) -> None:
        if self._recording.obstacle:
            return
        event = self._recording.events[-1]
        assert event.before
        event.after, event.is_done = after, True
        event.passwords = list(self._passwords - self._entered)
        if REFERENCE.fullmatch(event.text):
            event.passwords = []
        if event.verb == "type" and _may_be_password(event):
            event.passwords.append(event.text.strip("\n\t"))
        if event.verb == "press" and len(split_count(event.text)[0].removeprefix("shift+")) == 1:
            nodes = (line.node for line in (after or event.before).lines)
            if any(node.role == "password" and "focused" in node.states for node in nodes):
                self._problem = "a password was entered key by key"
        self._recording.obstacle = self._problem

    async def checked(self, step: ToolStep, window: Window | None) -> None:
        if self._recording.obstacle:
            return
        event = self._recording.events[-1]
        event.optional, event.expected = step.optional and bool(event.aim), step.expect
        if window and any(each.element and each.element.role != "window" for each in step.expect):
            with suppress(ToolError):
                snapshot = await look(self._context, window)
                spots = await self._spots(snapshot, with_rows=False)
                event.seen = [await with_whole_text(snapshot, spot) for spot in spots]

    async def passed_over(self, before: Snapshot, step: ToolStep, place: str | None) -> None:
        event = await self._event(before, *_verb_and_text(step.action), place)
        event.optional, event.around = step.optional, step.action.within
        event.modifiers = "+".join(step.action.modifiers)
        if place:
            event.expected = step.expect
        elif wanted := step.element:
            event.sought = wanted
            is_plain = event.verb in ("fill", "type") and not step.action.secret
            if is_plain and (wanted.role == "password" or _PASSWORD_PROMPT.search(wanted.name)):
                event.passwords = [event.text.strip("\n\t")]
            elif event.verb == "drag" or (is_plain and not wanted.role):
                # With no field to tell by, the text may be a password.
                self._recording.notes.append(
                    f"An optional step ({event.verb}) was skipped, and is left out."
                )
                return
        self._add(event)
        self._recording.obstacle = self._recording.obstacle or self._problem

    async def failed(
        self, error: ToolError, look_again: Callable[[], Awaitable[Snapshot | None]]
    ) -> None:
        if self._recording.obstacle or all(event.is_done for event in self._recording.events):
            return
        event = self._recording.events.pop()
        if error.code not in _REFUSALS:
            after = None
            with suppress(ToolError):
                after = await look_again()
            assert event.before
            if not (after and after.tree and is_as_it_was(event.before, after)):
                self._recording.obstacle = (
                    f"a step ({event.verb}) failed half-way, and left changes behind"
                )

    async def scrolling(
        self, before: Snapshot, element_id: str | None, direction: Direction, views: float
    ) -> None:
        event = await self._event(before, "scroll", direction.value, element_id)
        event.amount = views
        self._add(event)
        self._recording.obstacle = self._recording.obstacle or self._problem

    def waited(self, seconds: float, until: str | None = None, gone: str | None = None) -> None:
        texts = {"wait-for": until, "wait-until-gone": gone} if until or gone else {"pause": ""}
        windows, path = self._context.windows(), list(self._context.conversation.tracked)
        for verb, text in texts.items():
            if text is not None and seconds:
                self._add(Event(verb, windows, path, text, amount=seconds))

    def shown(self, window: Window, node: Node) -> None:
        if not self._recording.obstacle:
            self._recording.sightings.append(Sighting(len(self._recording.events), window, node))
            if len(self._recording.sightings) > 2 * _MOST_SIGHTINGS:
                del self._recording.sightings[:_MOST_SIGHTINGS]

    def _note_file(self, event: Event) -> None:
        recording, desktop = self._recording, self._context.desktop
        row = event.aim.spot if isinstance(event.aim, Aim) else None
        names = row.names[1:2] if row and row.node.role in ROWS else []
        for name in [event.text.strip()] if event.verb in ("fill", "type", "export") else names:
            if name and name.isprintable():
                path = path_of(name, desktop)
                is_listed = path.parent == desktop.workspace
                was_there = path.name in recording.files if is_listed else os.path.lexists(path)
                event.file = NamedFile(name, path, was_there)
        note_made(recording)

    def _add(self, event: Event) -> None:
        if len(self._recording.events) == MAX_STEPS:
            self._recording.obstacle = f"it took more than {MAX_STEPS} steps"
        if not self._recording.obstacle:
            self._recording.events.append(event)

    async def _event(self, before: Snapshot, verb: str, text: str, place: Place | None) -> Event:
        self._problem = ""
        windows, aim = self._context.windows(), await self._aim(before, place)
        return Event(verb, windows, [before.window], text, aim, before=before)

    async def _aim(self, before: Snapshot, place: Place | None) -> Aim | str | None:
        if place is None or self._recording.obstacle:
            return None
        if not isinstance(place, str):
            self._problem = "a step went to a position, which a routine could not find again"
            return None
        # Whatever is wrong with the step, the step itself will say.
        with suppress(ToolError):
            if block := block_named(self._context, before, place):
                return str(block)
            binding = self._context.conversation.ids.get(place)
            with_rows = bool(binding and (binding.role in ROWS or binding.item))
            spots = await self._spots(before, with_rows)
            for spot in spots:
                if binding and (spot.node.key, spot.node.role) == (binding.key, binding.role):
                    return Aim(spot, spots)
        self._problem = f"the element @{place} could not be described"
        return None

    async def _spots(self, snapshot: Snapshot, with_rows: bool) -> list[Spot]:
        # A huge page must not hold the task up. A replay looks at all of it in any case.
        with suppress(ToolError, TimeoutError):
            async with asyncio.timeout(_SURVEY_SECONDS):
                return await survey(self._context, snapshot, with_rows=with_rows)
        return spots_in(snapshot.root, snapshot.lines)


def begin(context: Context) -> Recording:
    names = set()
    with suppress(OSError):
        names = {each.name for each in context.desktop.workspace.iterdir()}
    windows = {each.stable_id for each in context.guard.windows()}
    return Recording(context.desktop.takeover.count, windows, names)


async def let_settle(context: Context, recording: Recording) -> None:
    """What the last step did to the windows is taken from how they are at the end."""
    last = [each.path[0] for each in recording.events[-1:] if each.path]
    akin = (each for each in context.own_windows() if last and each.is_akin(last[0]))
    if window := next((each for each in akin if not each.owner and not each.blocked), None):
        with suppress(ToolError), context.apps.failures_explained():
            await context.apps.settle(window)
            await _let_asker_close(context, last[0])


async def _let_asker_close(context: Context, question: Window) -> None:
    """A file dialog goes only a moment after the question that it asked has been answered."""
    deadline = time.monotonic() + _ASKER_SECONDS
    while question.owner and not context.guard.window(question.number):
        asker = context.guard.window(question.owner)
        if not (asker and asker.dialog and time.monotonic() < deadline):
            return
        await context.apps.wait_for_activity(asker, context.apps.activity(asker), POLL_SECONDS)
        await context.apps.refresh_windows()


def note_made(recording: Recording) -> None:
    """Again and again, since a later step may move a file away."""
    for file in (each.file for each in recording.events[-_FILE_STEPS:] if each.file):
        if not file.was_there and os.path.lexists(file.path):
            recording.made.setdefault(file.path, file.name)


def _verb_and_text(step: Action) -> tuple[str, str]:
    verb = {"shortcut": "press", "select": "choose" if step.place else "menu"}.get(
        step.action, step.action.replace("_", "-")
    )
    return verb, str(step.chord or step.text) + (f"*{step.presses}" if step.presses > 1 else "")


def _may_be_password(event: Event) -> bool:
    """Where there is no password field to tell by: at a terminal's prompt, or with no tree."""
    assert event.before
    if not event.before.tree:
        return bool(event.text.strip()) and not event.text.startswith(("/", "~/"))
    terminals = (line.node for line in event.before.lines if line.node.role == "terminal")
    return any(_PASSWORD_PROMPT.search((node.value or "").rstrip()[-200:]) for node in terminals)
