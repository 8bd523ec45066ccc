"""How long a command and a desktop take to start, beside the least that they could."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.contenders import DESKHAND
from benchmarks.stage import scratch_home
from benchmarks.timing import OURS, Row, Samples, interleave, require
from deskhand.environments import local
from deskhand.linux.private.home import SKELETON
from deskhand.linux.private.session import SCREEN
from deskhand.linux.x11.display import Display

CALL, COLD_START = "`deskhand call`", "Cold start"
_PYTHON = [sys.executable, "-c", "pass"]


def measure(runs: int) -> Iterator[Row]:
    with scratch_home() as home:
        times = interleave({OURS: _call, "bare": _python}, runs)
        yield Row(CALL, "`python -c pass`", times[OURS], times["bare"], is_baseline=True)
        times = interleave({OURS: _cold_call, "bare": lambda s: _servers_alone(home, s)}, runs)
        yield Row(
            COLD_START,
            "X, buses, Openbox and Python alone",
            times[OURS],
            times["bare"],
            is_baseline=True,
        )


def _call(samples: Samples) -> None:
    with samples.timing():
        reply = subprocess.check_output([DESKHAND, "call", "list_windows"])
    require(b"(0 total)" in reply, "It did not list the windows.")


def _cold_call(samples: Samples) -> None:
    local.stop("main")
    _call(samples)


def _python(samples: Samples) -> None:
    with samples.timing():
        subprocess.check_output(_PYTHON)


def _servers_alone(home: Path, samples: Samples) -> None:
    """Side by side wherever they can be."""
    bus = f"unix:path={home}/bus"
    environment = os.environ | {"DBUS_SESSION_BUS_ADDRESS": bus, "XDG_RUNTIME_DIR": str(home)}
    environment |= {"DISPLAY": (name := f":{60_000 + os.getpid() % 5000}"), "HOME": str(home)}
    with ExitStack() as servers:

        def start(*command: str) -> subprocess.Popen[bytes]:
            server = subprocess.Popen(
                command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
            servers.callback(servers.enter_context(server).terminate)
            return server

        with samples.timing():
            subprocess.check_output(_PYTHON)
            x = start(
                "Xvnc", name, "-geometry", SCREEN, "-rfbport", "-1", "-noreset", "-displayfd", "1"
            )
            session = start("dbus-daemon", "--session", f"--address={bus}", "--print-address")
            require(all(each.stdout and each.stdout.readline() for each in (x, session)), "No X.")
            start("openbox", "--sm-disable", "--config-file", str(SKELETON / "openbox.xml"))
            _start_accessibility_bus(environment)
            display = Display(name)
            while not display.numbers(display.root, "_NET_SUPPORTING_WM_CHECK"):
                time.sleep(0.001)
        display.connection.disconnect()


def _start_accessibility_bus(environment: dict[str, str]) -> None:
    def ask(bus: str, *call: str) -> str:
        command = ["dbus-send", bus, "--print-reply=literal", *call]
        return subprocess.check_output(command, env=environment, text=True).strip()

    address = ask("--session", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")
    ask(f"--bus={address}", "--dest=org.a11y.atspi.Registry", "/", "org.freedesktop.DBus.Peer.Ping")
