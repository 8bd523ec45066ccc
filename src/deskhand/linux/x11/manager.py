"""Waiting for the window manager."""

import asyncio
import time

from xcffib import xproto

from deskhand.linux.x11 import windows
from deskhand.linux.x11.display import Display

_POLL_SECONDS = 0.003
_ASK_AGAIN_SECONDS = 0.02


async def comes_up(display: Display, seconds: float) -> bool:
    """Openbox names itself before it is ready, and overlooks a window that comes in between."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if windows.window_manager_pid(display) and await caught_up(display, _ASK_AGAIN_SECONDS):
            return True
        await asyncio.sleep(_POLL_SECONDS)
    return False


async def caught_up(display: Display, seconds: float = 1.0) -> bool:
    """True once it has worked through its events so far, as shown by its resizing a window."""
    window, kind = display.connection.generate_id(), xproto.WindowClass.InputOnly
    display.core.CreateWindow(0, window, display.root, -9, -9, 1, 1, 0, kind, 0, 0, [])
    try:
        display.core.ConfigureWindow(window, xproto.ConfigWindow.Width, [2])
        deadline = time.monotonic() + seconds
        while display.core.GetGeometry(window).reply().width == 1:
            if time.monotonic() > deadline:
                return False
            await asyncio.sleep(_POLL_SECONDS)
        return True
    finally:
        display.core.DestroyWindow(window)
        display.connection.flush()
