"""A connection to an X server."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import xcffib
import xcffib.composite
import xcffib.res
import xcffib.xtest
from xcffib import xproto

XError = xcffib.Error
"""Mostly: the window went away between two requests."""

Disconnected = xcffib.ConnectionException


class Display:
    def __init__(self, name: str, cookie: bytes | None = None, is_xwayland: bool = False) -> None:
        """Without a cookie, XAUTHORITY has it."""
        self.name = name
        self.is_xwayland = is_xwayland
        self._cookie = cookie
        self.connection = xcffib.connect(name, auth=cookie and b"MIT-MAGIC-COOKIE-1:" + cookie)
        self.core = self.connection.core
        self.xtest = self.connection(xcffib.xtest.key)
        self.composite = self.connection(xcffib.composite.key)
        self.res = self.connection(xcffib.res.key)
        self.setup = self.connection.get_setup()
        self.root: int = self.setup.roots[self.connection.pref_screen].root
        self.atom = cache(self._intern)

    def another(self) -> "Display":
        return Display(self.name, self._cookie, self.is_xwayland)

    def request_property(self, window: int, name: str) -> Any:
        """A cookie for `numbers` or `text`, so that many can be in flight."""
        return self.core.GetProperty(False, window, self.atom(name), xproto.Atom.Any, 0, 2**18)

    def numbers(self, window: int, name: str) -> list[int]:
        return numbers(self.request_property(window, name))

    def sync(self) -> None:
        self.core.GetInputFocus().reply()

    def events(self) -> Iterator[Any]:
        """Those that have come. Errors of unchecked requests come this way too, and are dropped."""
        while True:
            try:
                event = self.connection.poll_for_event()
            except XError:
                continue
            if not event:
                return
            yield event

    def select_events(self, window: int, mask: int) -> None:
        self.core.ChangeWindowAttributesChecked(window, xproto.CW.EventMask, [mask]).check()

    def hidden_window(self, cursor: int = 0) -> int:
        """One invisible pixel off the screen, which the window manager leaves alone."""
        window: int = self.connection.generate_id()
        fields = xproto.CW.OverrideRedirect | xproto.CW.Cursor
        kind = xproto.WindowClass.InputOnly
        self.core.CreateWindow(0, window, self.root, -9, -9, 1, 1, 0, kind, 0, fields, [1, cursor])
        self.core.MapWindowChecked(window).check()
        return window

    @contextmanager
    def alone(self) -> Iterator[None]:
        """No other client's request runs meanwhile, except on XWayland. Never wait for one."""
        self.core.GrabServer()
        try:
            yield
        finally:
            self.core.UngrabServer()
            self.connection.flush()

    def send(self, to: int, event: bytes, mask: int = 0) -> None:
        """With no mask, only the window's own app receives it."""
        self.core.SendEventChecked(False, to, mask, event.ljust(32, b"\0")).check()

    def send_message(self, to: int, window: int, kind: str, *data: int, mask: int = 0) -> None:
        event = struct.pack(f"=BBHII{len(data)}I", 33, 32, 0, window, self.atom(kind), *data)
        self.send(to, event, mask)

    def ask_window_manager(self, window: int, kind: str, *data: int) -> None:
        mask = xproto.EventMask.SubstructureNotify | xproto.EventMask.SubstructureRedirect
        self.send_message(self.root, window, kind, *data, mask=mask)

    def _intern(self, name: str) -> int:
        return int(self.core.InternAtom(False, len(name), name).reply().atom)


def numbers(cookie: Any) -> list[int]:
    reply = cookie.reply()
    return list(memoryview(reply.value.buf()).cast("I")) if reply.format == 32 else []


def text(cookie: Any) -> str:
    reply = cookie.reply()
    encoding = "latin-1" if reply.type == xproto.Atom.STRING else "utf-8"
    return bytes(reply.value.buf()).decode(encoding, "replace")
