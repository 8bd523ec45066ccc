"""What the events on the root window tell of launches, and of the person's keys and clicks."""

import xcffib.xinput
from xcffib import xproto

from deskhand.linux.x11.display import Display
from deskhand.linux.x11.second_seat import CORE_KEYBOARD, CORE_POINTER, Grabs

_RAW_PRESSES = {CORE_KEYBOARD: 1 << 13, CORE_POINTER: 1 << 15}
_ENTER_KEYCODES = (36, 104)
_LAST_BUTTON = 3


def hear_presses(grabs: Grabs, is_on: bool) -> None:
    """Those of a frozen device are heard only as it thaws, so at the time of their delivery."""
    masks = [
        xcffib.xinput.EventMask.synthetic(device, 1, [mask if is_on else 0])
        for device, mask in _RAW_PRESSES.items()
    ]
    grabs.xi.XISelectEventsChecked(grabs.display.root, len(masks), masks).check()


def is_key(event: object) -> bool:
    return isinstance(event, xcffib.xinput.RawKeyPressEvent)


def is_enter(event: object) -> bool:
    return isinstance(event, xcffib.xinput.RawKeyPressEvent) and event.detail in _ENTER_KEYCODES


def is_click(event: object) -> bool:
    return isinstance(event, xcffib.xinput.RawButtonPressEvent) and event.detail <= _LAST_BUTTON


def launcher(display: Display, event: object) -> int | None:
    """A window of the app that announces a launch, by the Startup Notification protocol."""
    if message := _message(display, event, "_NET_STARTUP_INFO_BEGIN"):
        return int(message.window) if bytes(message.data.data8)[:4] == b"new:" else None
    return None


def wants_focus(display: Display, event: object) -> int | None:
    """The window that somebody asks the window manager to activate."""
    message = _message(display, event, "_NET_ACTIVE_WINDOW")
    return int(message.window) if message else None


def _message(display: Display, event: object, kind: str) -> xproto.ClientMessageEvent | None:
    if isinstance(event, xproto.ClientMessageEvent) and event.type == display.atom(kind):
        return event
    return None
