"""Gives the person back the text of their clipboard and primary selection.

Selecting text takes PRIMARY, and a page's script can take CLIPBOARD. X has no way to hand either
back to its owner, so we keep a copy while the agent works, and serve that.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import xcffib.xfixes
from xcffib import xproto

from deskhand.linux.settle import Pulse
from deskhand.linux.x11 import selections, windows
from deskhand.linux.x11.display import Disconnected, Display, XError

_NAMES = ("CLIPBOARD", "PRIMARY")
_PASSWORD_HINT = "x-kde-passwordManagerHint"
_COPY_SECONDS = 0.3
_ANY_CHANGE = 0b111


class Selections:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._window = display.hidden_window()
        self._atoms = [display.atom(name) for name in _NAMES]
        self._texts: dict[int, bytes | None] = {}
        self._secret: set[int] = set()
        self._lost: set[int] = set()
        """Those that the agent's app has taken since the person last had them."""

        self._copied = Pulse()
        self._is_agents: Callable[[int], bool] | None = None
        self._lets_app_keep_primary = False
        fixes = display.connection(xcffib.xfixes.key)
        fixes.QueryVersion(5, 0).reply()
        for atom in self._atoms:
            fixes.SelectSelectionInputChecked(self._window, atom, _ANY_CHANGE).check()
        self._socket = display.connection.get_file_descriptor()
        asyncio.get_running_loop().add_reader(self._socket, self._receive)

    @property
    def app_holds_primary(self) -> bool:
        holds = self._is_taken(xproto.Atom.PRIMARY) and xproto.Atom.PRIMARY in self._texts
        self._receive()
        return holds

    @property
    def serves_clipboard(self) -> bool:
        serves = self._owner(self._display.atom("CLIPBOARD")) == self._window
        self._receive()
        return serves

    async def protect(self, is_agents: Callable[[int], bool], lets_app_keep_primary: bool) -> None:
        self._is_agents, self._lets_app_keep_primary = is_agents, lets_app_keep_primary
        if self._owner(xproto.Atom.PRIMARY) == self._window:
            # LibreOffice 25 clears what it once held, just before it takes it again.
            self._lost.add(xproto.Atom.PRIMARY)
        wanted = [atom for atom in self._atoms if not self._is_taken(atom)]
        for atom in wanted:
            self._copy(atom)
        self._receive()
        await self._copied.until(lambda: all(atom in self._texts for atom in wanted), _COPY_SECONDS)

    def reclaim_primary(self) -> None:
        self._lets_app_keep_primary = False
        if self._is_taken(xproto.Atom.PRIMARY):
            self._take_back(xproto.Atom.PRIMARY)
        self._receive()

    def release(self) -> None:
        self._display.sync()
        self._receive()
        for atom in self._atoms:
            self._take_back(atom)
        self._is_agents = None
        self._lost.clear()
        self._texts = {a: text for a, text in self._texts.items() if self._owner(a) == self._window}
        self._receive()

    def _owner(self, atom: int) -> int:
        return int(self._display.core.GetSelectionOwner(atom).reply().owner)

    def _is_taken(self, atom: int) -> bool:
        return self._is_agents_window(self._owner(atom))

    def _is_agents_window(self, window: int) -> bool:
        with suppress(XError):
            if window and self._is_agents:
                return self._is_agents(windows.pid_of(self._display, window))
        return False

    def _copy(self, atom: int) -> None:
        owner = self._owner(atom)
        if not owner:
            self._texts.setdefault(atom, None)
        elif owner != self._window:
            self._texts.pop(atom, None)
            for kind in (_PASSWORD_HINT, "UTF8_STRING"):
                place = self._display.atom(f"_DESKHAND_{atom}_{kind}")
                target = self._display.atom(kind)
                self._display.core.ConvertSelection(self._window, atom, target, place, 0)
            self._display.connection.flush()

    def _take_back(self, atom: int) -> None:
        if self._texts.get(atom) is not None and (self._is_taken(atom) or not self._owner(atom)):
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
            text = self._texts.get(event.selection) or b""
            selections.serve(self._display, event, selections.text_offer(self._display, text))
        elif isinstance(event, xproto.SelectionNotifyEvent):
            self._keep(event.selection, event.target, event.property)
        elif isinstance(event, xcffib.xfixes.SelectionNotifyEvent) and self._is_agents:
            self._follow(event.selection, event.owner)

    def _follow(self, atom: int, owner: int) -> None:
        if self._is_agents_window(owner):
            self._lost.add(atom)
            if not (atom == xproto.Atom.PRIMARY and self._lets_app_keep_primary):
                self._take_back(atom)
        elif not owner and atom in self._lost:
            if not self._owner(atom):
                self._take_back(atom)
        elif not owner:
            self._texts[atom] = None  # The person has cleared it.
        elif owner != self._window:
            self._lost.discard(atom)
            self._copy(atom)

    def _keep(self, atom: int, target: int, place: int) -> None:
        """Never a password, which its manager could no longer clear once we served it."""
        content = self._read(place) if place else None
        if target != self._display.atom(_PASSWORD_HINT):
            self._texts[atom] = None if atom in self._secret else content
            self._copied.beat()
        elif content == b"secret":
            self._secret.add(atom)
        else:
            self._secret.discard(atom)

    def _read(self, place: int) -> bytes | None:
        content = selections.read(self._display, self._window, place)
        if content.type == self._display.atom("INCR"):
            return None
        self._display.core.DeleteProperty(self._window, place)
        return content.data if content.bits == 8 else None
