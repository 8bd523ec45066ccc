"""A small X11 window of our own, to try input and capture on, so that no app is touched."""

import os
import struct
from contextlib import suppress

from xcffib import xproto

from deskhand.linux.x11.display import Disconnected, Display
from deskhand.locks import within

SIZE = 96
COLOUR = (0x33, 0x66, 0x99)
_INPUT_HINT, _LEAST_AND_MOST_SIZE = 1, 16 | 32
_EVENTS = xproto.EventMask.KeyPress | xproto.EventMask.ButtonPress | xproto.EventMask.FocusChange
_LEAVING_SECONDS = 5
_OUT_OF_THE_WAY = ("BELOW", "SKIP_TASKBAR", "SKIP_PAGER")


class ProbeWindow:
    def __init__(self, display_name: str) -> None:
        """It opens below every other window, and asks never to get the person's focus."""
        self._display = display = Display(display_name)
        self._number = display.connection.generate_id()
        self._has_focus = False
        self.window_id = f"{os.getpid()}/{self._number}"
        screen = display.setup.roots[display.connection.pref_screen]
        pixel = display.core.AllocColor(screen.default_colormap, *(c * 257 for c in COLOUR))
        display.core.CreateWindow(
            depth=0,
            wid=self._number,
            parent=display.root,
            x=0,
            y=0,
            width=SIZE,
            height=SIZE,
            border_width=0,
            _class=xproto.WindowClass.InputOutput,
            visual=0,
            value_mask=xproto.CW.BackPixel | xproto.CW.EventMask,
            value_list=[pixel.reply().pixel, _EVENTS],
        )
        states = [display.atom(f"_NET_WM_STATE_{state}") for state in _OUT_OF_THE_WAY]
        self._set("WM_NAME", "STRING", b"Deskhand doctor")
        self._set("WM_HINTS", "WM_HINTS", [_INPUT_HINT, *[0] * 8])
        # A fixed size keeps tiling window managers from making room for it.
        limits = [_LEAST_AND_MOST_SIZE, *[0] * 4, *[SIZE] * 4, *[0] * 9]
        self._set("WM_NORMAL_HINTS", "WM_SIZE_HINTS", limits)
        self._set("_NET_WM_USER_TIME", "CARDINAL", [0])
        self._set("_NET_WM_STATE", "ATOM", states)
        display.core.MapWindowChecked(self._number).check()

    def received(self) -> tuple[list[tuple[int, int]], int]:
        """The places clicked and the number of keys pressed, since it was last asked."""
        events = self._events()
        clicks = [(e.event_x, e.event_y) for e in events if isinstance(e, xproto.ButtonPressEvent)]
        return clicks, sum(isinstance(event, xproto.KeyPressEvent) for event in events)

    def close(self) -> None:
        """Once the agent has left it, or the window manager would pass the focus on afresh."""

        def is_left() -> bool:
            self._events()
            return not self._has_focus

        with suppress(Disconnected):
            within(_LEAVING_SECONDS, is_left)
            self._display.connection.disconnect()

    def _events(self) -> list[object]:
        self._display.sync()
        events = list(self._display.events())
        for event in events:
            if isinstance(event, xproto.FocusInEvent | xproto.FocusOutEvent):
                self._has_focus = isinstance(event, xproto.FocusInEvent)
        return events

    def _set(self, name: str, kind: str, value: bytes | list[int]) -> None:
        bits = 8 if isinstance(value, bytes) else 32
        data = value if isinstance(value, bytes) else struct.pack(f"={len(value)}I", *value)
        atom = self._display.atom
        self._display.core.ChangeProperty(
            xproto.PropMode.Replace, self._number, atom(name), atom(kind), bits, len(value), data
        )
