"""Files in the workspace. No path or link leads out of it."""

import os
import shutil
import stat
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal

from deskhand.errors import AlreadyThere, Code, ToolError
from deskhand.ipc.messages import FileEntry, FileList
from deskhand.ipc.results import WorkspaceFile
from deskhand.text import brief

MOST_ENTRIES = 2000
_KINDS: dict[int, Literal["file", "folder"]] = {
    stat.S_IFREG: "file",
    stat.S_IFDIR: "folder",
}


class Files:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.uploads: deque[tuple[int, str]] = deque(maxlen=MOST_ENTRIES)
        """The latest that people sent, each as its inode and version."""

        self._real_root = root.parent.resolve() / root.name
        self._drafts: set[str] = set()
        """The names under which files are being written."""

    def is_folder(self, path: str) -> bool:
        with _explained(path):
            return self._resolve(path).is_dir()

    def listing(self, path: str) -> FileList:
        with (
            _explained(path),
            self._folder(place := self._resolve(path)) as folder,
            os.scandir(folder) as scan,
        ):
            whole = (entry for entry in scan if entry.name not in self._drafts)
            entries = list(islice(filter(None, map(_describe, whole)), MOST_ENTRIES + 1))
        entries.sort(key=lambda entry: (entry.kind != "folder", entry.name.casefold()))
        shown = "/".join(place.relative_to(self._real_root).parts)
        return FileList(shown, entries[:MOST_ENTRIES], truncated=len(entries) > MOST_ENTRIES)

    def describe(self, path: str) -> WorkspaceFile:
        with self.open(path) as file:
            facts, place = os.fstat(file.fileno()), self._resolve(path).relative_to(self._real_root)
        return WorkspaceFile(place.as_posix(), facts.st_size, version_of(facts))

    def open(self, path: str, version: str | None = None) -> BinaryIO:
        with _explained(path), self._folder((place := self._resolve_file(path)).parent) as folder:
            # Without O_NONBLOCK, a named pipe would hold up the whole desktop.
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            descriptor = os.open(place.name, flags, dir_fd=folder)
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.close(descriptor)
            raise _invalid(f"{_named(path)} is not a file.")
        if version not in (None, version_of(os.fstat(descriptor))):
            os.close(descriptor)
            raise _invalid(f"{_named(path)} has just changed.", "Try again.")
        return os.fdopen(descriptor, "rb")

    @contextmanager
    def create(self, path: str, replace: bool) -> Iterator[BinaryIO]:
        """The file appears whole when the block ends, or not at all."""
        with _explained(path):
            place = self._resolve_file(path)
            place.parent.mkdir(parents=True, exist_ok=True)
            with self._folder(place.parent) as folder:
                draft = f".upload-{os.urandom(6).hex()}"
                _check_room(_facts(folder, place.name), path, replace)
                self._drafts.add(draft)
                try:
                    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
                    with os.fdopen(os.open(draft, flags, 0o666, dir_fd=folder), "wb") as file:
                        yield file
                        _check_room(old := _facts(folder, place.name), path, replace)
                        if old and not stat.S_ISLNK(old.st_mode):
                            os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
                    os.replace(draft, place.name, src_dir_fd=folder, dst_dir_fd=folder)
                finally:
                    self._drafts.remove(draft)
                    with suppress(FileNotFoundError):
                        os.unlink(draft, dir_fd=folder)

    def make_folder(self, path: str) -> None:
        with self._entry(path) as (folder, name):
            _check_room(_facts(folder, name), path, replace=False)
            os.mkdir(name, dir_fd=folder)

    def move(self, path: str, to: str) -> None:
        with self._entry(path) as (folder, name):
            os.stat(name, dir_fd=folder, follow_symlinks=False)  # So that its error names this one.
            with self._entry(to) as (new_folder, new_name):
                _check_room(_facts(new_folder, new_name), to, replace=False)
                os.rename(name, new_name, src_dir_fd=folder, dst_dir_fd=new_folder)

    def remove(self, path: str) -> None:
        with self._entry(path) as (folder, name):
            if (facts := _facts(folder, name)) and stat.S_ISDIR(facts.st_mode):
                shutil.rmtree(name, dir_fd=folder)
            else:
                os.unlink(name, dir_fd=folder)

    @contextmanager
    def _entry(self, path: str) -> Iterator[tuple[int, str]]:
        """Its folder and its name. A link is meant itself, and not what it leads to."""
        before, slash, name = path.rpartition("/")
        if name in ("", ".", ".."):
            raise _invalid(f"{_named(path)} does not end in the name of a file or a folder.")
        with _explained(path), self._folder(self._resolve(before + slash)) as folder:
            yield folder, name

    def _resolve(self, path: str) -> Path:
        self.root.mkdir(exist_ok=True)  # A command may have deleted it.
        start = self.root.parent if path.startswith("~/") else self.root
        place = Path(os.path.realpath(start / path.removeprefix("~/")))
        if not place.is_relative_to(self._real_root):
            raise _outside(path)
        return place

    def _resolve_file(self, path: str) -> Path:
        if (place := self._resolve(path)).is_dir():
            raise _invalid(f"{_named(path)} is a folder.")
        return place

    @contextmanager
    def _folder(self, place: Path) -> Iterator[int]:
        """Step by step, because a link may have been put on the way since it was resolved."""
        flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
        folder = os.open(self._real_root, flags)
        try:
            for name in place.relative_to(self._real_root).parts:
                outer, folder = folder, os.open(name, flags, dir_fd=folder)
                os.close(outer)
            yield folder
        finally:
            os.close(folder)


def version_of(facts: os.stat_result) -> str:
    return f"{facts.st_size}-{facts.st_mtime_ns}"


def _facts(folder: int, name: str) -> os.stat_result | None:
    with suppress(FileNotFoundError):
        return os.stat(name, dir_fd=folder, follow_symlinks=False)
    return None


def _check_room(old: os.stat_result | None, path: str, replace: bool) -> None:
    if old and not replace:
        raise AlreadyThere(Code.INVALID_ARGUMENT, f"{_named(path)} exists already.")


def _describe(entry: os.DirEntry[str]) -> FileEntry | None:
    try:
        facts = entry.stat(follow_symlinks=False)
    except FileNotFoundError:  # It has gone since the folder was read.
        return None
    kind: Literal["file", "folder", "other"]
    kind = _KINDS.get(stat.S_IFMT(facts.st_mode), "other")
    return FileEntry(entry.name, kind, facts.st_size, facts.st_mtime_ns // 1_000_000)


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise _invalid(f"{_named(path)}: {getattr(error, 'strerror', error)}.") from None


def _outside(path: str) -> ToolError:
    return _invalid(f"{_named(path)} leads out of the workspace.", "Give a path within it.")


def _named(path: str) -> str:
    return brief(path or ".", 200)


def _invalid(cause: str, advice: str = "") -> ToolError:
    return ToolError(Code.INVALID_ARGUMENT, cause, advice)
