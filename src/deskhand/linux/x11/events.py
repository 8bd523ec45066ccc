"""What happens on an X server: windows come, go and move, and apps answer pings."""

import asyncio
import itertools
from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

from xcffib import xproto

from deskhand.linux.x11.display import Disconnected, Display

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_WINDOW_LISTS = ("_NET_CLIENT_LIST", "_NET_CLIENT_LIST_STACKING", "_NET_ACTIVE_WINDOW")


class Events:
    def __init__(self, display: Display, on_change: Callable[[], None]) -> None:
        self.is_open = True
        self._display = display
        self._on_change = on_change
        self._lists = {display.atom(name) for name in _WINDOW_LISTS}
        self._ping_serials = itertools.count(1)
        self._pings: dict[int, asyncio.Future[None]] = {}
        self._facts: dict[object, Any] = {}
        # A connection of its own: waiting for a reply would read events off the socket, and the
        # loop would never learn that they had come.
        self._source = display.another()
        mask = xproto.EventMask.SubstructureNotify | xproto.EventMask.PropertyChange
        mask |= xproto.EventMask.StructureNotify  # Qt answers pings under this one.
        self._source.select_events(display.root, mask)
        self._socket = self._source.connection.get_file_descriptor()
        asyncio.get_running_loop().add_reader(self._socket, self._receive)

    def ping(self, window: int) -> asyncio.Future[None]:
        """Done once the window's app has worked through every event sent to it so far."""
        serial, display = next(self._ping_serials), self._display
        ping = display.atom("_NET_WM_PING")
        display.send_message(window, window, "WM_PROTOCOLS", ping, serial, window)
        answer = self._pings[serial] = asyncio.get_running_loop().create_future()
        answer.add_done_callback(lambda _: self._pings.pop(serial))
        return answer

    def current(self, find: Callable[[Display, *Arguments], T], *arguments: *Arguments) -> T:
        """A fact about top-level windows, which is found anew only if one of them has changed.

        The server sends its events before its answer, so one round trip shows that none has.
        """
        self._source.sync()
        self._receive()
        try:
            if not self._facts:
                self._watch_windows()
            if (key := (find, *arguments)) not in self._facts:
                self._facts[key] = find(self._display, *arguments)
            fact: T = self._facts[key]
        finally:
            self._receive()  # Last, so that a window too new to be watched outdates the fact.
        return fact

    def _watch_windows(self) -> None:
        """All of them anew, since a number that stays in the list may be another window's."""
        mask = xproto.EventMask.PropertyChange | xproto.EventMask.StructureNotify
        for window in self._display.numbers(self._display.root, "_NET_CLIENT_LIST"):
            self._source.core.ChangeWindowAttributes(window, xproto.CW.EventMask, [mask])
        self._source.sync()

    def _receive(self) -> None:
        try:
            for event in self._source.events():
                if isinstance(event, xproto.ClientMessageEvent):
                    answer = self._pings.get(event.data.data32[1])
                    is_answer = event.type == self._display.atom("WM_PROTOCOLS")
                    if is_answer and answer and not answer.done():
                        answer.set_result(None)
                else:
                    self._note(event)
        except Disconnected:
            self.is_open = False
            asyncio.get_running_loop().remove_reader(self._socket)

    def _note(self, event: Any) -> None:
        self._facts.clear()
        if isinstance(event, xproto.PropertyNotifyEvent):
            if event.atom in self._lists:
                self._on_change()
        elif getattr(event, "event", self._display.root) == self._display.root:
            self._on_change()
