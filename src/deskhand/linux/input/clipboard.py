"""A private desktop's clipboard, borrowed to paste or copy a text and then put back."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from xcffib import xproto

from deskhand.linux.settle import Pulse
from deskhand.linux.x11 import selections
from deskhand.linux.x11.display import Disconnected, Display, XError
from deskhand.linux.x11.fetcher import Fetcher
from deskhand.linux.x11.selections import Offer

_ANSWER_SECONDS = 2
# An office suite offers dozens of forms, and draws each picture only when it is asked for.
_SAVING_SECONDS = 1


class Clipboard:
    def __init__(self, display: Display) -> None:
        """The connection must be its own."""
        self._display = display
        self._atom = display.atom("CLIPBOARD")
        self._window = display.hidden_window()
        self._offer: Offer = {}
        self._saved: Offer | None = None
        self._was_fetched = False
        self._fetcher = Fetcher(display, self._atom, self._receive, _ANSWER_SECONDS)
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
        content = await self._fetcher.fetch(self._display.atom("UTF8_STRING"))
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
        targets = await self._fetcher.forms()
        offer, deadline = Offer(), time.monotonic() + _SAVING_SECONDS
        for target in targets:
            in_time = not offer or time.monotonic() < deadline
            if in_time and (content := await self._fetcher.fetch(target)):
                offer[target] = content
        return offer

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
        self._fetcher.note(event)
