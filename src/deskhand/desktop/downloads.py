"""Notices the files that a browser puts in the workspace, by looking at the folder."""

import asyncio
import os
import time
from contextlib import suppress
from pathlib import Path

# What Chromium and Firefox call a file until it is whole.
_UNFINISHED = (".crdownload", ".part")
_CHROMIUMS_FIRST_DRAFT = (".org.chromium.", ".com.google.Chrome.")
_POLL_SECONDS = 0.03
# Firefox makes an empty file under the final name, a moment apart from its draft.
_PLACEHOLDER_SECONDS = 0.3


class Downloads:
    """Those that one conversation has not been told of."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known = self._names()
        self._awaited: set[str] = set()

    def from_now(self) -> "Downloads":
        return Downloads(self._folder)

    @property
    def has_news(self) -> bool:
        return bool(self._names() - self._known - self._awaited)

    def pass_over(self) -> None:
        self._known = self._names()

    async def collect(self, seconds: float) -> tuple[list[tuple[str, int]], bool]:
        """The new whole files with their sizes, and whether more is coming.

        It waits for each download only once, and no longer than this.
        """
        deadline = time.monotonic() + seconds
        while True:
            names = self._names()
            self._known &= names
            drafts = {name for name in names - self._known if _is_draft(name)}
            files = []
            for name in sorted(names - self._known - drafts):
                with suppress(OSError):
                    facts = (self._folder / name).lstat()
                    is_young = 0 <= time.time() - facts.st_mtime < _PLACEHOLDER_SECONDS
                    if facts.st_size or not (drafts or is_young):
                        files.append((name, facts.st_size))
                    else:
                        drafts.add(name)
            if drafts <= self._awaited or time.monotonic() >= deadline:
                self._awaited = drafts
                self._known.update(name for name, _ in files)
                return files, bool(drafts)
            await asyncio.sleep(_POLL_SECONDS)

    def _names(self) -> set[str]:
        with suppress(OSError), os.scandir(self._folder) as entries:
            return {
                entry.name
                for entry in entries
                if entry.is_file(follow_symlinks=False)
                if _is_draft(entry.name) or not entry.name.startswith(".")
            }
        return set()


def _is_draft(name: str) -> bool:
    return name.endswith(_UNFINISHED) or name.startswith(_CHROMIUMS_FIRST_DRAFT)
