"""Puts a backend together: for a private desktop, or for the person's own."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from deskhand.errors import DesktopDown
from deskhand.linux.atspi import status
from deskhand.linux.atspi.bus import AccessibilityBus
from deskhand.linux.dbus import Gone, Hung
from deskhand.linux.devtools.backend import PipedBackend
from deskhand.linux.host import accessibility
from deskhand.linux.host.session import HostSession
from deskhand.linux.input.foreground import ForegroundSeat
from deskhand.linux.private.session import PrivateSession
from deskhand.linux.settle import Pulse
from deskhand.linux.wayland.backend import WaylandBackend
from deskhand.linux.x11 import manager
from deskhand.linux.x11.backend import X11Backend
from deskhand.linux.x11.display import Disconnected, Display

SessionBackend = X11Backend | WaylandBackend

_WINDOW_MANAGER_SECONDS = 20
_JOINING_SECONDS = 0.25


@asynccontextmanager
async def backend_for(session: PrivateSession | HostSession) -> AsyncIterator[SessionBackend]:
    if isinstance(session, PrivateSession):
        yield await _private(session)
        return
    try:
        backend = await (_wayland(session) if session.is_wayland else _host(session))
        try:
            yield backend
        finally:
            backend.close()
    finally:
        await _put_back_accessibility(session)


async def repair_host(session: HostSession) -> None:
    """For the keeper, the moment that the desktop process has been killed."""
    from deskhand.linux.host import repair

    if session.environment.get("DISPLAY"):
        with suppress(Disconnected):
            display = Display(session.environment["DISPLAY"], is_xwayland=session.is_wayland)
            repair.after_crash(display, just_now=True)
    await _put_back_accessibility(session)


async def _private(session: PrivateSession) -> X11Backend:
    address, pulse = session.environment["DBUS_SESSION_BUS_ADDRESS"], Pulse()
    try:
        await status.turn(address, True)
        bus = await AccessibilityBus.open(address, pulse.beat)
        display = Display(session.environment["DISPLAY"], session.cookie)
        backend = PipedBackend(session, display, ForegroundSeat(display, pulse), pulse, bus)
        if await manager.comes_up(display, _WINDOW_MANAGER_SECONDS):
            return backend
        problem = "The window manager did not come up."
    except Disconnected:
        problem = "The X server ended as it started."
    except (Gone, Hung):
        problem = "The session bus or the accessibility bus does not answer."
    raise DesktopDown(problem)


async def _host(session: HostSession) -> X11Backend:
    # Private desktops need not pay for importing XInput.
    from deskhand.linux.host import repair
    from deskhand.linux.host.seat import BackgroundSeat

    name = session.environment.get("DISPLAY", "")
    try:
        display = Display(name)
    except Disconnected:
        raise DesktopDown(
            f"The X server {name} does not let us in.",
            "Check DISPLAY and XAUTHORITY.",
        ) from None
    repair.after_crash(display, just_now=False)
    pulse = Pulse()
    bus = await _persons_bus(session, pulse)
    return X11Backend(session, display, BackgroundSeat(display), pulse, bus)


async def _wayland(session: HostSession) -> WaylandBackend:
    pulse = Pulse()
    return WaylandBackend(session, pulse, await _persons_bus(session, pulse))


async def _persons_bus(session: HostSession, pulse: Pulse) -> AccessibilityBus:
    address = session.environment["DBUS_SESSION_BUS_ADDRESS"]
    try:
        await accessibility.turn_on(address, session.accessibility_note)
        bus = await AccessibilityBus.open(address, pulse.beat)
        if session.accessibility_note.exists():
            await _let_apps_join(bus)
    except (Gone, Hung):
        raise DesktopDown(
            "The session bus does not answer.", "Check DBUS_SESSION_BUS_ADDRESS."
        ) from None
    return bus


async def _let_apps_join(bus: AccessibilityBus) -> None:
    """Running Qt apps come onto the bus a moment after the switch is turned on."""
    members = None
    while members != (members := await bus.members()):
        await asyncio.sleep(_JOINING_SECONDS)


async def _put_back_accessibility(session: HostSession) -> None:
    # If the session has ended, the note waits for the next one.
    with suppress(Gone, Hung):
        address = session.environment["DBUS_SESSION_BUS_ADDRESS"]
        await accessibility.put_back(address, session.accessibility_note)
