"""Whether a file that was written is a step's doing.

No system tells an ordinary user who wrote a file. So the step's app must have written as many bytes
as the file has, and then there are three ways: its window names the file, or the file is a
download, or the app wrote at that very moment and nothing else explains the file.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from deskhand.backend.disk import Disk, FileWrite
from deskhand.backend.types import Window
from deskhand.desktop.saves import names

# How long after a step its file may begin.
SAVE_SECONDS = 10
DOWNLOAD_SECONDS = 600
# A folder in which something else was written this shortly before a step is another program's.
BUSY_FOLDER_SECONDS = 1


class Credit(Enum):
    NAMED = auto()
    DOWNLOAD = auto()
    SHARED_DOWNLOAD = auto()
    """Another conversation has just worked the same browser."""

    TIMED = auto()


@dataclass(eq=False)
class Cause:
    """A conversation's latest step in one app."""

    windows: Sequence[Window]
    """The one that it worked, then those that own it."""

    neighbours: Sequence[Window]
    """All on the desktop."""

    shows_pages: bool
    """Such an app writes its caches all the time, and anyone may choose its title."""

    titles: list[str] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)
    """What its windows have lately held that may be a file's name."""

    addresses: Sequence[str] = ()
    """Those that the step opens."""

    is_launch: bool = False
    """Then its app wrote before it could be followed."""

    is_slow: bool = False
    start: float = 0
    end: float = math.inf

    @property
    def pids(self) -> set[int]:
        return {each.pid for each in self.windows}

    def names(self, file: Path) -> bool:
        name, stem = file.name, file.stem
        return any(names.is_in_title(name, each) for each in self.titles) or any(
            names.is_in_field(name, each) for each in self.fields if stem in each
        )

    def fetches(self, file: Path) -> bool:
        return any(names.is_in_address(file.name, each) for each in self.addresses)

    def counts(self, disk: Disk, start: float, end: float = math.inf) -> list[int | None]:
        return [disk.bytes_written(pid, start, end) for pid in self.pids]

    def is_writing(self, disk: Disk, write: FileWrite) -> bool:
        return write.is_open and any(disk.holds_open(pid, write.path) for pid in self.pids)

    def has_written(self, disk: Disk, write: FileWrite) -> bool:
        """Enough for this file. An app that has saved and ended has no count any more."""
        counts = self.counts(disk, self.start)
        if self.is_launch or None in counts or sum(filter(None, counts)) >= size_of(write.path):
            return True
        return self.is_writing(disk, write) or not disk.counts_bytes(write.path)


@dataclass(frozen=True)
class Evidence:
    disk: Disk
    roots: Sequence[Path]
    rivals: Sequence[Cause]
    """Other conversations' steps."""

    writes: Sequence[FileWrite]
    """From a little before the step."""

    def credit(self, cause: Cause, write: FileWrite) -> Credit | None:
        is_download = cause.shows_pages and names.is_download_draft(write.first_name)
        patience = DOWNLOAD_SECONDS if is_download or cause.is_slow else SAVE_SECONDS
        if not cause.start <= write.noticed <= cause.end + patience:
            return None
        rivals = [e for e in self.rivals if e.pids & cause.pids and e.start <= write.noticed]
        if cause.names(write.path):
            is_theirs = any(e.start > cause.start and e.names(write.path) for e in rivals)
            return None if is_theirs or not cause.has_written(self.disk, write) else Credit.NAMED
        if any(each.names(write.path) for each in rivals):
            return None
        if is_download:
            return self._download(cause, write, rivals)
        is_alone = all(each.end < cause.start for each in rivals)
        return Credit.TIMED if is_alone and self._is_timed(cause, write) else None

    def _download(self, cause: Cause, write: FileWrite, rivals: list[Cause]) -> Credit | None:
        if not cause.has_written(self.disk, write):
            return None
        recent = (each for each in (cause, *rivals) if write.noticed <= each.end + SAVE_SECONDS)
        if askers := [each for each in recent if each.fetches(write.path)]:
            return Credit.DOWNLOAD if max(askers, key=lambda e: e.start) is cause else None
        if any(each.start > cause.end + SAVE_SECONDS for each in rivals):
            return None
        is_shared = any(each.end + SAVE_SECONDS > cause.start for each in rivals)
        return Credit.SHARED_DOWNLOAD if is_shared else Credit.DOWNLOAD

    def _is_timed(self, cause: Cause, write: FileWrite) -> bool:
        path = write.path
        if cause.shows_pages or write.noticed > cause.end or not self._wrote_then(cause, write):
            return False
        if not self._is_persons(cause, path) or any(each.blocked for each in cause.neighbours):
            return False
        if any(names.is_in_title(path.name, each.title) for each in cause.neighbours):
            return False  # Another window's document.
        for other in self.writes:
            if other is write or names.is_apps_own(other.path.name):
                continue
            is_beside = other.path.parts[:-1] == path.parts[:-1]
            if other.noticed >= cause.start and cause.names(other.path):
                # That explains the bytes. Only more of the same export can come with it.
                if not (is_beside and path.name.startswith(other.path.stem)):
                    return False
            elif is_beside and self._is_foreign(cause, other):
                return False
        return True

    def _is_foreign(self, cause: Cause, write: FileWrite) -> bool:
        if write.is_told or not self._is_persons(cause, write.path):
            return False
        return write.noticed < cause.start or not self._wrote_then(cause, write)

    def _wrote_then(self, cause: Cause, write: FileWrite) -> bool:
        written = sum(filter(None, cause.counts(self.disk, write.earliest, write.latest)))
        return written >= max(size_of(write.path), 1) or cause.is_writing(self.disk, write)

    def _is_persons(self, cause: Cause, file: Path) -> bool:
        """An app calls its own files and folders after itself."""
        inside = [file.relative_to(each) for each in self.roots if file.is_relative_to(each)]
        if not inside or (names.is_apps_own(file.name) and not names.is_draft(file.name)):
            return False
        *folders, _ = min(inside, key=lambda each: len(each.parts)).parts
        aliases = {alias for window in cause.windows for alias in window.app.aliases}
        is_hidden = any(each.startswith(".") for each in folders)
        return not is_hidden and aliases.isdisjoint(map(str.lower, (*folders[:1], file.stem)))


def size_of(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0
