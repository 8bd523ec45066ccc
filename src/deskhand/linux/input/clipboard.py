"""A private desktop's clipboard, borrowed to paste or copy a text and then put back."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from xcffib import xproto

from deskhand.linux.settle import Pulse
from deskhand.linux.x11 import selections
from deskhand.linux.x11.display import Disconnected, Display, XError
from deskhand.linux.x11.selections import Content, Offer

# Asking for one of these is a command to the owner, or says nothing of the content.
_NOT_CONTENT = (
    "TARGETS",
    "MULTIPLE",
    "TIMESTAMP",
    "SAVE_TARGETS",
    "DELETE",
    "INSERT_SELECTION",
    "INSERT_PROPERTY",
)
_ANSWER_SECONDS = 2
# An office suite offers dozens of forms, and draws each picture only when it is asked for.
_SAVING_SECONDS = 1


class Clipboard:
    def __init__(self, display: Display) -> None:
        """The connection must be its own."""
        self._display = display
        self._atom = display.atom("CLIPBOARD")
        self._window = display.hidden_window()
        display.select_events(self._window, xproto.EventMask.PropertyChange)
        self._offer: Offer = {}
        self._saved: Offer | None = None
        self._was_fetched = False
        self._answers: dict[int, int] = {}
        """By target, the property that the owner wrote it to."""

        self._written: set[int] = set()
        self._pulse = Pulse()
        self._socket = display.connection.get_file_descriptor()
        asyncio.get_running_loop().add_reader(self._socket, self._receive)

    @property
    def is_borrowed(self) -> bool:
        return self._saved is not None

    async def hold(self, text: str | None) -> None:
        """Until `put_back`. With None it is empty."""
        if self._saved is None:
            self._saved = self._offer if self._owner() == self._window else await self._fetch_all()
        self._own({} if text is None else selections.text_offer(self._display, text.encode()))
        self._was_fetched = False

    async def is_fetched(self, seconds: float) -> bool:
        """Waits for an app to ask for the text that is held."""
        return await self._pulse.until(lambda: self._was_fetched, seconds)

    async def is_taken(self, seconds: float) -> bool:
        """Waits for an app to copy something."""
        return await self._pulse.until(lambda: self._owner() != self._window, seconds)

    async def text(self) -> str | None:
        content = await self._fetch(self._display.atom("UTF8_STRING"))
        return content.data.decode(errors="replace") if content else None

    def put_back(self) -> None:
        """X cannot hand a selection back to its owner, so we serve a copy from now on."""
        if self._saved is not None:
            saved, self._saved = self._saved, None
            self._own(saved, self._window if saved else 0)

    def _own(self, offer: Offer, owner: int | None = None) -> None:
        self._offer = offer
        window = self._window if owner is None else owner
        self._display.core.SetSelectionOwnerChecked(window, self._atom, 0).check()
        self._receive()

    def _owner(self) -> int:
        owner = int(self._display.core.GetSelectionOwner(self._atom).reply().owner)
        self._receive()
        return owner

    async def _fetch_all(self) -> Offer:
        listing = await self._fetch(self._display.atom("TARGETS"))
        listed = set(memoryview(listing.data).cast("I")) if listing and listing.bits == 32 else ()
        likeliest = map(self._display.atom, ("UTF8_STRING", "text/html", "image/png"))
        targets = dict.fromkeys((*(each for each in likeliest if each in listed), *listed))
        skipped = set(map(self._display.atom, _NOT_CONTENT))
        offer, deadline = Offer(), time.monotonic() + _SAVING_SECONDS
        for target in targets:
            in_time = not offer or time.monotonic() < deadline
            if in_time and target not in skipped and (content := await self._fetch(target)):
                offer[target] = content
        return offer

    async def _fetch(self, target: int) -> Content | None:
        """Each target comes in a property of its own name, so a late answer is never mistaken."""
        self._answers.pop(target, None)
        self._display.core.ConvertSelection(self._window, self._atom, target, target, 0)
        self._display.connection.flush()
        self._receive()
        await self._pulse.until(lambda: target in self._answers, _ANSWER_SECONDS)
        if not (place := self._answers.get(target)):
            return None
        content = self._take(place)
        if content.type != self._display.atom("INCR"):
            return content if content.bits else None
        pieces: list[bytes] = []
        while await self._pulse.until(lambda: place in self._written, _ANSWER_SECONDS):
            content = self._take(place)
            if not content.data:
                return content._replace(data=b"".join(pieces))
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

    def _receive(self) -> None:
        try:
            for event in self._display.events():
                with suppress(XError):
                    self._handle(event)
                self._pulse.beat()
        except Disconnected:
            asyncio.get_running_loop().remove_reader(self._socket)

    def _handle(self, event: Any) -> None:
        if isinstance(event, xproto.SelectionRequestEvent):
            selections.serve(self._display, event, self._offer)
            self._was_fetched |= event.target in self._offer
        elif isinstance(event, xproto.SelectionNotifyEvent):
            self._answers[event.target] = event.property
        elif isinstance(event, xproto.PropertyNotifyEvent) and not event.state:
            self._written.add(event.atom)
