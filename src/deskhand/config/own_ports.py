"""The ports on which Deskhand itself listens, which no confined desktop may reach.

Each is noted with its socket's inode, so a note counts for nothing once that socket has closed.
"""

import os
import socket
from collections.abc import Iterable
from contextlib import suppress

from deskhand.config.paths import ports_folder


def note(listener: socket.socket) -> None:
    ports_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    file = ports_folder() / str(listener.getsockname()[1])
    file.write_text(str(os.fstat(listener.fileno()).st_ino))


def among(listeners: Iterable[tuple[int, int]]) -> set[int]:
    """Each listener is a port and an inode."""
    folder, found = ports_folder(), set()
    for port, inode in listeners:
        with suppress(FileNotFoundError):
            if (folder / str(port)).read_text() == str(inode):
                found.add(port)
    return found
