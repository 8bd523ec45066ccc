"""Starting processes so that none can outlive us, and ending them."""

import ctypes
import os
import signal
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from deskhand import logs

_PR_SET_PDEATHSIG = 1
_PR_SET_DUMPABLE = 4
_PR_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 2
_PIPE_BYTES = 2**16
_LONGEST_LINE = 500
_prctl = ctypes.CDLL(None).prctl


def adopt_orphans() -> None:
    """Keeps daemons that detach among our descendants, where `end_descendants` finds them."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def signal_when_parent_ends(signal_number: int) -> None:
    _prctl(_PR_SET_PDEATHSIG, signal_number)


def hide_from_children() -> None:
    """They can then neither trace us nor borrow our descriptors through /proc."""
    _prctl(_PR_SET_DUMPABLE, 0)


def end_descendants() -> None:
    """Asks first, so that they can close their files."""
    signal_number = signal.SIGTERM
    while _signal_and_wait(dict.fromkeys(psutil.Process().children(recursive=True), signal_number)):
        signal_number = signal.SIGKILL


def ask_to_end(pids: Iterable[int]) -> None:
    wanted = set(pids)
    children = [child for child in psutil.Process().children() if child.pid in wanted]
    _signal_and_wait({child: _orderly_signal(child) for child in children})


def _orderly_signal(process: psutil.Process) -> int:
    """On SIGTERM, Chromium leaves without writing its newest cookies."""
    with suppress(psutil.Error):
        if process.name() in ("chromium", "chromium-browser", "chrome"):
            return signal.SIGHUP
    return signal.SIGTERM


def _signal_and_wait(signals: Mapping[psutil.Process, int]) -> bool:
    """False if none took the signal. A program that an app ran with sudo is beyond our reach."""
    reached = []
    for process, signal_number in signals.items():
        with suppress(psutil.AccessDenied):
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal_number)
                process.resume()
            reached.append(process)
    psutil.wait_procs(reached, timeout=_GRACE_SECONDS)
    return bool(reached)


class Children:
    """The processes that we start or adopt. Call `reap` on every SIGCHLD."""

    def __init__(self) -> None:
        self._started: dict[int, subprocess.Popen[bytes]] = {}
        self._on_end: dict[int, Callable[[], None]] = {}
        self._logged: dict[int, str] = {}

    def start(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        folder: Path,
        *,
        keep_fds: Sequence[int] = (),
        log: bool = False,
        outlives_us: bool = False,
        source: int = subprocess.DEVNULL,
        output: int = subprocess.DEVNULL,
        errors: int | None = None,
        in_child: Callable[[], None] = lambda: None,
    ) -> subprocess.Popen[bytes]:
        """Apps print what is on their screens, so only the desktop's own servers get to `log`.

        Errors go with the output, unless they are given a place.
        """

        def prepare() -> None:
            signal_when_parent_ends(signal.SIGTERM)
            in_child()
            if os.isatty(1):
                os.login_tty(1)

        errors = output if errors is None else errors
        if log:
            # Not blocking, or a server could wait for us while we wait for it.
            reader, errors = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
            self._logged[reader] = command[0]
        process = subprocess.Popen(
            command,
            env=environment,
            cwd=folder,
            stdin=source,
            stdout=output,
            stderr=errors,
            pass_fds=keep_fds,
            start_new_session=True,
            preexec_fn=None if outlives_us else prepare,
        )
        if log:
            os.close(errors)
        self._started[process.pid] = process
        return process

    def log_output(self) -> None:
        for reader, program in self._logged.items():
            with suppress(BlockingIOError):
                lines = os.read(reader, _PIPE_BYTES).decode(errors="replace").splitlines()
                for line in filter(None, map(str.strip, lines)):
                    logs.note("output", program=program, text=line[:_LONGEST_LINE])

    def when_ended(self, process: subprocess.Popen[bytes], tell: Callable[[], None]) -> None:
        self._on_end[process.pid] = tell

    @property
    def pids(self) -> set[int]:
        """Of those that we started and that still run."""
        return set(self._started)

    def reap(self) -> None:
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if process := self._started.pop(ended[0], None):
                    process.returncode = os.waitstatus_to_exitcode(ended[1])
                if tell := self._on_end.pop(ended[0], None):
                    tell()
