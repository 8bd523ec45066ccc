"""Which of the person's running apps expose a tree, and how to restart those that do not."""

import asyncio
from contextlib import suppress

import psutil

from deskhand.backend.doctor import CallTool, CheckFailed, CheckSkipped
from deskhand.config.settings import Settings
from deskhand.desktop.policy.blocklist import is_blocked
from deskhand.errors import Code, ToolError
from deskhand.linux.apps.entries import AppEntry, InstalledApps
from deskhand.linux.apps.restart_advice import is_browser_or_office, restart_command
from deskhand.linux.doctor.host import listed_windows, pids_on_bus
from deskhand.linux.host.session import session_environment
from deskhand.linux.wayland.clients import client_pids
from deskhand.text import escape


def trees(call: CallTool, settings: Settings) -> str:
    """Names apps, and never what they show."""
    installed = InstalledApps()
    names, readable, frozen = _read_every_window(call)
    notes = []
    try:
        names |= _unlisted_apps(installed, settings, set(names))
    except OSError as error:
        notes.append(f"apps that are not on the accessibility bus cannot be found: {error}")
    if not (names or notes):
        raise CheckSkipped("none is open")
    advice = {
        pid: restart_command(pid, entry.command if entry else None)
        for pid in names.keys() - readable - frozen
        for entry in [_entry_of(installed, pid)]
    }
    curable = {pid: command for pid, command in sorted(advice.items()) if command}
    groups = {
        "no tree until restarted": set(curable),
        "read": readable,
        "not responding": frozen,
        "no tree, and no switch is known for its toolkit": advice.keys() - curable,
    }
    lines = [
        f"{verdict}: {', '.join(sorted({names[pid] for pid in pids}))}"
        for verdict, pids in groups.items()
        if pids
    ]
    if curable:
        commands = dict.fromkeys(f"  {names[pid]}: {command}" for pid, command in curable.items())
        fix = ("Save your work in each of these, quit it fully, then run its command.", *commands)
        raise CheckFailed("\n".join((*lines, *notes)), "\n".join(fix))
    return "\n".join((*lines, *notes))


def _read_every_window(call: CallTool) -> tuple[dict[int, str], set[int], set[int]]:
    """Each app's name by its pid, the pids that gave a tree, and those that did not answer."""
    names: dict[int, str] = {}
    readable: set[int] = set()
    frozen: set[int] = set()
    for window in listed_windows(call):
        pid, name = window.pid, escape(window.app)
        if pid in readable | frozen:
            continue
        try:
            if not call("read_screen_ax", windowID=window.id).lacks_tree:
                readable.add(pid)
        except ToolError as error:
            if error.code in (Code.WINDOW_NOT_FOUND, Code.BLOCKED_APP):
                continue
            if error.code is not Code.NOT_RESPONDING:
                raise CheckFailed(f"{name}: {error.message}", "Try again.") from None
            frozen.add(pid)
        names[pid] = name
    return names, readable, frozen


def _unlisted_apps(
    installed: InstalledApps, settings: Settings, listed: set[int]
) -> dict[int, str]:
    """Under Wayland, an app that is not on the accessibility bus is in no list of windows."""
    environment = session_environment()
    if not environment.get("WAYLAND_DISPLAY"):
        return {}
    clients = client_pids(environment)
    known = listed | asyncio.run(pids_on_bus())
    found = {}
    for pid in clients - known:
        app, entry = installed.identify(pid, ()), _entry_of(installed, pid)
        # Panels and services are clients too.
        is_app = (entry and entry.listed) or is_browser_or_office(pid)
        if is_app and not is_blocked(app, settings) and not _is_helper(pid, clients | known):
            found[pid] = escape(app.name)
    return found


def _entry_of(installed: InstalledApps, pid: int) -> AppEntry | None:
    return installed.entries().get(installed.identify(pid, ()).bundle_id)


def _is_helper(pid: int, others: set[int]) -> bool:
    """Such as a browser's GPU process."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return any(p.pid in others and p.exe() == process.exe() for p in process.parents())
    return False
