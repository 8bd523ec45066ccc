"""The files that a call may name: those in the workspace and in the shared folders."""

import difflib
import os
import unicodedata
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from deskhand.config.paths import own_folders
from deskhand.desktop.conversation import DesktopState
from deskhand.errors import Code, NotThere, ToolError
from deskhand.text import brief, fold

_MOST_SEARCHED = 5000
_MOST_OFFERED = 5


def real(path: Path) -> Path:
    """Unlike `resolve`, it bears a loop of links."""
    return Path(os.path.realpath(path))


def is_within(path: Path, *folders: Path) -> bool:
    return any(path.is_relative_to(real(folder)) for folder in folders)


def find(desktop: DesktopState, name: str) -> Path:
    """A file or folder that is there. A relative name counts from the workspace, else a share."""
    with suppress(OSError):
        desktop.workspace.mkdir(exist_ok=True)
    allowed = []
    for paths in _readings(desktop, name):
        allowed += (inside := [each for each in map(real, paths) if _is_open(desktop, each)])
        found = [*dict.fromkeys(filter(os.path.exists, inside))]
        if len(found) > 1:
            raise ToolError(
                Code.INVALID_ARGUMENT,
                f"{brief(name, 200)} is in several shared folders, so nothing was opened.",
                f"Give one of {_listed(desktop, found)}.",
            )
        if found:
            return _readable(found[0], name)
    folders = ", ".join(brief(str(each), 200) for each in (desktop.workspace, *desktop.shares))
    near = _near(desktop, Path(name).name, [each.parent for each in allowed])
    offer = f"Near matches: {_listed(desktop, near)}." if near else f"Files are in {folders}."
    if not allowed:
        raise ToolError(
            Code.DENIED,
            f"{brief(name, 200)} is outside the workspace and the shared folders, so it was not "
            "opened.",
            f"{offer} The person can put it in the workspace, or add its folder to the `share` "
            "setting.",
        )
    raise NotThere(Code.INVALID_ARGUMENT, f"{brief(name, 200)} does not exist.", offer)


def _readings(desktop: DesktopState, name: str) -> Iterator[list[Path]]:
    """What the name can mean, the likeliest first."""
    bare = name.strip().strip("\"'")
    bare = unquote(bare.removeprefix("file://")) if bare.startswith("file:///") else bare
    forms = (name, bare, unicodedata.normalize("NFC", bare), unicodedata.normalize("NFD", bare))
    for form in dict.fromkeys(each for each in forms if each and "\0" not in each):
        if form.startswith("~/"):
            yield from ([home / form[2:]] for home in (desktop.workspace.parent, Path.home()))
            continue
        yield [desktop.workspace / form]
        if ".." not in (parts := Path(form).parts):
            yield [share / form for share in desktop.shares]
            yield [share.parent / form for share in desktop.shares if parts[:1] == (share.name,)]


def _is_open(desktop: DesktopState, path: Path) -> bool:
    """Without confinement nothing else hides Deskhand's own files within a share."""
    is_hidden = not desktop.is_confined and is_within(path, *own_folders())
    return is_within(path, desktop.workspace, *([] if is_hidden else desktop.shares))


def _readable(path: Path, name: str) -> Path:
    if not (os.access(path, os.R_OK) and (path.is_file() or path.is_dir())):
        raise ToolError(
            Code.INVALID_ARGUMENT, f"{brief(name, 200)} is no file or folder that can be read."
        )
    return path


def _near(desktop: DesktopState, name: str, first: list[Path]) -> list[Path]:
    by_name: dict[str, list[Path]] = {}
    paths = _walk(desktop, [*first, desktop.workspace, *desktop.shares])
    for path in islice(paths, _MOST_SEARCHED):
        by_name.setdefault(fold(path.name), []).append(path)
    stem = fold(Path(name).stem)
    names = difflib.get_close_matches(fold(name), by_name, _MOST_OFFERED, 0.7)
    names += [each for each in by_name if len(stem) > 2 and stem in each]
    return [path for each in dict.fromkeys(names) for path in by_name[each]][:_MOST_OFFERED]


def _walk(desktop: DesktopState, folders: list[Path]) -> Iterator[Path]:
    """Nearest first, and without hidden files."""
    waiting, seen = deque(map(real, folders)), set()
    while waiting:
        if (folder := waiting.popleft()) in seen or not _is_open(desktop, folder):
            continue
        seen.add(folder)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in (each for each in entries if not each.name.startswith(".")):
                yield Path(entry.path)
                waiting += [Path(entry.path)] if entry.is_dir(follow_symlinks=False) else []


def short_name(desktop: DesktopState, path: Path) -> str:
    """The shortest that `find` takes for it, whatever other files come."""
    workspace = real(desktop.workspace)
    return str(path.relative_to(workspace) if path.is_relative_to(workspace) else path)


def _listed(desktop: DesktopState, paths: list[Path]) -> str:
    return ", ".join(brief(short_name(desktop, path), 300) for path in paths)
