"""Notices files as they are written, by inotify.

Of 150,000 files in 17,500 folders, comparing all took 1.2 s of processor time a step, and watching
all took 0.7 s and a quarter of the watches that a user may have. So only so many folders are
watched, and any other once an app names it.
"""

import asyncio
import itertools
import logging
import os
import time
from collections import Counter, deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.backend.disk import FileWrite
from deskhand.linux.disk import processes

if TYPE_CHECKING:
    from asyncinotify import Event, Inotify

_MOST_FOLDERS = 4000
_MOST_NAMED_FOLDERS = 500
# The person's own programs need watches too.
_SHARE_OF_WATCHES = 16
_MOST_ENTRIES = 20_000
_MOST_WRITES = 2000
_NOT_FOR_DOCUMENTS = ("node_modules", "__pycache__", "site-packages", "snap")
_PAUSE_SECONDS = 0.02
# A folder with more events than this in a second is left alone for a while.
_FLOOD, _FLOOD_SECONDS = 1000, 3
# A file's time is that of the kernel's last tick.
_TICK_SECONDS = 0.01

_log = logging.getLogger(__name__)


class InotifyDisk:
    def __init__(self) -> None:
        self._inotify: Inotify | None = None
        self._has_failed = False
        self._starting = asyncio.Lock()
        self._folders: dict[int, Path] = {}
        self._watched: dict[Path, bool] = {}
        """With whether the folders within it are too."""

        self._most_folders = _MOST_FOLDERS
        self._writes: deque[FileWrite] = deque(maxlen=_MOST_WRITES)
        self._last: dict[Path, FileWrite] = {}
        self._moving: tuple[int, FileWrite | None, str] = (0, None, "")
        self._counters: dict[int, processes.WriteCounter] = {}
        self._crawls: set[asyncio.Task[None]] = set()
        self._looked = time.monotonic()
        self._events: Counter[tuple[int, int]] = Counter()

    async def watch_trees(self, folders: Iterable[Path]) -> None:
        await self._add(list(folders), None, is_deep=True)

    async def watch(self, folders: Iterable[Path], since: float) -> None:
        if new := [each for each in folders if each not in self._watched]:
            await self._add(new, since, is_deep=False)

    def follow(self, pid: int, until: float) -> None:
        now = time.monotonic()
        self._counters = {n: each for n, each in self._counters.items() if each.until > now}
        if pid not in self._counters:
            self._counters[pid] = processes.WriteCounter(pid)
        self._counters[pid].until = max(self._counters[pid].until, until)

    def writes(self, since: float) -> list[FileWrite]:
        self._look()
        recent = itertools.takewhile(lambda each: each.noticed >= since, reversed(self._writes))
        return list(recent)[::-1]

    def bytes_written(self, pid: int, start: float, end: float) -> int | None:
        return self._counters[pid].between(start, end) if pid in self._counters else 0

    def counts_bytes(self, file: Path) -> bool:
        return processes.is_counted(file)

    def holds_open(self, pid: int, file: Path) -> bool:
        return Path(os.path.realpath(file)) in processes.open_files(pid, for_writing=True)

    def documents(self, pid: int) -> list[Path]:
        return processes.documents(pid)

    async def _add(self, folders: list[Path], since: float | None, is_deep: bool) -> None:
        async with self._starting:
            if not (self._inotify or self._has_failed):
                try:
                    self._inotify = await asyncio.to_thread(self._start)
                except (OSError, ImportError) as error:
                    self._has_failed = True
                    _log.warning("Saved files cannot be noticed: %s", error)
                else:
                    self._listen()
        if not self._inotify:
            return
        found = await asyncio.to_thread(self._crawl, folders, since, is_deep)
        known = {each.path for each in self.writes(since)} if since and found else ()
        for path in found:
            if since and path not in known:
                now = time.monotonic()
                self._writes.append(FileWrite(path, path.name, since, now, now, is_open=True))
                self._last[path] = self._writes[-1]

    def _add_soon(self, folder: Path, since: float | None, is_deep: bool) -> None:
        if since is None or len(self._folders) < self._most_folders:
            crawl = asyncio.create_task(self._add([folder], since, is_deep))
            self._crawls.add(crawl)
            crawl.add_done_callback(self._crawls.discard)

    def _start(self) -> "Inotify":
        from asyncinotify import Inotify  # It takes 40 ms, which a desktop's start need not.

        limit = int(Path("/proc/sys/fs/inotify/max_user_watches").read_text())
        self._most_folders = min(_MOST_FOLDERS, limit // _SHARE_OF_WATCHES)
        inotify = Inotify(cache_size=100)
        os.set_blocking(inotify.fd, False)  # Its own flag for that has the wrong value.
        return inotify

    def _crawl(self, folders: list[Path], since: float | None, is_deep: bool) -> list[Path]:
        """In a thread. Returns the files there that have been written since then."""
        from asyncinotify import Mask

        assert self._inotify
        mask = Mask.CREATE | Mask.MODIFY | Mask.CLOSE_WRITE | Mask.MOVE | Mask.ONLYDIR
        most = self._most_folders + (0 if is_deep else _MOST_NAMED_FOLDERS)
        moment = since and time.time() - (time.monotonic() - since) - _TICK_SECONDS
        found, waiting, given = [], deque(folders), set(folders if since is None else ())
        while waiting and (len(self._folders) < most or waiting[0] in given):
            folder = waiting.popleft()
            with suppress(OSError, ValueError):
                self._folders[self._inotify.add_watch(folder, mask).wd] = folder
                self._watched[folder] = is_deep
                if not moment and folder.stat().st_nlink == 2:
                    continue  # It holds no folder.
                with os.scandir(folder) as entries:
                    for entry in itertools.islice(entries, _MOST_ENTRIES):
                        if entry.is_dir(follow_symlinks=False):
                            is_wanted = is_deep and _may_hold_documents(entry.name)
                            waiting += [folder / entry.name] if is_wanted else []
                        elif moment and entry.stat(follow_symlinks=False).st_mtime >= moment:
                            found.append(folder / entry.name)
        return found

    def _listen(self) -> None:
        assert self._inotify
        loop, descriptor = asyncio.get_running_loop(), self._inotify.fd

        def on_events() -> None:
            self._look()
            loop.remove_reader(descriptor)  # Meanwhile the kernel merges those that repeat.
            loop.call_later(_PAUSE_SECONDS, self._listen)

        loop.add_reader(descriptor, on_events)

    def _look(self) -> None:
        earliest, self._looked = self._looked, time.monotonic()
        counters = [each for each in self._counters.values() if each.until > self._looked]
        for counter in counters:
            counter.sample()
        has_events = False
        with suppress(BlockingIOError):
            while self._inotify and (event := self._inotify.sync_get()):
                has_events = True
                self._note(event, earliest)
        for counter in counters if has_events else ():
            counter.sample()

    def _note(self, event: "Event", earliest: float) -> None:
        from asyncinotify import Mask

        if not (self._inotify and event.watch and (folder := self._folders.get(event.watch.wd))):
            return
        now = time.monotonic()
        if Mask.IGNORED in event or self._is_flooded(event.watch.wd, now):
            del self._folders[event.watch.wd]
            is_deep = self._watched.pop(folder, False)
            if Mask.IGNORED not in event:
                loop = asyncio.get_running_loop()
                loop.call_later(_FLOOD_SECONDS, self._add_soon, folder, None, is_deep)
            with suppress(OSError):
                self._inotify.rm_watch(event.watch)
            return
        path = folder / (event.name or "")
        if Mask.ISDIR in event:
            if Mask.MOVED_FROM in event:
                self._watched.pop(path, None)
            elif self._watched.get(folder) and _may_hold_documents(path.name):
                self._add_soon(path, earliest, is_deep=True)
        elif Mask.MOVED_FROM in event:
            self._moving = event.cookie, self._last.pop(path, None), path.name
        elif Mask.MOVED_TO in event:
            cookie, write, name = self._moving
            if cookie != event.cookie or not write or write.is_told:
                name = name if cookie == event.cookie else path.name
                self._writes.append(write := FileWrite(path, name, earliest, now, now))
            write.path, write.latest = path, now
            self._remember(write)
        else:
            write = self._last.get(path)
            is_closing = Mask.CLOSE_WRITE in event
            if not (is_closing or (write and write.is_open and not write.is_told)):
                self._writes.append(write := FileWrite(path, path.name, earliest, now, now))
                self._remember(write)
            if write:
                write.latest, write.is_open = now, not is_closing

    def _remember(self, write: FileWrite) -> None:
        self._last.pop(write.path, None)
        self._last[write.path] = write
        if len(self._last) > _MOST_WRITES:
            del self._last[next(iter(self._last))]

    def _is_flooded(self, watch: int, now: float) -> bool:
        if len(self._events) > _MOST_FOLDERS:
            self._events.clear()
        self._events[watch, int(now)] += 1
        return self._events[watch, int(now)] > _FLOOD


def _may_hold_documents(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_FOR_DOCUMENTS
