"""Getting what an X selection holds from its owner."""

import math
from collections.abc import Callable
from typing import Any

from xcffib import xproto

from deskhand.linux.settle import Pulse
from deskhand.linux.x11 import selections
from deskhand.linux.x11.display import Display
from deskhand.linux.x11.selections import Content

# Asking for one of these is a command to the owner, or gives what ends with its ownership.
_NOT_CONTENT = (
    "TARGETS",
    "MULTIPLE",
    "TIMESTAMP",
    "SAVE_TARGETS",
    "DELETE",
    "INSERT_SELECTION",
    "INSERT_PROPERTY",
    "PIXMAP",
    "BITMAP",
    "GTK_TEXT_BUFFER_CONTENTS",
    "application/vnd.portal.filetransfer",
    "application/vnd.portal.files",
)
MAIN_FORMS = (
    "UTF8_STRING",
    "text/uri-list",
    "x-special/gnome-copied-files",
    "application/x-kde-cutselection",
    "text/html",
    "text/rtf",
    "image/png",
)


class Fetcher:
    """One fetch at a time. Whoever reads the connection's events passes each to `note`."""

    def __init__(
        self, display: Display, selection: int, receive: Callable[[], None], patience: float
    ) -> None:
        """`receive` reads those events, and `patience` is the seconds to wait for an answer."""
        self._display, self._selection = display, selection
        self._receive, self._patience = receive, patience
        self._window = display.hidden_window()
        display.select_events(self._window, xproto.EventMask.PropertyChange)
        self._answers: dict[int, int] = {}
        """By target, the property that the owner wrote it to."""

        self._written: set[int] = set()
        self._pulse = Pulse()

    def note(self, event: Any) -> None:
        if isinstance(event, xproto.SelectionNotifyEvent) and event.requestor == self._window:
            self._answers[event.target] = event.property
        elif isinstance(event, xproto.PropertyNotifyEvent) and event.window == self._window:
            self._written |= set() if event.state else {event.atom}
        self._pulse.beat()

    async def forms(self) -> list[int]:
        """The targets that hold content, the main ones first."""
        atom = self._display.atom
        listing = await self.fetch(atom("TARGETS"))
        listed = list(memoryview(listing.data).cast("I")) if listing and listing.bits == 32 else []
        main = (each for each in map(atom, MAIN_FORMS) if each in listed)
        skipped = {0, *map(atom, _NOT_CONTENT)}
        return [each for each in dict.fromkeys((*main, *listed)) if each not in skipped]

    async def fetch(self, target: int, most_bytes: float = math.inf) -> Content | None:
        """Each target comes in a property of its own name, so a late answer is never mistaken."""
        self._answers.pop(target, None)
        self._display.core.ConvertSelection(self._window, self._selection, target, target, 0)
        self._display.connection.flush()
        self._receive()
        await self._pulse.until(lambda: target in self._answers, self._patience)
        if not (place := self._answers.get(target)):
            return None
        content = self._take(place)
        if content.type != self._display.atom("INCR"):
            return content if content.bits and len(content.data) <= most_bytes else None
        pieces: list[bytes] = []
        size = 0
        # To the end even of what is too big, since some owners serve nobody else until then.
        while await self._pulse.until(lambda: place in self._written, self._patience):
            content = self._take(place)
            if not content.data:
                return content._replace(data=b"".join(pieces)) if size <= most_bytes else None
            if (size := size + len(content.data)) <= most_bytes:
                pieces.append(content.data)
        return None

    def _take(self, place: int) -> Content:
        content = selections.read(self._display, self._window, place)
        self._receive()
        self._written.discard(place)
        self._display.core.DeleteProperty(self._window, place)
        self._display.connection.flush()
        self._receive()
        return content
