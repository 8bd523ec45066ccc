"""The things that a backend speaks of. Every coordinate here is a screen pixel."""

import re
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

from deskhand.errors import Code, ToolError
from deskhand.text import fold
from deskhand.tree.cells import Cell
from deskhand.tree.geometry import Point, Rect

Handle = Any
"""A node's `handle`."""


@dataclass(frozen=True)
class App:
    bundle_id: str
    name: str
    aliases: frozenset[str]
    """Its entry, executable and window class, in lower case: what block lists match."""

    is_agents_browser: bool = False
    """As opposed to the same browser with the person's profile."""

    other_names: frozenset[str] = frozenset()
    """Folded: its name in every installed language, and what it is, such as "text editor"."""

    def has_words(self, phrase: str) -> bool:
        """Whether a folded phrase is made of words of its name, as "firefox" of "Firefox ESR"."""
        return set(phrase.split()) <= set(fold(self.name).split())

    def has(self, window: "Window") -> bool:
        is_same = window.app.bundle_id == self.bundle_id
        return is_same and (window.app.is_agents_browser or not self.is_agents_browser)


@dataclass(frozen=True)
class Window:
    number: int
    pid: int
    title: str
    app: App
    bounds: Rect
    owner: int | None = None
    active: bool = False
    minimised: bool = False
    elsewhere: bool = False
    """On another workspace."""

    dialog: bool = False
    modal: bool = False
    parent_pid: int | None = None
    """Of a dialog's process, which may be a plug-in or a helper of the app that it serves."""

    chooses_files: bool = False
    blocked: bool = False
    """Set by the desktop's guard, which also empties the title. Never by a backend."""

    @property
    def stable_id(self) -> str:
        return f"{self.pid}/{self.number}"

    def is_akin(self, other: "Window") -> bool:
        """Whether both are of one running app."""
        return self.pid in (other.pid, other.parent_pid) or other.pid == self.parent_pid


@dataclass(frozen=True)
class Picture:
    png: bytes
    width: int
    height: int


class Alert(NamedTuple):
    """An alert or a status message that a page showed."""

    key: Hashable
    text: str
    time: float
    """When it appeared, by `time.monotonic`. The same each time that it is reported."""

    page_title: str = ""


@dataclass
class SentRequest:
    """One by which a page may have changed something on a server."""

    method: str
    time: float
    """By `time.monotonic`."""

    status: int | None = None
    has_failed: bool = False


class CellsFilled(NamedTuple):
    """The cells of which there is something to tell."""

    rejected: Sequence[Cell] = ()
    """By their rules, so that no cell was changed."""

    errors: Sequence[Cell] = ()
    made_numbers: Sequence[Cell] = ()
    """And lost a part of the text by it, as 007 does."""

    left_as_text: Sequence[Cell] = ()
    """Though they look like numbers, dates or formulas."""

    against_rule: Sequence[Cell] = ()
    unchecked: Sequence[Cell] = ()
    hidden: Sequence[Cell] = ()
    filtered: Sequence[Cell] = ()
    """One of each row that was left as it is, because a filter hides it."""


Drag = Callable[[Point, Point], Awaitable[None]]


class Selectable(NamedTuple):
    """All the text of an element, and how to select from one offset in it to another."""

    text: str
    select: Callable[[int, int], Awaitable[bool | Hashable]]
    """Gives whether it did, or the key of an element that must be clicked into first."""

    reach: Callable[[int, int], int] = lambda start, end: end
    """How far `select` can go from the start. Keys must extend the selection from there."""

    ends_at: Callable[[int], Awaitable[bool]] | None = None
    """Whether they have."""

    by_drag: Callable[[int, int, Drag], Awaitable[bool | None]] | None = None
    """For where `select` may miss. Gives None if it dragged, and the app does not confirm it."""


class ReadScope(Enum):
    VIEW = auto()
    ALL = auto()
    """Out of view too. Long texts and big tables come empty, with an extent to read them by."""

    ALL_AND_MENUS = auto()
    """And what closed menus and combo boxes hold."""


class Direction(StrEnum):
    DOWN = "down"
    UP = "up"
    LEFT = "left"
    RIGHT = "right"


class NoTree(Exception):
    """The window exposes no accessibility tree. The message says why."""


@dataclass
class Typing:
    """How far a text has got, so that typing can pause and go on."""

    sent: int = 0
    should_pause: Callable[[], bool] = lambda: False


class Displaced(ToolError):
    """Another window took the keyboard, or came over the place. No input went astray."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(Code.NOT_DELIVERED, cause, advice)


def last_part(app_id: str) -> str:
    """Of an ID from any platform, such as com.apple.Calculator. Any other text stays whole."""
    return app_id.rpartition(".")[2] if re.fullmatch(r"[\w-]+(\.[\w-]+)+", app_id) else app_id
