"""How long a command and a desktop take to start, beside the least that they could."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks import model
from benchmarks.contenders import DESKHAND, Deskhand
from benchmarks.stage import scratch_home
from benchmarks.timing import OURS, Row, Samples, Trial, interleave, require
from deskhand.environments import local
from deskhand.linux.private.home import SKELETON
from deskhand.linux.private.session import SCREEN
from deskhand.linux.x11.display import Display

_PYTHON = [sys.executable, "-c"]
_IMPORT = "import gc, os; gc.disable(); import {}; os._exit(0)"


def measure(runs: int) -> Iterator[Row]:
    def compare(measure: str, ours: Trial, baseline: str, bare: Trial) -> Row:
        times = interleave({OURS: ours, "bare": bare}, runs)
        return Row(measure, baseline, times[OURS], times["bare"], is_baseline=True)

    with scratch_home() as home:
        yield compare("`deskhand call`", _call, "`python -c pass`", _python)
        parts = "X, buses, Openbox and Python alone"
        yield compare("Cold start", _cold(_call), parts, partial(_servers_alone, home))
        imports = partial(_python, code=_IMPORT.format("mcp.server.lowlevel"))
        yield compare("`mcp` lists its tools", _mcp, "importing the MCP SDK", imports)
        imports = partial(_python, code=_IMPORT.format("pydantic_ai.models.openai"))
        sdk = "importing pydantic-ai and OpenAI's SDK"
        yield compare("`run` reaches the model", _run, sdk, imports)
        yield compare("The same, with a cold start", _cold(_run), sdk, imports)


def _call(samples: Samples) -> None:
    with samples.timing():
        reply = subprocess.check_output([DESKHAND, "call", "list_windows"])
    require(b"(0 total)" in reply, "It did not list the windows.")


def _mcp(samples: Samples) -> None:
    with samples.timing():
        server = Deskhand()
        tools = server.tools()
    server.close()
    require("perform" in tools, "It did not list the tools.")


def _run(samples: Samples) -> None:
    heard = []

    def answer(request: model.Message) -> model.Message:
        heard.append(time.perf_counter())
        return model.look_and_finish(request)

    with model.serving(answer) as flags:
        start = time.perf_counter()
        ended = subprocess.run([DESKHAND, "run", "Look", *flags], capture_output=True, text=True)
    require(ended.returncode == 0, ended.stdout + ended.stderr)
    samples.values.append(1000 * (heard[0] - start))


def _cold(trial: Trial) -> Trial:
    def after_a_stop(samples: Samples) -> None:
        local.stop("main")
        trial(samples)

    return after_a_stop


def _python(samples: Samples, code: str = "pass") -> None:
    with samples.timing():
        subprocess.check_output([*_PYTHON, code])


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
            subprocess.check_output([*_PYTHON, "pass"])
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
