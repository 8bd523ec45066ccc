"""A keyboard and a pointer of the agent's own: a second XInput2 master pair.

It has its own XTEST devices, focus and modifiers, and needs no root. The pair is made once and
stays until the X server ends, because apps crash when master devices come and go.
"""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import xcffib.xinput
from xcffib import xproto

from deskhand.linux.x11.display import Display, XError
from deskhand.linux.x11.keyboard import KEY_PRESS, KEY_RELEASE, Keyboard
from deskhand.linux.x11.keymap import Keymap, Stroke
from deskhand.linux.x11.pointer import Pointer
from deskhand.tree.geometry import Point

NAME = "Deskhand"
CORE_POINTER, CORE_KEYBOARD = 2, 3

SYNC, ASYNC = 0, 1
_ALL_DEVICES = 0
_CHANGE_HIERARCHY, _ADD_MASTER = 43, 1
_FOCUS_IN_GRAB, _ANY_MODIFIER = 3, 1 << 31
_STEP, _REPLAY = 1, 2
_KEY_PRESS_MASK, _BUTTON_PRESS_MASK, _FOCUS_IN_MASK = 1 << 2, 1 << 4, 1 << 9
_ENTER, _MOTION, _FOCUS_IN, _FOCUS_OUT = 7, 6, 9, 10
_MODIFIER_BITS = {"shift": 1, "ctrl": 4, "alt": 8, "super": 64}


class Grabs:
    """XInput2 on one connection."""

    def __init__(self, display: Display) -> None:
        self.display = display
        self.xi = display.connection(xcffib.xinput.key)
        self.xi.XIQueryVersion(2, 2).reply()

    def grab(self, device: int, window: int, mode: int, mask: int = 0, cursor: int = 0) -> bool:
        """False if somebody else has it, or the window is not on screen."""
        with suppress(XError):
            reply = self.xi.XIGrabDevice(window, 0, cursor, device, mode, ASYNC, 0, 1, [mask])
            return bool(reply.reply().status == xproto.GrabStatus.Success)
        return False

    def ungrab(self, device: int) -> None:
        self.xi.XIUngrabDevice(0, device)

    def focus_unnoticed(self, keyboard: int, window: int, then_nowhere: bool = False) -> None:
        """Call it with the server grabbed.

        Window managers take any keyboard's focus for the person's, but ignore focus events that a
        grab caused. A focus-in grab on the window makes them all of that kind.
        """
        grab = (_FOCUS_IN_GRAB, ASYNC, ASYNC, 0, [_FOCUS_IN_MASK], [_ANY_MODIFIER])
        self.ungrab(keyboard)
        self.xi.XIPassiveGrabDevice(0, window, 0, 0, keyboard, 1, 1, *grab).reply()
        outcome = self.xi.XISetFocusChecked(window, 0, keyboard)
        self.ungrab(keyboard)
        self.xi.XIPassiveUngrabDevice(window, 0, keyboard, 1, _FOCUS_IN_GRAB, [_ANY_MODIFIER])
        if then_nowhere:
            self.xi.XISetFocus(0, 0, keyboard)
        outcome.check()

    def focus_of(self, keyboard: int) -> int:
        return int(self.xi.XIGetFocus(keyboard).reply().focus)

    def devices(self) -> dict[str, int]:
        infos = self.xi.XIQueryDevice(_ALL_DEVICES).reply().infos
        return {info.name.to_string(): info.deviceid for info in infos}


class SecondSeat(Grabs):
    """Its connection's core requests, XTEST's among them, act on the agent's pair."""

    def __init__(self, display: Display) -> None:
        super().__init__(display)
        if f"{NAME} pointer" not in self.devices():
            self._add_pair()
        devices = self.devices()
        self.pointer, self.keyboard = devices[f"{NAME} pointer"], devices[f"{NAME} keyboard"]
        self.test_keyboard = devices[f"{NAME} XTEST keyboard"]
        self.xi.XISetClientPointerChecked(0, self.pointer).check()
        self._blank = _blank_cursor(display)
        self.plug = display.hidden_window(self._blank)

    def focus(self, window: int) -> None:
        with self.display.alone():
            self.focus_unnoticed(self.keyboard, window)

    def focused(self) -> int:
        return self.focus_of(self.keyboard)

    def tell_focus(self, window: int, has_focus: bool) -> None:
        """For toolkits that ignore a grab's focus events too."""
        kind = _FOCUS_IN if has_focus else _FOCUS_OUT
        self.display.send(
            window, struct.pack("=BBHI", kind, xproto.NotifyDetail.Nonlinear, 0, window)
        )

    def tell_hover(self, window: int, point: Point, origin: Point) -> None:
        place = (0, self.display.root, window, 0, *point, point.x - origin.x, point.y - origin.y, 0)
        self.display.send(window, struct.pack("=BBHIIIIhhhhHBB", _ENTER, 0, 0, *place, 0, 2))
        self.display.send(window, struct.pack("=BBHIIIIhhhhHB", _MOTION, 0, 0, *place, 1))

    def serve(self, window: int, pointer: int) -> None:
        """Sets the pair that the window's app means when it grabs or asks for "the" pointer."""
        self.xi.XISetClientPointerChecked(window, pointer).check()

    def under_pointer(self) -> int:
        return int(self.display.core.QueryPointer(self.display.root).reply().child)

    def lift_pointer(self) -> bool:
        """While lifted it shows no cursor, and no window hears of it. False if an app holds it."""
        return self.grab(self.pointer, self.plug, ASYNC, cursor=self._blank)

    def lower_pointer(self) -> None:
        self.ungrab(self.pointer)

    def put_plug(self, point: Point | None) -> None:
        """The pointer can rest on this one pixel without entering the window that lies there."""
        put_plug(self.display, self.plug, point)

    def rest(self) -> None:
        """Out of sight and out of every window."""
        # Left on the plug, the focus would fall to the root window when this process ends, and the
        # window manager would answer that by moving the person's.
        with self.display.alone():
            self.focus_unnoticed(self.keyboard, self.plug, then_nowhere=True)
        self.lift_pointer()
        self.put_plug(None)
        # Should we be killed, the grab ends, and the corner is where a cursor shows least.
        Pointer(self.display).move(Point(2**15 - 1, 2**15 - 1))
        for _ in self.display.events():
            pass

    @contextmanager
    def past_window_manager(self, device: int, window: int) -> Iterator[bool]:
        """The one press made within skips its click-to-focus and its shortcuts.

        The press stops at our grab, and a replay ignores all passive grabs from that window up.
        Gives False if an app has grabbed the device, in which case passive grabs are off anyway.
        """
        mask = _KEY_PRESS_MASK if device == self.keyboard else _BUTTON_PRESS_MASK
        if not self.grab(device, window, SYNC, mask):
            yield False
            return
        self.xi.XIAllowEvents(0, device, _STEP, 0, 0)
        try:
            yield True
        finally:
            self.display.sync()
            self.xi.XIAllowEvents(0, device, _REPLAY, 0, 0)

    def _add_pair(self) -> None:
        # By hand, since xcffib pads this request wrongly. Qt, Firefox and xterm need core events.
        name = NAME.encode()
        change = struct.pack("=HHHBB", _ADD_MASTER, 2 + len(name) // 4, len(name), True, True)
        request = io.BytesIO(struct.pack("=xx2xB3x", 1) + change + name)
        self.xi.send_request(_CHANGE_HIERARCHY, request, is_checked=True).check()


class SeatKeyboard(Keyboard):
    """Real keys, none of which can set off a desktop-wide shortcut."""

    def __init__(self, seat: SecondSeat, keymap: Keymap) -> None:
        super().__init__(seat.display, keymap)
        self._seat = seat
        self._is_chord = False

    def press(self, key: str, modifiers: tuple[str, ...]) -> None:
        self._is_chord = True
        try:
            super().press(key, modifiers)
        finally:
            self._is_chord = False

    def _push(self, keycode: int) -> None:
        if not self._is_chord:
            return super()._push(keycode)
        seat = self._seat
        # KWin activates a window on which a keyboard is grabbed.
        window = seat.plug if seat.display.is_xwayland else seat.focused()
        with seat.past_window_manager(seat.keyboard, window):
            return super()._push(keycode)


class SentKeyboard(Keyboard):
    """Key events sent straight to one app, with their modifiers written into them."""

    def __init__(self, seat: SecondSeat, keymap: Keymap, window: int) -> None:
        super().__init__(seat.display, keymap)
        self._window = window

    def _tap(self, stroke: Stroke, modifiers: tuple[str, ...]) -> None:
        state = sum(_MODIFIER_BITS[modifier] for modifier in modifiers)
        fields = (
            stroke.keycode,
            0,
            0,
            self._display.root,
            self._window,
            0,
            0,
            0,
            0,
            0,
            state,
            True,
        )
        for kind in (KEY_PRESS, KEY_RELEASE):
            event = struct.pack("=BBHIIIIhhhhHBx", kind, *fields)
            self._display.core.SendEvent(False, self._window, 0, event)


def put_plug(display: Display, plug: int, point: Point | None) -> None:
    x, y = point or (-9, -9)
    fields = xproto.ConfigWindow.X | xproto.ConfigWindow.Y | xproto.ConfigWindow.StackMode
    display.core.ConfigureWindow(plug, fields, [x, y, xproto.StackMode.Above])


def _blank_cursor(display: Display) -> int:
    pixmap, context, cursor = (display.connection.generate_id() for _ in range(3))
    display.core.CreatePixmap(1, pixmap, display.root, 1, 1)
    display.core.CreateGC(context, pixmap, xproto.GC.Foreground, [0])
    display.core.PolyPoint(0, pixmap, context, 1, [xproto.POINT.synthetic(0, 0)])
    display.core.CreateCursorChecked(cursor, pixmap, pixmap, 0, 0, 0, 0, 0, 0, 0, 0).check()
    return int(cursor)
