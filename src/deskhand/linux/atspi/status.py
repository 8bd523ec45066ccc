"""What the session bus knows of accessibility: the address of its bus, and its switch."""

import os
from typing import Any

from dbus_fast import Variant

from deskhand.linux.dbus import BusCall, BusConnection, get_property

_STATUS = "org.a11y.Status"
_REGISTRY = "org.a11y.atspi.Registry"


async def bus_address(session_address: str) -> str | None:
    address: str | None = await _ask(session_address, BusCall("org.a11y.Bus", "GetAddress"))
    return address


async def is_on(session_address: str) -> bool:
    return bool(await _ask(session_address, get_property(_STATUS, "IsEnabled")))


async def screen_reader_is_on(session_address: str) -> bool:
    """Never to be set: that starts Orca speaking."""
    is_on = await _ask(session_address, get_property(_STATUS, "ScreenReaderEnabled"))
    # From at-spi2-core 2.61 there is no such property, and whoever listens for events counts.
    return await _others_listen(session_address) if is_on is None else bool(is_on)


async def turn(session_address: str, on: bool) -> None:
    body = (_STATUS, "IsEnabled", Variant("b", on))
    await _ask(session_address, BusCall("org.freedesktop.DBus.Properties", "Set", "ssv", body))


async def _others_listen(session_address: str) -> bool:
    if not (address := await bus_address(session_address)):
        return False
    bus = await BusConnection.open(address)
    try:
        question = BusCall(_REGISTRY, "GetRegisteredEvents")
        events = await bus.ask(_REGISTRY, "/org/a11y/atspi/registry", question)
        listeners = {name for name, _ in events or ()}
        pids = {await bus.ask_bus("GetConnectionUnixProcessID", name) for name in listeners}
        return bool(pids - {None, os.getpid()})
    finally:
        bus.close()


async def _ask(session_address: str, call: BusCall) -> Any:
    session = await BusConnection.open(session_address)
    try:
        return await session.ask("org.a11y.Bus", "/org/a11y/bus", call)
    finally:
        session.close()
