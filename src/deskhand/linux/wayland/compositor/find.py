"""Finds the session's compositor."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress

from deskhand.linux.dbus import BusConnection, Gone, Hung
from deskhand.linux.wayland.compositor.gnome import GnomeShell
from deskhand.linux.wayland.compositor.kwin import KWIN, KWin
from deskhand.linux.wayland.compositor.protocol import Compositor


async def find_compositor(environment: Mapping[str, str]) -> Compositor | None:
    """None where there is no link to it. That may change, and asking again is cheap."""
    with suppress(Gone, Hung), ExitStack() as unless_found:
        bus = await BusConnection.open(environment["DBUS_SESSION_BUS_ADDRESS"])
        unless_found.callback(bus.close)
        found: Compositor = GnomeShell(bus)
        if await bus.ask_bus("NameHasOwner", KWIN):
            bus.close()
            found = KWin(environment)
            unless_found.callback(found.close)
            if not await found.open():
                return None
        if await found.stack():
            unless_found.pop_all()
            return found
    return None
