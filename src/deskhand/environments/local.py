"""Desktops on this machine. Blocking and light to import, because `deskhand call` runs on it."""

import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from deskhand.config.paths import HOST, DesktopPaths, chosen_home, desktops_folder
from deskhand.config.settings import Settings, check_desktop_name, load_settings
from deskhand.errors import Code, ToolError
from deskhand.ipc import protocol
from deskhand.ipc.protocol import START_VARIABLE, StartOptions
from deskhand.linux.process import presence
from deskhand.linux.process.addresses import socket_address
from deskhand.linux.process.presence import ProcessRole
from deskhand.locks import exclusive, within
from deskhand.reply import Reply

START_SECONDS = 30
STOP_SECONDS = 10


# All that the desktop process learns of the caller's environment. Keys and tokens stay behind.
_INHERITED = (
    *("HOME", "PATH", "TZ", "LANG", "LANGUAGE", "LC_ALL", "PYTHONPATH", "LD_LIBRARY_PATH"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_DATA_DIRS"),
)
# And on the person's own desktop: where it is, and how its apps are meant to look and behave.
_SESSION = (
    *("DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"),
    *("XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "XDG_CONFIG_DIRS", "XDG_CACHE_HOME"),
    *("USER", "LOGNAME", "SHELL", "LC_CTYPE", "LC_MESSAGES", "LC_NUMERIC", "LC_TIME", "LC_PAPER"),
    *("GDK_BACKEND", "GDK_SCALE", "GDK_DPI_SCALE", "GSK_RENDERER", "GTK_THEME", "GTK_IM_MODULE"),
    *("QT_QPA_PLATFORM", "QT_QPA_PLATFORMTHEME", "QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS"),
    *("QT_IM_MODULE", "XMODIFIERS", "XCURSOR_SIZE", "XCURSOR_THEME", "GIO_USE_VFS"),
)


@dataclass(frozen=True)
class Attachment:
    socket: socket.socket
    greeting: protocol.Greeting


@dataclass(frozen=True)
class DesktopStatus:
    name: str
    home: Path
    pid: int | None


def attach(
    name: str, settings: Settings | None = None, report: Callable[[str], None] = lambda _: None
) -> Attachment:
    """Connects to a desktop. One that is not running is started first, with these settings."""
    check_desktop_name(name)
    settings = settings or load_settings()
    options = StartOptions(*(getattr(settings, field) for field in StartOptions._fields))
    with _failures_explained(name):
        attachment = _connect(DesktopPaths(name)) or _start(name, options, report)
    seen = attachment.greeting
    missing = {*options.share} - {*seen["share"]}
    missing |= {*options.share_read_only} - {*seen["share"], *seen["share_read_only"]}
    if missing and not seen["why_unconfined"]:
        attachment.socket.close()
        raise ToolError(
            Code.UNAVAILABLE,
            f"Desktop {name} is running without {min(missing)}, and folders are shared only at its "
            f"start. Save its work, run `deskhand stop --desktop {name}`, then try again.",
        )
    return attachment


def find(name: str) -> Attachment | None:
    """Connects to a desktop if it is running."""
    with _failures_explained(name):
        return _connect(DesktopPaths(name))


@contextmanager
def _failures_explained(name: str) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise ToolError(
            Code.UNAVAILABLE,
            f"Desktop {name} has not answered for {START_SECONDS:g} s. "
            f"Run `deskhand stop --desktop {name}`, which loses its unsaved work, then try again.",
        ) from None
    except OSError as error:
        raise ToolError(Code.UNAVAILABLE, f"Desktop {name} cannot be reached: {error}.") from None


def call_once(
    name: str, tool: str, arguments: Mapping[str, object], settings: Settings | None = None
) -> Reply:
    """One call in the conversation that all `deskhand call` commands on a desktop share."""
    request = protocol.request_line(protocol.Call(tool, arguments), 1, "call")
    with attach(name, settings).socket as connection, connection.makefile("rb") as lines:
        connection.settimeout(protocol.ANSWER_SECONDS)
        with suppress(OSError):
            connection.sendall(request)
            if (line := lines.readline()).endswith(b"\n"):
                return protocol.reply_from(protocol.answer_in(protocol.decode(line)))
    raise protocol.connection_lost(name, why_stopped(name))


def list_desktops() -> list[DesktopStatus]:
    names = sorted(home.parent.name for home in desktops_folder().glob("*/home"))
    return [DesktopStatus(name, DesktopPaths(name).home, _running_pid(name)) for name in names]


def stop(name: str) -> bool:
    """Returns once the desktop and all its apps have ended; False if it was not running."""
    check_desktop_name(name)
    paths = DesktopPaths(name)
    try:
        if not presence.holders(paths.life_lock):
            return False
        # Else a client could start the next desktop while we wait for this one to end.
        with exclusive(paths.start_lock, 2 * START_SECONDS):
            _end(paths)
    except OSError as error:
        raise ToolError(Code.UNAVAILABLE, f"Desktop {name} cannot be stopped: {error}.") from None
    return True


@contextmanager
def scratch_desktop(purpose: str) -> Iterator[str]:
    """The name of a new desktop, which is stopped and deleted afterwards."""
    name = f"{purpose}-{os.urandom(4).hex()}"
    try:
        yield name
    finally:
        with suppress(OSError):
            remove(name)


def remove(name: str) -> None:
    """Stops it, and deletes its home. Raises OSError too."""
    import shutil

    paths = DesktopPaths(name)
    if os.path.exists(paths.state):  # noqa: PTH110 (Path's raises where access is denied)
        stop(name)
    for folder, subfolders, _ in os.walk(paths.folder):
        for each in (Path(folder, name) for name in subfolders):
            if not each.is_symlink():
                each.chmod(0o700)  # Some tools leave folders that cannot be written to.
    for doomed in (paths.folder, paths.state):
        with suppress(FileNotFoundError):
            shutil.rmtree(doomed)


def why_stopped(name: str) -> str:
    """For one that has hung up. It waits for the keeper, which may have the last word."""
    with suppress(OSError):
        lock = DesktopPaths(name).life_lock
        leaving = presence.holders(lock).get(ProcessRole.KEEPER)
        within(STOP_SECONDS, lambda: presence.holders(lock).get(ProcessRole.KEEPER, -1) != leaving)
        if cause := lock.read_text(errors="replace").strip():
            return cause
    return "It was killed, or the machine was restarted."


def interrupt(name: str) -> None:
    """Ends a desktop even in the middle of its start, which `stop` would wait for."""
    with _failures_explained(name):
        _end(DesktopPaths(name))


def _end(paths: DesktopPaths) -> None:
    # The keeper is killed last, because it is what cleans up after a killed desktop process.
    for roles, signal_number in (
        (set(ProcessRole), signal.SIGTERM),
        ({ProcessRole.DESKTOP}, signal.SIGKILL),
        (set(ProcessRole), signal.SIGKILL),
    ):
        for role, pid in presence.holders(paths.life_lock).items():
            if pid <= 0:
                raise ProcessLookupError("it runs in another container or on another machine")
            with suppress(ProcessLookupError):
                if role in roles:
                    os.kill(pid, signal_number)
                os.kill(pid, signal.SIGCONT)
        if within(STOP_SECONDS, lambda: not presence.holders(paths.life_lock)):
            return
    raise TimeoutError("its process does not end even when killed")


def _running_pid(name: str) -> int | None:
    try:
        pids = presence.holders(DesktopPaths(name).life_lock)
    except OSError as error:
        raise ToolError(Code.UNAVAILABLE, f"Desktop {name} cannot be reached: {error}.") from None
    return pids.get(ProcessRole.DESKTOP, pids.get(ProcessRole.KEEPER))


def _connect(paths: DesktopPaths) -> Attachment | None:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(START_SECONDS)
        with suppress(FileNotFoundError, ConnectionError):
            with socket_address(paths.socket) as address:
                connection.connect(address)
            with connection.makefile("rb") as lines:
                # A desktop that is just leaving hangs up without a greeting.
                if line := lines.readline():
                    greeting = protocol.greeting_from(line, paths.state.name)
                    return Attachment(connection.dup(), greeting)
    return None


def _start(name: str, options: StartOptions, report: Callable[[str], None]) -> Attachment:
    for folder in (*options.share, *options.share_read_only):
        if not Path(folder).is_dir() or folder == "/":
            problem = "would leave nothing confined" if folder == "/" else "is not a folder"
            raise ToolError(Code.INVALID_ARGUMENT, f"{folder} cannot be shared: it {problem}.")
    paths = DesktopPaths(name)
    paths.state.mkdir(mode=0o700, parents=True, exist_ok=True)
    paths.state.chmod(0o700)
    with exclusive(paths.start_lock, 2 * START_SECONDS):
        if attachment := _connect_unless_gone(paths, START_SECONDS):
            return attachment
        problem = _spawn(name, options, report)
        if attachment := _connect_unless_gone(paths, 0 if problem else START_SECONDS):
            return attachment
    raise ToolError(
        Code.UNAVAILABLE,
        f"Desktop {name} did not start. {problem or why_stopped(name)} "
        f"Run `deskhand doctor`, or see {paths.log}.",
    )


def _connect_unless_gone(paths: DesktopPaths, seconds: float) -> Attachment | None:
    """Sees a desktop through its start or its exit. One that gets through neither is ended."""
    attachment = None

    def is_decided() -> bool:
        nonlocal attachment
        attachment = _connect(paths)
        return bool(attachment or not presence.holders(paths.life_lock))

    if not within(seconds, is_decided):
        _end(paths)
    return attachment


def _spawn(name: str, options: StartOptions, report: Callable[[str], None]) -> str:
    """Returns once the desktop listens, or with the reason why it does not."""
    import subprocess  # Only a cold start pays for this import.

    paths = DesktopPaths(name)
    inherited = (*_INHERITED, *(_SESSION if name == HOST else ()))
    environment = {key: os.environ[key] for key in inherited if key in os.environ}
    environment[START_VARIABLE] = options.encode()
    if home := chosen_home():
        environment["DESKHAND_HOME"] = str(home)
    with suppress(FileNotFoundError):
        paths.log.replace(paths.earlier_log)
    ours, theirs = socket.socketpair()
    with paths.log.open("a+") as log, theirs:
        # The process detaches, and closes its output when there is no more to wait for.
        subprocess.run(
            [sys.executable, "-P", "-m", "deskhand.linux.daemon.keeper", name],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=theirs.fileno(),
            stderr=log,
            start_new_session=True,
        )
    problems, deadline = [], time.monotonic() + START_SECONDS
    with ours, ours.makefile(encoding="utf-8", errors="replace") as lines:
        ours.settimeout(START_SECONDS)
        try:
            for line in map(str.strip, lines):
                if line.startswith(protocol.PROGRESS):
                    report(line.removeprefix(protocol.PROGRESS))
                else:
                    problems.append(line)
                ours.settimeout(max(deadline - time.monotonic(), 0.001))
        except TimeoutError:
            return f"It was not ready after {START_SECONDS:g} s."
    return " ".join(problems)
