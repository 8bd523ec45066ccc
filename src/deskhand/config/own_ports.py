"""The ports on which Deskhand itself listens, which no confined desktop may reach.

Each is noted with its socket's inode, so a note counts for nothing once that socket has closed.
A note is an empty file, which a full disk still has room for.
"""

import os
import socket
from collections.abc import Iterable

from deskhand.config.paths import ports_folder


def note(listener: socket.socket) -> None:
    folder, port = ports_folder(), listener.getsockname()[1]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for earlier in folder.glob(f"{port}-*"):
        earlier.unlink(missing_ok=True)
    (folder / f"{port}-{os.fstat(listener.fileno()).st_ino}").touch()


def among(listeners: Iterable[tuple[int, int]]) -> set[int]:
    """Each listener is a port and an inode."""
    folder = ports_folder()
    return {port for port, inode in listeners if (folder / f"{port}-{inode}").exists()}
