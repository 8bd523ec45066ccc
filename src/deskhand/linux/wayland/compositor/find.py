"""Finds the session's compositor."""

from collections.abc import Mapping

from deskhand.linux.dbus import BusConnection, Gone, Hung
from deskhand.linux.wayland.compositor.gnome import GnomeShell
from deskhand.linux.wayland.compositor.protocol import Compositor


async def find_compositor(environment: Mapping[str, str]) -> Compositor | None:
    """None where there is no link to it. That may change, and asking again is cheap."""
    try:
        shell = GnomeShell(await BusConnection.open(environment["DBUS_SESSION_BUS_ADDRESS"]))
    except (Gone, Hung):
        return None
    if await shell.stack():
        return shell
    shell.close()
    return None
