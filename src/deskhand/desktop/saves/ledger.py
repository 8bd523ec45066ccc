"""Which files a conversation's steps have written, and which are still under way."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from weakref import WeakSet

from deskhand.backend.disk import Disk, FileWrite
from deskhand.backend.types import Window
from deskhand.desktop.saves import credit, names
from deskhand.desktop.saves.credit import Cause, Credit, Evidence
from deskhand.desktop.sharing.occupant import Occupant

_POLL_SECONDS = 0.03
_SAVE_WAIT_SECONDS = 10
_DOWNLOAD_WAIT_SECONDS = 2
# A file that an app keeps open is whole once it has been left alone for this long.
_IDLE_SECONDS = 3
# Between its closing and its rename.
_DRAFT_SECONDS = 0.3
# A folder on a network may hang.
_FOLDER_SECONDS = 1
_FIRST_WATCH_SECONDS = 0.2
_MOST_NAMES = 16


class SavedFile(NamedTuple):
    path: Path
    size: int
    is_sure: bool
    """Or else it may be another conversation's download."""


class SaveWatch:
    """What the conversations on one desktop have in common."""

    def __init__(self, disk: Disk, home: Path, roots: Callable[[], list[Path]]) -> None:
        self.disk = disk
        self.home = home
        self.roots = roots
        """The folders in which the person has their files."""

        self.ledgers: WeakSet[Ledger] = WeakSet()
        self._crawls: dict[Path, asyncio.Task[None]] = {}

    def start(self) -> asyncio.Task[None] | None:
        """Returns the work of it, if there are new folders to watch."""
        if new := [each for each in self.roots() if each not in self._crawls]:
            self._crawls |= dict.fromkeys(new, asyncio.create_task(self.disk.watch_trees(new)))
        return self._crawls[new[0]] if new else None


class Ledger:
    def __init__(self, watch: SaveWatch | None, occupant: Occupant) -> None:
        self.occupant = occupant
        self.causes: dict[int, Cause] = {}
        """By process."""

        self.count = 0
        """Rises with each file that is whole, or is known to be coming."""

        self._watch = watch
        self._current: Cause | None = None
        self._judged_until = time.monotonic()
        self._judged: dict[FileWrite, float] = {}
        """How far each had got by then."""

        self._ours: WeakSet[FileWrite] = WeakSet()
        self._under_way: dict[FileWrite, tuple[Cause, Credit]] = {}
        self._awaited: set[FileWrite] = set()
        self._untold: dict[Path, SavedFile] = {}
        self._searched: object = None
        if watch:
            watch.ledgers.add(self)

    @property
    def has_news(self) -> bool:
        self.look()
        return bool(self._untold) or self.is_under_way

    @property
    def rivals(self) -> list[Cause]:
        """The latest steps of the other conversations."""
        ledgers = self._watch.ledgers if self._watch else ()
        others = (each for each in ledgers if each is not self and not each.occupant.has_left)
        return [cause for each in others for cause in each.causes.values()]

    @property
    def is_under_way(self) -> bool:
        return bool(self._under_way.keys() - self._awaited)

    def app_has_written(self, since: float = 0) -> bool:
        """Anything at all, in the step at hand."""
        if not (self._watch and (cause := self._current)) or cause.shows_pages:
            return False
        return any(cause.counts(self._watch.disk, max(since, cause.start)))

    def has_more_than(self, count: int) -> bool:
        self.look()
        return self.count > count

    def prepare(self) -> None:
        """Starts watching while there is time to spare, so that the first step need not."""
        if self._watch:
            self._watch.start()

    async def begin(self, cause: Cause) -> None:
        """Just before a step's input."""
        if not self._watch:
            return
        if crawl := self._watch.start():
            await asyncio.wait([crawl], timeout=_FIRST_WATCH_SECONDS)
        self.end()
        self._current, cause.start = cause, time.monotonic()
        for pid in cause.pids:
            self._watch.disk.follow(pid, cause.start + credit.DOWNLOAD_SECONDS)
            if earlier := self.causes.get(pid):
                self.note_names(earlier.titles, earlier.fields)
            self.causes[pid] = cause

    def include(self, window: Window) -> None:
        """One that the step has started."""
        if self._watch and (cause := self._current) and window.pid not in cause.pids:
            cause.windows, cause.is_launch = [window], True
            self._watch.disk.follow(window.pid, cause.start + credit.DOWNLOAD_SECONDS)
            self.causes[window.pid] = cause

    def note_names(self, titles: Iterable[str], fields: Iterable[str]) -> None:
        """What the step's windows say that may name its file."""
        if cause := self._current:
            cause.titles = _latest(*cause.titles, *(() if cause.shows_pages else titles))
            cause.fields = _latest(*cause.fields, *fields)

    def note_titles(self, windows: Iterable[Window]) -> None:
        """Those that the step's windows have now."""
        numbers = {each.number for each in self._current.windows} if self._current else ()
        self.note_names([each.title for each in windows if each.number in numbers], ())

    def note_written(self, path: Path) -> None:
        """A file that Deskhand itself wrote for a step."""
        self._untold[path] = SavedFile(path, credit.size_of(path), is_sure=True)
        self.count += 1

    def expect_more(self) -> None:
        """The step at hand has set its app writing for longer than a reply can wait."""
        self.count += 1
        if self._current:
            self._current.is_slow = True

    def end(self) -> None:
        self.look(is_last=True)
        if self._current:
            self._current.end, self._current = time.monotonic(), None

    async def wait(self) -> None:
        """For what is under way, but only once for each file."""
        if not self._watch:
            return
        start = time.monotonic()
        self.look()
        while waiting := self._under_way.keys() - self._awaited:
            is_save = any(self._under_way[e][1] in (Credit.NAMED, Credit.TIMED) for e in waiting)
            seconds = _SAVE_WAIT_SECONDS if is_save else _DOWNLOAD_WAIT_SECONDS
            if time.monotonic() - start > seconds:
                break
            await asyncio.sleep(_POLL_SECONDS)
            self.look()
        self.count += self.is_under_way
        self._awaited = set(self._under_way)

    def take(self) -> tuple[list[SavedFile], bool]:
        """The whole files that no reply has named, and whether more is coming."""
        self.end()
        files, self._untold = list(self._untold.values()), {}
        expired = time.monotonic() - credit.DOWNLOAD_SECONDS
        self.causes = {pid: each for pid, each in self.causes.items() if each.end > expired}
        return files, bool(self._under_way)

    def look(self, is_last: bool = False) -> None:
        """A file that is not ours may prove to be, by a new title, until the last look."""
        if not self._watch:
            return
        writes = self._watch.disk.writes(self._judged_until - credit.BUSY_FOLDER_SECONDS)
        since = self._judged_until
        if is_last:
            self._judged_until = time.monotonic()
        fresh = [e for e in writes if since <= e.latest != self._judged.get(e) and not e.is_told]
        self._judged = {} if is_last else self._judged | {each: each.latest for each in fresh}
        fresh = [each for each in fresh if each not in self._ours]
        if fresh and self.causes:
            self._judge(self._watch, fresh, writes)
        for write, (cause, why) in list(self._under_way.items()):
            if not self._goes_on(self._watch.disk, cause, write):
                del self._under_way[write]
                if why is Credit.SHARED_DOWNLOAD:  # Its final name may tell.
                    evidence = Evidence(self._watch.disk, (), self.rivals, ())
                    if not (verdict := evidence.credit(cause, write)):
                        continue
                    why = Credit.DOWNLOAD if verdict is Credit.NAMED else verdict
                self._finish(self._watch.disk, cause, write, why)

    def _judge(self, watch: SaveWatch, fresh: list[FileWrite], writes: list[FileWrite]) -> None:
        evidence = Evidence(watch.disk, watch.roots(), self.rivals, writes)
        for write in fresh:
            for cause in self.causes.values():
                if why := evidence.credit(cause, write):
                    self._ours.add(write)
                    self._under_way[write] = cause, why
                    self.count += why in (Credit.DOWNLOAD, Credit.SHARED_DOWNLOAD)
                    break

    def _goes_on(self, disk: Disk, cause: Cause, write: FileWrite) -> bool:
        name, idle = write.path.name, time.monotonic() - write.latest
        if not write.path.exists():
            disk.writes(math.inf)  # It may have been renamed this moment.
            return write.path.name != name
        if names.is_download_draft(name) and not cause.names(write.path):
            return idle < credit.DOWNLOAD_SECONDS
        if cause.is_writing(disk, write):
            return idle < _IDLE_SECONDS
        return names.is_draft(name) and idle < _DRAFT_SECONDS

    def _finish(self, disk: Disk, cause: Cause, write: FileWrite, why: Credit) -> None:
        path, is_sure = write.path, why is not Credit.SHARED_DOWNLOAD
        is_wanted = cause.names(path) or not (
            names.is_apps_own(path.name) if why is Credit.TIMED else names.is_draft(path.name)
        )
        if why is Credit.NAMED and not cause.has_written(disk, write):
            return  # It was still empty when it was judged.
        write.is_told = is_sure
        if is_wanted and path.is_file():
            self._untold[path] = SavedFile(path, credit.size_of(path), is_sure)
            self.count += why in (Credit.NAMED, Credit.TIMED)

    async def search(self) -> None:
        """Beyond the folders that are watched, in those of the files that the app names."""
        if not (self._watch and (cause := self._current)):
            return
        disk, home = self._watch.disk, self._watch.home
        texts = (*cause.titles, *cause.fields)
        self.look()
        state = set(texts), cause.counts(disk, 0)
        if state == self._searched:
            return
        self._searched = state
        self._judged = {each: at for each, at in self._judged.items() if not cause.names(each.path)}
        folders = {folder for text in texts for folder in names.folders_in(text, home)}
        with suppress(TimeoutError):
            async with asyncio.timeout(_FOLDER_SECONDS):
                if not (self._untold or self._under_way) and self.app_has_written():
                    for pid in cause.pids:
                        files = await asyncio.to_thread(disk.documents, pid)
                        folders.update(each.parent for each in files if cause.names(each))
                await disk.watch(folders, cause.start)
        self.look()


def _latest(*texts: str) -> list[str]:
    return list(dict.fromkeys(filter(None, reversed(texts))))[:_MOST_NAMES][::-1]
