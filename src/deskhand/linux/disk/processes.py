"""What /proc tells of a process and its files.

inotify does not say who wrote, and fanotify says it only to root. But the kernel counts the bytes
that each process sends to a disk, and reading that takes 35 µs.
"""

import os
import re
import stat
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

import psutil

_WRITTEN = re.compile(rb"^write_bytes: (\d+)", re.MULTILINE)
# tmpfs and most FUSE file systems are left out of the count.
_COUNTED = ("ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs", "overlay")
_RECENT_FILE = re.compile(r'<bookmark href="(file:[^"]+)"')
_MOST_RISES = 1000


class WriteCounter:
    """When one process wrote how much. Its children count once they have ended."""

    def __init__(self, pid: int) -> None:
        self.until = 0.0
        self._pid = pid
        self._rises: deque[tuple[float, float, int]] = deque(maxlen=_MOST_RISES)
        self._time, self._total = time.monotonic(), self._read()

    def sample(self) -> None:
        now, total = time.monotonic(), self._read()
        if total and self._total is not None and total > self._total:
            self._rises.append((self._time, time.monotonic(), total - self._total))
        self._time, self._total = now, total

    def between(self, start: float, end: float) -> int | None:
        if self._total is None:
            return None
        return sum(size for after, by, size in self._rises if by >= start and after <= end)

    def _read(self) -> int | None:
        try:
            with open(f"/proc/{self._pid}/io", "rb", buffering=0) as file:  # noqa: PTH123 (quicker)
                found = _WRITTEN.search(file.read())
        except OSError:
            return 0 if is_running(self._pid) else None
        return int(found[1]) if found else 0


def is_counted(file: Path) -> bool:
    place = Path(os.path.realpath(file))
    mounts = (each for each in psutil.disk_partitions(all=True) if place.is_relative_to(each[1]))
    # Of those on one folder, the last lies on top.
    nearest = sorted(mounts, key=lambda each: len(each.mountpoint))[-1:]
    return Path("/proc/self/io").exists() and any(each.fstype in _COUNTED for each in nearest)


def open_files(pid: int, for_writing: bool = False) -> list[Path]:
    found = []
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                if not for_writing or descriptor.lstat().st_mode & stat.S_IWUSR:
                    found.append(descriptor.readlink())
    return [each for each in found if each.is_absolute()]


def documents(pid: int) -> list[Path]:
    found = open_files(pid)
    with suppress(psutil.Error, OSError, ValueError):
        process = psutil.Process(pid)
        folder = process.cwd()
        found += [Path(folder, _as_path(word)) for word in process.cmdline()[1:]]
        # File choosers note there what they were given.
        variables = process.environ()
        data = variables.get("XDG_DATA_HOME") or f"{variables.get('HOME')}/.local/share"
        recent = Path(data, "recently-used.xbel").read_text(errors="replace")
        found += [Path(_as_path(each)) for each in _RECENT_FILE.findall(recent)]
    return found


def _as_path(word: str) -> str:
    return unquote(urlsplit(word).path) if word.startswith("file:") else word


def is_running(pid: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False
