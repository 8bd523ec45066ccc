"""Starting processes so that none can outlive us, and ending them."""

import ctypes
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 2
_prctl = ctypes.CDLL(None).prctl


def adopt_orphans() -> None:
    """Keeps daemons that detach among our descendants, where `end_descendants` finds them."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def signal_when_parent_ends(signal_number: int) -> None:
    _prctl(_PR_SET_PDEATHSIG, signal_number)


def end_descendants() -> None:
    """Asks first, so that apps can close their files."""
    asked = False
    while descendants := psutil.Process().children(recursive=True):
        for process in descendants:
            with suppress(psutil.Error):
                process.send_signal(signal.SIGKILL if asked else signal.SIGTERM)
        psutil.wait_procs(descendants, timeout=_GRACE_SECONDS)
        asked = True


class Children:
    """The processes that we start or adopt. Call `reap` on every SIGCHLD."""

    def __init__(self) -> None:
        self._started: dict[int, subprocess.Popen[bytes]] = {}

    def start(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        folder: Path,
        *,
        keep_fds: Sequence[int] = (),
        log: bool = False,
    ) -> subprocess.Popen[bytes]:
        """Apps print what is on their screens, so only the desktop's own servers get to `log`."""
        process = subprocess.Popen(
            command,
            env=environment,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=None if log else subprocess.DEVNULL,
            pass_fds=keep_fds,
            start_new_session=True,
            preexec_fn=lambda: signal_when_parent_ends(signal.SIGTERM),
        )
        self._started[process.pid] = process
        return process

    def reap(self) -> None:
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if process := self._started.pop(ended[0], None):
                    process.returncode = os.waitstatus_to_exitcode(ended[1])
