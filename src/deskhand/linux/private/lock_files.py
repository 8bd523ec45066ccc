"""LibreOffice leaves `.~lock.NAME#` beside each open document when it is ended by a signal.

The person's own LibreOffice would then say that somebody else is editing that file.
"""

import html
import os
import re
import stat
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import unquote_to_bytes

from deskhand.linux.private.libreoffice_recovery import SETTINGS

_DOCUMENT = re.compile(rb'"OriginalURL" oor:op="fuse"><value>file://([^<]+)</value>')
# A lock ends with the profile of the LibreOffice that holds it.
_HOLDER = re.compile(rb",file://([^\n]*)/\.config/libreoffice/4;\s*\Z")
_MOST_BYTES = 2**24


def open_files(pid: int) -> list[Path]:
    """Of the apps under that process. LibreOffice notes a document only some time after opening."""
    import psutil

    found: list[Path] = []
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error, OSError):
                if process.name() == "soffice.bin":
                    found += (Path(file.path) for file in process.open_files())
    return found


def remove_stale_locks(home: Path, documents: Iterable[Path] = ()) -> None:
    """Once the desktop has ended. Apps can forge the list, so only a lock's own text counts."""
    noted: list[Path] = []
    with suppress(OSError):
        urls = _DOCUMENT.findall(_read(home / SETTINGS))
        noted = [_path(html.unescape(url.decode(errors="replace"))) for url in urls]
    for document in {*documents, *noted}:
        with suppress(OSError, ValueError), ExitStack() as files:
            folder = os.open(document.parent, os.O_PATH | os.O_DIRECTORY)
            files.callback(os.close, folder)
            lock = Path(f".~lock.{document.name}#")
            holder = _HOLDER.search(_read(lock, folder))
            # Commas and semicolons in it are escaped.
            if holder and _path(holder[1].replace(b"\\", b"")).samefile(home):
                os.unlink(lock, dir_fd=folder)


def _path(url: str | bytes) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(url)))


def _read(path: Path, folder: int | None = None) -> bytes:
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    with os.fdopen(os.open(path, flags, dir_fd=folder), "rb") as file:
        return file.read(_MOST_BYTES) if stat.S_ISREG(os.fstat(file.fileno()).st_mode) else b""
