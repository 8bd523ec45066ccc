"""Files in the workspace. No path or link leads out of it."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal

from deskhand.errors import AlreadyThere, Code, ToolError
from deskhand.ipc.messages import FileEntry, FileList
from deskhand.text import brief

MOST_ENTRIES = 2000
_KINDS: dict[int, Literal["file", "folder"]] = {
    stat.S_IFREG: "file",
    stat.S_IFDIR: "folder",
}


class Files:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._real_root = root.parent.resolve() / root.name

    def is_folder(self, path: str) -> bool:
        with _explained(path):
            return self._resolve(path).is_dir()

    def listing(self, path: str) -> FileList:
        with (
            _explained(path),
            self._folder(place := self._resolve(path)) as folder,
            os.scandir(folder) as scan,
        ):
            entries = [_describe(entry) for entry in islice(scan, MOST_ENTRIES + 1)]
        entries.sort(key=lambda entry: (entry.kind != "folder", entry.name.casefold()))
        shown = "/".join(place.relative_to(self._real_root).parts)
        return FileList(shown, entries[:MOST_ENTRIES], truncated=len(entries) > MOST_ENTRIES)

    def open(self, path: str) -> BinaryIO:
        with _explained(path), self._folder((place := self._resolve_file(path)).parent) as folder:
            # Without O_NONBLOCK, a named pipe would hold up the whole desktop.
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            descriptor = os.open(place.name, flags, dir_fd=folder)
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.close(descriptor)
            raise _invalid(f"{_named(path)} is not a file.")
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
                try:
                    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
                    with os.fdopen(os.open(draft, flags, 0o666, dir_fd=folder), "wb") as file:
                        yield file
                        _check_room(old := _facts(folder, place.name), path, replace)
                        if old and not stat.S_ISLNK(old.st_mode):
                            os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
                    os.replace(draft, place.name, src_dir_fd=folder, dst_dir_fd=folder)
                finally:
                    with suppress(FileNotFoundError):
                        os.unlink(draft, dir_fd=folder)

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


def _facts(folder: int, name: str) -> os.stat_result | None:
    with suppress(FileNotFoundError):
        return os.stat(name, dir_fd=folder, follow_symlinks=False)
    return None


def _check_room(old: os.stat_result | None, path: str, replace: bool) -> None:
    if old and not replace:
        raise AlreadyThere(Code.INVALID_ARGUMENT, f"{_named(path)} exists already.")


def _describe(entry: os.DirEntry[str]) -> FileEntry:
    facts = entry.stat(follow_symlinks=False)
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
