"""How to start an app so that it exposes a tree, by the toolkit that its process has loaded."""

import shlex
from contextlib import suppress

import psutil

from deskhand.linux.apps import bridges
from deskhand.linux.machine.packages import how_to_install

_CHROMIUM = "ACCESSIBILITY_ENABLED=1 {} --force-renderer-accessibility"
_QT = "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1 {}"
_GTK3 = "env -u NO_AT_BRIDGE {}"
# The first that fits counts: browsers, LibreOffice and Qt's themes load GTK too.
_BY_LOADED_FILE = {
    "/resources.pak": _CHROMIUM,
    "/libxul.so": "GNOME_ACCESSIBILITY=1 " + _GTK3,
    "/libuno_sal.so": "SAL_USE_VCLPLUGIN=gtk3 " + _GTK3,
    "/libQt5Gui.so": _QT,
    "/libQt6Gui.so": _QT,
    "/libgtk-4.so": "env -u GTK_A11Y {}",
    "/libgtk-3.so": _GTK3,
}
_UNDER_X11 = {
    "/resources.pak": ((), ("--ozone-platform=x11",)),
    "/libxul.so": (("MOZ_ENABLE_WAYLAND=0", "GDK_BACKEND=x11"), ()),
    "/libuno_sal.so": (("GDK_BACKEND=x11",), ()),
    "/libQt5Gui.so": (("QT_QPA_PLATFORM=xcb",), ()),
    "/libQt6Gui.so": (("QT_QPA_PLATFORM=xcb",), ()),
    "/libgtk-": (("GDK_BACKEND=x11",), ()),
}
# Their programs are started by scripts, so no desktop entry need name them.
_ALWAYS_APPS = ("/resources.pak", "/libxul.so", "/libuno_sal.so")


def restart_command(pid: int, command: tuple[str, ...] | None) -> str | None:
    """None if nothing is known to help. `command` is from its desktop entry."""
    loaded = bridges.loaded_files(pid)
    form = next((form for file, form in _BY_LOADED_FILE.items() if file in loaded), None)
    bridge = bridges.needed_by(loaded) if form in (None, _GTK3) else None
    if bridge and not bridge.assignments:
        return how_to_install(*bridge.packages)
    form = f"{bridge.assignments} {{}}" if bridge else form
    if not (form and (command := command or _program(pid))):
        return None
    if "/libuno_sal.so" in loaded and "/libvclplug_gtk3" not in loaded:
        form = f"{how_to_install('libreoffice-gtk3')} && {form}"
    return form.format(shlex.join(command))


def restart_under_x11(pid: int, command: tuple[str, ...] | None) -> str | None:
    """For a native Wayland app, which then has a tree and takes keys and clicks too."""
    loaded = bridges.loaded_files(pid)
    switches = next((each for file, each in _UNDER_X11.items() if file in loaded), None)
    if not (switches and (command := command or _program(pid))):
        return None
    return restart_command(pid, (*switches[0], *command, *switches[1]))


def is_browser_or_office(pid: int) -> bool:
    loaded = bridges.loaded_files(pid)
    return any(file in loaded for file in _ALWAYS_APPS)


def _program(pid: int) -> tuple[str, ...]:
    """Without its arguments, which could be private."""
    with suppress(psutil.Error):
        return (psutil.Process(pid).exe().removesuffix(".bin"),)
    return ()
