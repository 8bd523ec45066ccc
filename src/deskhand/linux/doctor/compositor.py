"""Whether a Wayland session's compositor helps, and what works with and without it."""

import asyncio
from contextlib import closing

from deskhand.backend.doctor import CheckFailed, CheckSkipped
from deskhand.linux.dbus import BusConnection
from deskhand.linux.host.session import session_environment
from deskhand.linux.wayland.compositor import installation
from deskhand.linux.wayland.compositor.gnome import SHELL, GnomeShell
from deskhand.linux.wayland.compositor.installation import INSTALL, LOG_OUT
from deskhand.linux.wayland.compositor.kwin import KWIN

_GAINS = (
    "apps, pages and dialogs open behind your window,\n"
    "and native windows are all listed and can be captured"
)
_WITHOUT = (
    "open windows are read and worked, but whatever\n"
    "opens a window is refused, and native windows cannot be captured"
)


def link() -> str:
    names, loaded = asyncio.run(_ask_session())
    if SHELL in names:
        return _extension(loaded)
    if KWIN in names:
        return (
            "through KWin's scripting, apps, pages and dialogs open behind your window,\n"
            "and native windows are all listed. Those cannot be captured"
        )
    raise CheckSkipped(f"with neither GNOME Shell nor KWin, {_WITHOUT}")


async def _ask_session() -> tuple[list[str], str | None]:
    address = session_environment()["DBUS_SESSION_BUS_ADDRESS"]
    with closing(await BusConnection.open(address)) as bus:
        return await bus.ask_bus("ListNames"), await GnomeShell(bus).loaded_checksum()


def _extension(loaded: str | None) -> str:
    wanted, installed = installation.wanted_checksum(), installation.installed_checksum()
    if loaded == wanted:
        return f"with the GNOME Shell extension, {_GAINS}"
    if not (installed and installation.is_switched_on()):
        raise CheckSkipped(
            f"without the GNOME Shell extension, {_WITHOUT}.\nAfter `{INSTALL}`, {_GAINS}"
        )
    if installed != wanted:
        raise CheckFailed(
            "The GNOME Shell extension was installed for another Deskhand, Python or GNOME.",
            f"Run `{INSTALL}`. {LOG_OUT}",
        )
    if not installation.are_extensions_allowed():
        raise CheckFailed(
            "GNOME has all of your extensions switched off.",
            "gsettings set org.gnome.shell disable-user-extensions false",
        )
    raise CheckFailed(
        "GNOME Shell has not loaded the extension that is installed.",
        f"{LOG_OUT} If you have, see `gnome-extensions info {installation.UUID}`.",
    )
