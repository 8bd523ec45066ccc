"""Opens a UNO pipe on a running LibreOffice.

Whoever connects to one can run any code as its user, and LibreOffice checks nobody. So the socket
is made in a folder that only we can enter, and loses its name as soon as we have connected.
"""

import os
import shutil
import socket
import struct
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import uno

# LibreOffice puts this before a pipe's name, whatever TMPDIR says.
_PREFIX = f"/tmp/OSL_PIPE_{os.getuid()}_"
_OPENING_SECONDS = 20
_CLOSING_SECONDS = 0.5


class NoPipe(Exception):
    """The message says why."""


class UnoPipe:
    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._folder = ""

    def open(self) -> Any:
        """LibreOffice's component context."""
        local = uno.getComponentContext()
        resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
        self._folder = tempfile.mkdtemp(prefix=f"{Path(_PREFIX).name}deskhand-", dir="/tmp")
        try:
            self._tell(f"--accept={self._description}", _OPENING_SECONDS)
            deadline = time.monotonic() + _OPENING_SECONDS
            while time.monotonic() < deadline:
                with suppress(uno.getClass("com.sun.star.connection.NoConnectException")):
                    return resolver.resolve(f"uno:{self._description}StarOffice.ComponentContext")
                time.sleep(0.005)
            raise NoPipe("LibreOffice opened no pipe")
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)

    def close(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
            with suppress(NoPipe, OSError):
                self._tell(f"--unaccept={self._description}", _CLOSING_SECONDS)

    @property
    def _description(self) -> str:
        return f"pipe,name={self._folder.removeprefix(_PREFIX)}/pipe;urp;"

    def _tell(self, argument: str, seconds: float) -> None:
        """As a second `soffice` does. Running one could reach another profile's, or start one."""
        with socket.socket(socket.AF_UNIX) as line:
            line.settimeout(seconds)
            line.connect(self._socket_for_arguments())
            peer = line.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII"))
            if struct.unpack("iII", peer)[:2] != (self._pid, os.getuid()):
                raise NoPipe("another process answers for LibreOffice")
            line.recv(100)
            line.sendall(b"InternalIPC::Arguments0,%s\0" % argument.replace(",", r"\,").encode())
            line.recv(100)

    def _socket_for_arguments(self) -> str:
        process, held = Path("/proc", str(self._pid)), set()
        for descriptor in (process / "fd").iterdir():
            with suppress(OSError):
                held.add(str(descriptor.readlink()))
        for line in (process / "net/unix").read_text(errors="replace").splitlines():
            *_, inode, path = line.split()
            if path.startswith(f"{_PREFIX}SingleOfficeIPC") and f"socket:[{inode}]" in held:
                return path
        raise NoPipe("LibreOffice takes no requests from other programs")
