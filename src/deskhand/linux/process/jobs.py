"""Telling what commands and terminals left running from the desktop's own servers and apps.

A job can leave its parent, its session and its environment behind, but not its resource limits.
So the mark is a lower limit on file locks, which Linux has not enforced since 2.4.
"""

import resource
from contextlib import suppress
from pathlib import Path

import psutil

from deskhand.backend.session import RunningJob

_RLIMIT_LOCKS = 10


def mark_as_job() -> None:
    """This process, and all that descend from it."""
    most = resource.getrlimit(_RLIMIT_LOCKS)[1]
    lower = 2**30 if most == resource.RLIM_INFINITY else max(most - 1, 0)
    resource.setrlimit(_RLIMIT_LOCKS, (lower, lower))


def running_jobs(in_terminal_apps: bool) -> list[RunningJob]:
    """What an app such as xterm started is known by TERM, which apps themselves are not given."""
    found, unmarked = [], _limit("self")
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error, OSError):
            is_job = _limit(process.pid) != unmarked or (
                in_terminal_apps and "TERM" in process.environ()
            )
            if is_job and process.status() != psutil.STATUS_ZOMBIE:
                found.append(RunningJob(process.pid, process.name(), process.cmdline()))
    return found


def _limit(pid: int | str) -> list[str]:
    lines = Path(f"/proc/{pid}/limits").read_text().splitlines()
    return [line for line in lines if line.startswith("Max file locks")]
