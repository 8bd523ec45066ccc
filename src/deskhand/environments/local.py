"""Desktops on this machine. Blocking and light to import, because `deskhand call` runs on it."""

import fcntl
import json
import os
import select
import signal
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from deskhand import wire
from deskhand.errors import Code, ToolError
from deskhand.paths import DesktopPaths, desktops_folder
from deskhand.reply import Reply
from deskhand.settings import DESKTOP_VARIABLES

START_SECONDS = 30
STOP_SECONDS = 10
# Past every tool's own deadline: only a desktop process that is itself stuck takes this long.
ANSWER_SECONDS = 660

# All that the desktop process learns of the caller's environment. Keys and tokens stay behind.
_INHERITED = (
    *("HOME", "PATH", "TZ", "LANG", "LANGUAGE", "LC_ALL", "PYTHONPATH"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_DATA_DIRS"),
    *("DESKHAND_HOME", "DESKHAND_IDLE_SECONDS"),
)


@dataclass(frozen=True)
class Attachment:
    socket: socket.socket
    pid: int
    protocol: int


@dataclass(frozen=True)
class DesktopStatus:
    name: str
    home: Path
    pid: int | None


def attach(name: str) -> Attachment:
    """Connects to a desktop, which is started first if it is not running."""
    if name == "host":
        raise ToolError(
            Code.UNAVAILABLE,
            "This version cannot work the host desktop. Name a private one, such as main.",
        )
    paths = DesktopPaths(name)
    try:
        attachment = _connect(paths) or _start(name, paths)
    except OSError as error:
        raise ToolError(Code.UNAVAILABLE, f"Desktop {name} cannot be reached: {error}.") from None
    if attachment.protocol != wire.PROTOCOL:
        attachment.socket.close()
        raise ToolError(
            Code.UNAVAILABLE,
            f"Desktop {name} runs another version of Deskhand. "
            f"Run `deskhand stop --desktop {name}`, then try again.",
        )
    return attachment


def call_params(tool: str, arguments: Mapping[str, object]) -> wire.Frame:
    variables = {name: os.environ[name] for name in DESKTOP_VARIABLES if name in os.environ}
    return {"tool": tool, "arguments": dict(arguments), "variables": variables}


def call_once(name: str, tool: str, arguments: Mapping[str, object]) -> Reply:
    """One call in the conversation that all `deskhand call` commands on a desktop share."""
    params = call_params(tool, arguments) | {"conversation": "call"}
    with attach(name).socket as connection, connection.makefile("rb") as lines:
        connection.settimeout(ANSWER_SECONDS)
        with suppress(OSError):
            connection.sendall(wire.encode({"id": 1, "method": "call", "params": params}))
            if (line := lines.readline()).endswith(b"\n"):
                return wire.reply_from(json.loads(line))
    raise connection_lost(name)


def connection_lost(name: str) -> ToolError:
    return ToolError(
        Code.UNAVAILABLE,
        f"Desktop {name} stopped before it answered, so the call may have run in part. "
        f"The next call starts it again. Its log is {DesktopPaths(name).log}.",
    )


def list_desktops() -> list[DesktopStatus]:
    names = sorted(home.parent.name for home in desktops_folder().glob("*/home"))
    return [DesktopStatus(name, DesktopPaths(name).home, _running_pid(name)) for name in names]


def stop(name: str) -> bool:
    """Returns once the desktop and all its apps have ended; False if it was not running."""
    pid = _running_pid(name)
    if pid is None:
        return False
    with suppress(ProcessLookupError):
        process = os.pidfd_open(pid)
        signal.pidfd_send_signal(process, signal.SIGTERM)
        if not select.select([process], [], [], STOP_SECONDS)[0]:
            signal.pidfd_send_signal(process, signal.SIGKILL)
        os.close(process)
    with DesktopPaths(name).life_lock.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
    return True


def _running_pid(name: str) -> int | None:
    """Asks the kernel who listens, so that a stuck desktop is found too."""
    connection = _open_socket(DesktopPaths(name))
    if connection is None:
        return None
    with connection:
        credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    return int.from_bytes(credentials[:4], sys.byteorder)


def _open_socket(paths: DesktopPaths) -> socket.socket | None:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(START_SECONDS)
    try:
        with wire.socket_address(paths.socket) as address:
            connection.connect(address)
    except (FileNotFoundError, ConnectionRefusedError):
        connection.close()
        return None
    return connection


def _connect(paths: DesktopPaths) -> Attachment | None:
    connection = _open_socket(paths)
    if connection is None:
        return None
    # A desktop that is just leaving hangs up without a greeting.
    with suppress(ConnectionError), connection.makefile("rb") as lines:
        if line := lines.readline():
            greeting = json.loads(line)
            return Attachment(connection, greeting["pid"], greeting["protocol"])
    connection.close()
    return None


def _start(name: str, paths: DesktopPaths) -> Attachment:
    import subprocess  # Only a cold start pays for this import.

    paths.state.mkdir(mode=0o700, parents=True, exist_ok=True)
    with paths.start_lock.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if attachment := _connect(paths):
            return attachment
        environment = {key: os.environ[key] for key in _INHERITED if key in os.environ}
        with paths.log.open("w") as log:
            # The process detaches, and closes its output once it listens or has said why not.
            try:
                problem = subprocess.run(
                    [sys.executable, "-P", "-m", "deskhand.service", name],
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    start_new_session=True,
                    timeout=START_SECONDS,
                    text=True,
                ).stdout.strip()
            except subprocess.TimeoutExpired:
                problem = f"It was not ready after {START_SECONDS} s."
        if attachment := _connect(paths):
            return attachment
    raise ToolError(
        Code.UNAVAILABLE,
        f"Desktop {name} did not start. {problem or 'It ended at once.'} "
        f"Run `deskhand doctor`, or see {paths.log}.",
    )
