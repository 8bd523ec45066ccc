"""Waiting for the window manager."""

import asyncio
import time

from xcffib import xproto

from deskhand.linux.x11.display import Display

_LONGEST_WAIT = 1.0


async def caught_up(display: Display) -> None:
    """Returns once it has worked through its events so far, as shown by its resizing a window."""
    window, kind = display.connection.generate_id(), xproto.WindowClass.InputOnly
    display.core.CreateWindow(0, window, display.root, -9, -9, 1, 1, 0, kind, 0, 0, [])
    try:
        display.core.ConfigureWindow(window, xproto.ConfigWindow.Width, [2])
        deadline = time.monotonic() + _LONGEST_WAIT
        while display.core.GetGeometry(window).reply().width == 1 and time.monotonic() < deadline:
            await asyncio.sleep(0.003)
    finally:
        display.core.DestroyWindow(window)
        display.connection.flush()
