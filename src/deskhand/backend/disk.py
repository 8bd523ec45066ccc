"""What a platform tells of files that are being written. Times are `time.monotonic`'s."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol


@dataclass(eq=False)
class FileWrite:
    """One writing of a file, by whatever program, followed through its renames."""

    path: Path
    first_name: str
    earliest: float
    """It began after this."""

    noticed: float
    latest: float
    """When it was last seen to go on."""

    is_open: bool = False
    is_told: bool = False
    """Set by the desktop. Whatever is then written to the file is another writing."""


class Disk(Protocol):
    async def watch_trees(self, folders: Iterable[Path]) -> None:
        """And their folders that are not hidden, nearest first, up to a limit."""

    async def watch(self, folders: Iterable[Path], since: float) -> None:
        """Only these. Of one that is new, the files written since then count too."""

    def follow(self, pid: int, until: float) -> None:
        """From now on, keeps account of when this process writes."""

    def writes(self, since: float) -> list[FileWrite]:
        """Those noticed since then, up to this moment, oldest first."""

    def bytes_written(self, pid: int, start: float, end: float) -> int | None:
        """To any file. It may count a little before and after. None if the process has ended."""

    def counts_bytes(self, file: Path) -> bool:
        """Whether `bytes_written` takes in what is written to this file."""

    def holds_open(self, pid: int, file: Path) -> bool:
        """For writing."""

    def documents(self, pid: int) -> list[Path]:
        """The files that an app may be working on: those it has open, was given or used lately."""
