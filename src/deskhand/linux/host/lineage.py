"""Which processes a process came from."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# They start apps for whoever asks, or adopt them. The kernel cuts a name at 15 bytes.
_GO_BETWEENS = ("dbus-", "systemd", "xdg-desktop-por", "flatpak-", "gvfsd", "kdeinit", "klauncher")


class Forebear(NamedTuple):
    pid: int
    session: int
    born: float
    """By `time.monotonic`."""


def lineage(pid: int) -> list[Forebear]:
    """The process, then its parents, for as long as each can have been the cause of the last."""
    found: list[Forebear] = []
    for each, name in _upwards(pid):
        if found:
            was_adopted = found[-1].session not in (found[-1].pid, each.session)
            if was_adopted or each.pid == 1 or name.startswith(_GO_BETWEENS):
                break
        found.append(each)
    return found


def _upwards(pid: int) -> Iterator[tuple[Forebear, str]]:
    """psutil gives a start only to the nearest second."""
    boot = time.monotonic() - time.clock_gettime(time.CLOCK_BOOTTIME)
    with suppress(OSError):
        while pid:
            head, _, tail = Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(") ")
            fields = tail.split()
            born = boot + (int(fields[19]) + 1) / os.sysconf("SC_CLK_TCK")
            yield Forebear(pid, int(fields[3]), born), head.partition("(")[2]
            pid = int(fields[1])
