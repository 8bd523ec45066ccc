"""The connection to an X server, and its events."""

import asyncio
import itertools
import struct
from collections.abc import Callable
from functools import cache
from typing import Any

import xcffib
import xcffib.composite
import xcffib.res
import xcffib.xtest
from xcffib import xproto

XError = xcffib.Error
"""Mostly: the window went away between two requests."""


class Display:
    def __init__(self, name: str, cookie: bytes | None, on_change: Callable[[], None]) -> None:
        """`on_change` is called when a window opens, closes, moves or becomes active."""
        auth = cookie and b"MIT-MAGIC-COOKIE-1:" + cookie
        self.connection = xcffib.connect(name, auth=auth)
        self.core = self.connection.core
        self.xtest = self.connection(xcffib.xtest.key)
        self.composite = self.connection(xcffib.composite.key)
        self.res = self.connection(xcffib.res.key)
        self.setup = self.connection.get_setup()
        screen = self.setup.roots[self.connection.pref_screen]
        self.root: int = screen.root
        self.size: tuple[int, int] = screen.width_in_pixels, screen.height_in_pixels
        self.atom = cache(self._intern)
        self._on_change = on_change
        self._ping_serials = itertools.count(1)
        self._pings: dict[int, asyncio.Future[None]] = {}
        # A connection of its own: waiting for a reply would read events off the socket, and the
        # loop would never learn that they had come.
        self._events = xcffib.connect(name, auth=auth)
        mask = xproto.EventMask.SubstructureNotify | xproto.EventMask.PropertyChange
        mask |= xproto.EventMask.StructureNotify  # Qt answers pings under this one.
        self._events.core.ChangeWindowAttributesChecked(
            self.root, xproto.CW.EventMask, [mask]
        ).check()
        self._events_fd = self._events.get_file_descriptor()
        asyncio.get_running_loop().add_reader(self._events_fd, self._receive)

    def request_property(self, window: int, name: str) -> Any:
        """A cookie for `numbers` or `text`, so that many can be in flight."""
        return self.core.GetProperty(False, window, self.atom(name), xproto.Atom.Any, 0, 4096)

    def numbers(self, window: int, name: str) -> list[int]:
        return numbers(self.request_property(window, name))

    def sync(self) -> None:
        self.core.GetInputFocus().reply()

    def send_message(self, to: int, window: int, kind: str, *data: int, mask: int = 0) -> None:
        words = (*data, 0, 0, 0, 0, 0)[:5]
        event = struct.pack("=BBHII5I", 33, 32, 0, window, self.atom(kind), *words)
        self.core.SendEventChecked(False, to, mask, event).check()

    def ask_window_manager(self, window: int, kind: str, *data: int) -> None:
        mask = xproto.EventMask.SubstructureNotify | xproto.EventMask.SubstructureRedirect
        self.send_message(self.root, window, kind, *data, mask=mask)

    def ping(self, window: int) -> asyncio.Future[None]:
        """Done once the window's app has worked through every event sent to it so far."""
        serial = next(self._ping_serials)
        self.send_message(window, window, "WM_PROTOCOLS", self.atom("_NET_WM_PING"), serial, window)
        answer = self._pings[serial] = asyncio.get_running_loop().create_future()
        answer.add_done_callback(lambda _: self._pings.pop(serial))
        return answer

    def _intern(self, name: str) -> int:
        return int(self.core.InternAtom(False, len(name), name).reply().atom)

    def _receive(self) -> None:
        try:
            while event := self._events.poll_for_event():
                if not isinstance(event, xproto.ClientMessageEvent):
                    self._on_change()
                elif event.type == self.atom("WM_PROTOCOLS"):
                    answer = self._pings.get(event.data.data32[1])
                    if answer and not answer.done():
                        answer.set_result(None)
        except xcffib.ConnectionException:
            asyncio.get_running_loop().remove_reader(self._events_fd)


def numbers(cookie: Any) -> list[int]:
    reply = cookie.reply()
    return list(memoryview(reply.value.buf()).cast("I")) if reply.format == 32 else []


def text(cookie: Any) -> str:
    reply = cookie.reply()
    encoding = "latin-1" if reply.type == xproto.Atom.STRING else "utf-8"
    return bytes(reply.value.buf()).decode(encoding, "replace")
