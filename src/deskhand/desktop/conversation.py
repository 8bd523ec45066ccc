"""What a desktop remembers between calls: for all its callers, and for each one."""

import asyncio
import itertools
import time
from collections import defaultdict, deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from deskhand.backend.openers import Openers
from deskhand.backend.types import Window
from deskhand.desktop.policy.passwords import Passwords
from deskhand.desktop.saves.ledger import Ledger, SaveWatch
from deskhand.desktop.sharing.devices import InputLock
from deskhand.desktop.sharing.holds import Holds
from deskhand.desktop.sharing.occupant import Occupant
from deskhand.desktop.sharing.owners import Owners
from deskhand.desktop.takeover import Takeover
from deskhand.ipc.surroundings import TaskEnd
from deskhand.tree.condense import Passage
from deskhand.tree.ids import ElementIds
from deskhand.tree.outline import Line
from deskhand.tree.search import Search


@dataclass
class DesktopState:
    workspace: Path
    openers: Openers
    is_confined: bool = False
    shares: list[Path] = field(default_factory=list)
    save_watch: SaveWatch | None = None
    passwords: Passwords = field(default_factory=Passwords)
    takeover: Takeover = field(default_factory=Takeover)
    holds: Holds = field(default_factory=Holds)
    owners: Owners = field(default_factory=Owners)
    input_lock: InputLock = field(default_factory=InputLock)
    launch_locks: defaultdict[str, asyncio.Lock] = field(
        default_factory=lambda: defaultdict(asyncio.Lock)
    )
    """By app, so that calls which come together start it once."""

    recognition_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    typed_at: float = 0

    def person_sees(self, file: Path) -> bool:
        """A confined desktop has folders that are its alone, such as its /tmp."""
        roots = self.save_watch.roots() if self.save_watch else []
        return not self.is_confined or any(map(file.is_relative_to, roots))


@dataclass(frozen=True)
class Rest:
    """The part of a long text, a table or a sheet that is still to be fetched."""

    line: Line
    span: range
    columns: range | None = None


@dataclass(frozen=True)
class Listing:
    """What is still to be shown of a read. A cursor stands for one."""

    window: Window
    pending: tuple[Line | Passage | Rest | str, ...]
    search: Search | None = None
    unread: tuple[str, ...] = ()
    """The parts that it could not take in."""

    details: bool = False


@dataclass
class PageView:
    """The web page in a window."""

    key: Hashable
    address: str
    is_in_browser: bool
    tabs: str = ""
    """How many, if there are several."""

    links: dict[str, str] | None = None
    """Where its links lead, by their IDs. None unless a reply showed the page whole."""


class Focus(NamedTuple):
    """Where a conversation left a window's focus."""

    key: Hashable | None
    """None if the window did not tell."""

    inputs: int
    """How many calls had given the window input by then."""


class Filled(NamedTuple):
    text: str
    shown: str
    """The field's value once it had taken the text."""


class Conversation:
    def __init__(self, windows: list[Window], save_watch: SaveWatch | None = None) -> None:
        self.occupant = Occupant()
        self.focus: dict[int, Focus] = {}
        self.filled: dict[int, dict[str, Filled]] = {}
        """By window and element ID, the fields filled since a step last could have sent them."""

        self.takeovers_known: int | None = None
        """During a task: input that its model chose before a later takeover must not run."""

        self.focus_losses_known = 0
        self.ids = ElementIds()
        self.tracked: list[Window] = []
        """The target, then the windows that own it."""

        self.preview: Window | None = None
        self.seen: dict[int, tuple[str, list[Line]]] = {}
        """Each window's title and lines as last reported. Changes are told against these."""

        self.scales: dict[int, float] = {}
        """By window, how far its last screenshot was scaled down. `x` and `y` count in that."""

        self.pages: dict[int, PageView] = {}
        self.openers: dict[int, Window] = {}
        """For a page's popup, the window that opened it."""

        self.replies: deque[tuple[float, tuple[str, ...]]] = deque([(time.monotonic(), ())], 4)
        """When each of the last few left, and the names on its lines."""

        self.told_alerts: dict[int, tuple[float, set[float]]] = {}
        """By window, for all its tabs: since when alerts are news, and the times of those told."""

        self.saves = Ledger(save_watch, self.occupant)
        self.known_windows = {window.number: window for window in windows}
        self.hidden_windows: dict[int, Window] = {}
        """Dialogs that their apps had put away for a while, when the windows were last noted."""

        self.last_task: TaskEnd | None = None
        self.guided: set[str] = set()
        self.cursors: dict[str, Listing] = {}
        self.cursor_numbers = itertools.count(1)

    def forget_reads(self) -> None:
        """After a routine's unmasked reads, of which no later reply may quote a line."""
        self.seen = dict.fromkeys(self.seen, ("", []))
        self.cursors.clear()
