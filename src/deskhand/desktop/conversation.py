"""What a desktop remembers between calls: for all its callers, and for each one."""

import asyncio
import itertools
from dataclasses import dataclass, field

from deskhand.backend.types import Window
from deskhand.desktop.policy.secrets import Secrets
from deskhand.desktop.takeover import Takeover
from deskhand.tree.ids import ElementIds
from deskhand.tree.outline import Line
from deskhand.tree.search import Search


@dataclass
class DesktopState:
    is_confined: bool = False
    secrets: Secrets = field(default_factory=Secrets)
    takeover: Takeover = field(default_factory=Takeover)
    input_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held for all the input of one call."""

    recognition_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    typed_at: float = 0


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
    pending: tuple[Line | Rest | str, ...]
    search: Search | None = None


class Conversation:
    def __init__(self, windows: list[Window]) -> None:
        self.takeovers_known: int | None = None
        """During a task: input that its model chose before a later takeover must not run."""

        self.ids = ElementIds()
        self.tracked: list[Window] = []
        """The target, then the windows that own it."""

        self.preview: Window | None = None
        self.seen: dict[int, tuple[str, list[Line]]] = {}
        """Each window's title and lines as last reported. Changes are told against these."""

        self.known_windows = {window.number: window for window in windows}
        self.guided: set[str] = set()
        self.cursors: dict[str, Listing] = {}
        self.cursor_numbers = itertools.count(1)
