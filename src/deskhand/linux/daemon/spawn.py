"""Starts a desktop's keeper from a command, and follows its progress."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable

from deskhand.backend.platform import StartOptions
from deskhand.config.paths import HOST, DesktopPaths, chosen_home
from deskhand.linux import locales
from deskhand.linux.daemon.handover import PROGRESS, START_VARIABLE

# All that the desktop process learns of the caller's environment. Keys and tokens stay behind.
_INHERITED = """
    HOME PATH TZ PYTHONPATH LD_LIBRARY_PATH
    XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_DATA_DIRS
"""
# And on the person's own desktop: where it is, and how its apps are meant to look and behave.
_SESSION = """
    DISPLAY XAUTHORITY WAYLAND_DISPLAY DBUS_SESSION_BUS_ADDRESS XDG_RUNTIME_DIR
    XDG_SESSION_TYPE XDG_CURRENT_DESKTOP XDG_CONFIG_DIRS XDG_CACHE_HOME
    USER LOGNAME SHELL
    GDK_BACKEND GDK_SCALE GDK_DPI_SCALE GSK_RENDERER GTK_THEME GTK_IM_MODULE
    QT_QPA_PLATFORM QT_QPA_PLATFORMTHEME QT_SCALE_FACTOR QT_SCREEN_SCALE_FACTORS
    QT_IM_MODULE XMODIFIERS XCURSOR_SIZE XCURSOR_THEME GIO_USE_VFS
"""


def spawn(name: str, options: StartOptions, report: Callable[[str], None], seconds: float) -> str:
    ours, theirs = socket.socketpair()
    with DesktopPaths(name).log.open("a+") as log, theirs:
        # The process detaches, and closes its output when there is no more to wait for.
        subprocess.run(
            [sys.executable, "-P", "-m", "deskhand.linux.daemon.keeper", name],
            env=_environment(name, options),
            stdin=subprocess.DEVNULL,
            stdout=theirs.fileno(),
            stderr=log,
            start_new_session=True,
        )
    problems, deadline = [], time.monotonic() + seconds
    with ours, ours.makefile(encoding="utf-8", errors="replace") as lines:
        ours.settimeout(seconds)
        try:
            for line in map(str.strip, lines):
                if line.startswith(PROGRESS):
                    report(line.removeprefix(PROGRESS))
                else:
                    problems.append(line)
                ours.settimeout(max(deadline - time.monotonic(), 0.001))
        except TimeoutError:
            return f"It was not ready after {seconds:g} s."
    return " ".join(problems)


def _environment(name: str, options: StartOptions) -> dict[str, str]:
    inherited = (_INHERITED + _SESSION if name == HOST else _INHERITED).split()
    environment = {key: os.environ[key] for key in inherited if key in os.environ}
    environment |= locales.variables()
    environment[START_VARIABLE] = json.dumps(options)
    if home := chosen_home():
        environment["DESKHAND_HOME"] = str(home)
    return environment
