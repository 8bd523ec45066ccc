"""Gives the person back their clipboard and primary selection.

Selecting text takes PRIMARY, and a page's script can take CLIPBOARD. X has no way to hand either
back to its owner, so we make a copy before the agent works, and serve that.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import xcffib.xfixes
from xcffib import xproto

from deskhand.linux.settle import Pulse
from deskhand.linux.x11 import selections, windows
from deskhand.linux.x11.display import Disconnected, Display, XError
from deskhand.linux.x11.fetcher import MAIN_FORMS, Fetcher
from deskhand.linux.x11.selections import Offer

MOST_BYTES = 64 * 2**20
_PRIMARY = xproto.Atom.PRIMARY
_PASSWORD_HINT = "x-kde-passwordManagerHint"
_FIRST_ANSWER_SECONDS = 0.3
_COPY_SECONDS = 10
# An office suite offers dozens of forms, and draws each picture only when it is asked for.
_OTHER_FORMS_SECONDS = 2
_ANY_CHANGE = 0b111


class _Copy:
    """Of one selection."""

    def __init__(self, display: Display, atom: int, receive: Callable[[], None]) -> None:
        self.offer = Offer()
        self.is_current = False
        """Whether it is of what the person has there now, or is on its way to be."""

        self._display, self._atom, self._receive = display, atom, receive
        self.fetcher = Fetcher(display, atom, receive, _COPY_SECONDS)
        self._task: asyncio.Task[None] | None = None
        self._is_wanted = self._is_answered = False
        self._version = 0
        self._pulse = Pulse()

    def renew(self) -> None:
        self.forget()
        self.is_current = self._is_wanted = True
        if not self._task:
            self._task = asyncio.create_task(self._run())

    def stop(self) -> None:
        """What would come from now on is another owner's."""
        self._version += 1
        self._is_wanted = self._is_answered = False

    def forget(self) -> None:
        self.stop()
        self.offer, self.is_current = {}, False

    async def wait(self) -> None:
        """Only briefly for an owner that is frozen."""
        await self._pulse.until(lambda: not self._task, _FIRST_ANSWER_SECONDS)
        await self._pulse.until(lambda: not (self._task and self._is_answered), _COPY_SECONDS)

    async def _run(self) -> None:
        try:
            while self._is_wanted:
                self._is_wanted = False
                with suppress(XError, Disconnected):
                    await self._fill(self._version)
        finally:
            self._task = None
            self._pulse.beat()
            # Our last question may have read the other selection's answer off the socket.
            self._receive()

    async def _fill(self, version: int) -> None:
        """Never with a password, which its manager could no longer clear once we served it."""
        atom, fetch = self._display.atom, self.fetcher.fetch
        forms = await self.fetcher.forms()
        if version != self._version:
            return
        self._is_answered = self.is_current = bool(forms)
        if atom(_PASSWORD_HINT) in forms:
            hint = await fetch(atom(_PASSWORD_HINT))
            if not hint or hint.data == b"secret":
                return
        if self._atom == _PRIMARY:  # It is copied for every action.
            forms = [each for each in forms if each == atom("UTF8_STRING")]
        main, room = set(map(atom, MAIN_FORMS)), MOST_BYTES
        deadline = time.monotonic() + _OTHER_FORMS_SECONDS
        for target in forms:
            if target not in main and self.offer and time.monotonic() > deadline:
                break
            content = await fetch(target, room) if version == self._version else None
            if content and version == self._version:
                self.offer[target] = content
                room -= len(content.data)
            if target in main:
                deadline = time.monotonic() + _OTHER_FORMS_SECONDS
        if text := self.offer.get(atom("UTF8_STRING")):
            self.offer = selections.text_offer(self._display, text.data) | self.offer


class Selections:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._window = display.hidden_window()
        self._clipboard = display.atom("CLIPBOARD")
        self._copies = {
            atom: _Copy(display, atom, self._receive) for atom in (self._clipboard, _PRIMARY)
        }
        self._lost: set[int] = set()
        """Those that the agent's app has taken since the person last had them."""

        self._is_agents: Callable[[int], bool] | None = None
        self._lets_app_keep_primary = False
        fixes = display.connection(xcffib.xfixes.key)
        fixes.QueryVersion(5, 0).reply()
        for atom in self._copies:
            fixes.SelectSelectionInputChecked(self._window, atom, _ANY_CHANGE).check()
        self._socket = display.connection.get_file_descriptor()
        asyncio.get_running_loop().add_reader(self._socket, self._receive)

    @property
    def app_holds_primary(self) -> bool:
        holds = self._is_taken(_PRIMARY)
        self._receive()
        return holds and _PRIMARY in self._lost

    @property
    def serves_clipboard(self) -> bool:
        serves = self._owner(self._clipboard) == self._window
        self._receive()
        return serves

    async def protect(self, is_agents: Callable[[int], bool], lets_app_keep_primary: bool) -> None:
        owners = {atom: self._owner(atom) for atom in self._copies}
        self._receive()
        self._is_agents, self._lets_app_keep_primary = is_agents, lets_app_keep_primary
        if owners[_PRIMARY] == self._window:
            # LibreOffice 25 clears what it once held, just before it takes it again.
            self._lost.add(_PRIMARY)
        for atom, copy in self._copies.items():
            if owners[atom] in (0, self._window) or atom in self._lost:
                continue
            # A selection grows with no new claim to PRIMARY.
            if not (self._is_taken(atom) if atom == _PRIMARY else copy.is_current):
                copy.renew()
        self._receive()
        for copy in self._copies.values():
            await copy.wait()

    def reclaim_primary(self) -> None:
        self._lets_app_keep_primary = False
        if self._is_taken(_PRIMARY):
            self._take_back(_PRIMARY)
        self._receive()

    def release(self) -> None:
        self._display.sync()
        self._receive()
        for atom, copy in self._copies.items():
            if is_lost := atom in self._lost:
                self._take_back(atom)
            if (is_lost or atom == _PRIMARY) and self._owner(atom) != self._window:
                copy.forget()
        self._receive()
        self._is_agents = None
        self._lost.clear()

    def _owner(self, atom: int) -> int:
        return int(self._display.core.GetSelectionOwner(atom).reply().owner)

    def _is_taken(self, atom: int) -> bool:
        return self._is_agents_window(self._owner(atom))

    def _is_agents_window(self, window: int) -> bool:
        with suppress(XError):
            if window and self._is_agents:
                return self._is_agents(windows.pid_of(self._display, window))
        return False

    def _take_back(self, atom: int) -> None:
        if self._copies[atom].offer and (self._is_taken(atom) or not self._owner(atom)):
            self._display.core.SetSelectionOwnerChecked(self._window, atom, 0).check()

    def _receive(self) -> None:
        try:
            for event in self._display.events():
                with suppress(XError):
                    self._handle(event)
        except Disconnected:
            asyncio.get_running_loop().remove_reader(self._socket)

    def _handle(self, event: Any) -> None:
        if isinstance(event, xproto.SelectionRequestEvent):
            selections.serve(self._display, event, self._copies[event.selection].offer)
        elif isinstance(event, xcffib.xfixes.SelectionNotifyEvent):
            self._follow(event.selection, event.owner)
        else:
            for copy in self._copies.values():
                copy.fetcher.note(event)

    def _follow(self, atom: int, owner: int) -> None:
        copy = self._copies[atom]
        if self._is_agents_window(owner):
            copy.stop()
            self._lost.add(atom)
            if not (atom == _PRIMARY and self._lets_app_keep_primary):
                self._take_back(atom)
        elif not owner and atom in self._lost:
            if not self._owner(atom):
                self._take_back(atom)
        elif owner != self._window:  # The person has copied something, or cleared it.
            self._lost.discard(atom)
            if owner and self._is_agents:
                copy.renew()
            else:
                copy.forget()
