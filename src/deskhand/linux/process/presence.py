"""Which processes make up a desktop.

Each holds a lock on one byte of a file, and the kernel names the holder. So the answer is never
stale, and needs no word from a desktop that may be starting, leaving or stuck.
The file's text is why the desktop last ended.
"""

import fcntl
import os
import struct
from contextlib import suppress
from enum import IntEnum
from pathlib import Path

_FLOCK = struct.Struct("hhqqi4x")
_CAUSE_BYTES = 1024


class ProcessRole(IntEnum):
    KEEPER = 0
    DESKTOP = 1


def claim(file: int, role: ProcessRole) -> None:
    """The role is ours until `file` is closed. Raises BlockingIOError if it is another's."""
    fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, role)


def release(file: int, role: ProcessRole) -> None:
    fcntl.lockf(file, fcntl.LOCK_UN, 1, role)


def record_cause(file: int, cause: str) -> None:
    """Always as long, so the empty one at the start takes the room that a full disk would deny."""
    with suppress(OSError):
        os.pwrite(file, cause.encode(errors="replace")[:_CAUSE_BYTES].ljust(_CAUSE_BYTES), 0)


def holders(path: Path) -> dict[ProcessRole, int]:
    """The process ID for each role that is held. It is not positive if out of our sight."""
    found = {}
    try:
        with path.open() as file:
            for role in ProcessRole:
                question = _FLOCK.pack(fcntl.F_WRLCK, os.SEEK_SET, role, 1, 0)
                kind, *_, pid = _FLOCK.unpack(fcntl.fcntl(file, fcntl.F_GETLK, question))
                if kind != fcntl.F_UNLCK:
                    found[role] = pid
    except FileNotFoundError:
        pass
    return found
