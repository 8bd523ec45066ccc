"""What a desktop remembers: for all its callers, and for each one."""

import asyncio
import itertools
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from deskhand.backend.protocols import Backend
from deskhand.backend.types import Window
from deskhand.config.settings import Settings
from deskhand.desktop.observer import Observer
from deskhand.desktop.policy.secrets import Secrets
from deskhand.desktop.takeover import Takeover
from deskhand.tree.ids import ElementIds
from deskhand.tree.outline import Line

if TYPE_CHECKING:
    from deskhand.desktop.read.paging import Listing


@dataclass
class DesktopState:
    backend: Backend
    is_confined: bool = False
    secrets: Secrets = field(default_factory=Secrets)
    takeover: Takeover = field(default_factory=Takeover)
    input_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held for all the input of one call."""

    recognition_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    typed_at: float = 0


class Conversation:
    def __init__(self, desktop: DesktopState) -> None:
        self.desktop = desktop
        self.backend = desktop.backend
        self.settings = Settings()
        self.allowed_apps: list[str] | None = None
        """None if the caller needs no approval."""

        self.takeovers_known: int | None = None
        """During a task: input that its model chose before a later takeover must not run."""

        self.observer = Observer()
        self.ids = ElementIds()
        self.tracked: list[Window] = []
        """The target, then the windows that own it."""

        self.preview: Window | None = None
        self.seen: dict[int, tuple[str, list[Line]]] = {}
        """Each window's title and lines as last reported. Changes are told against these."""

        self.known_windows = {window.number: window for window in self.windows()}
        self.guided: set[str] = set()
        self.cursors: dict[str, Listing] = {}
        self.cursor_numbers = itertools.count(1)

    def windows(self) -> list[Window]:
        """Front to back."""
        scrub = self.desktop.secrets.scrub
        return [replace(window, title=scrub(window.title)) for window in self.backend.windows()]

    def window(self, number: int) -> Window | None:
        return next((window for window in self.windows() if window.number == number), None)

    def track(self, window: Window) -> None:
        by_number = {each.number: each for each in self.backend.windows()}
        self.tracked = [window]
        while owner := by_number.pop(self.tracked[-1].owner or 0, None):
            self.tracked.append(owner)

    def note_windows(self) -> tuple[list[Window], list[Window]]:
        """Those that opened and those that closed since this was last called."""
        before, now = self.known_windows, {window.number: window for window in self.windows()}
        self.known_windows = now
        self.seen = {number: lines for number, lines in self.seen.items() if number in now}
        opened = [window for number, window in now.items() if number not in before]
        return opened, [window for number, window in before.items() if number not in now]
