"""Which files a confined desktop sees, as mounts. All else is absent."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from deskhand.backend.platform import StartOptions
from deskhand.config.paths import DesktopPaths, config_folder, guidance_folder, own_folders
from deskhand.linux import locales
from deskhand.linux.data_folders import data_folders

RUNTIME = Path("/run/deskhand")

_SYSTEM = """
    /usr /bin /sbin /lib /lib32 /lib64 /etc /opt /sys /nix/store /gnu/store /var/cache/fontconfig
    /var/lib/dbus /var/lib/libreoffice /var/lib/aspell /var/lib/dictionaries-common
"""


class Mount(NamedTuple):
    source: str | None
    """None for an empty folder, which hides what is there."""

    read_only: bool = False


def mount_options(paths: DesktopPaths, options: StartOptions) -> list[str]:
    words = ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp"]
    words += ["--bind", str(paths.session), str(RUNTIME)]
    for path, (source, read_only) in planned_mounts(paths, options).items():
        words += ["--ro-bind" if read_only else "--bind", source] if source else ["--tmpfs"]
        words.append(str(path))
    return words


def planned_mounts(paths: DesktopPaths, options: StartOptions) -> dict[Path, Mount]:
    """By where each goes. A folder comes before what lies within it."""
    with suppress(OSError):  # The settings may be read-only.
        guidance_folder().mkdir(parents=True, exist_ok=True)
    read_only = [*map(Path, _SYSTEM.split()), *_python(), *_app_entries(), guidance_folder()]
    read_only += locales.own_folders()
    binds = {
        path: True
        for path in read_only
        if os.path.exists(path)  # noqa: PTH110 (Path's raises where access is denied)
        and (_is_private(path) or not set(path.parents) & set(read_only))
    }
    binds |= dict.fromkeys(map(Path, options.share_read_only), True)
    binds |= dict.fromkeys((*map(Path, options.share), paths.home), False)
    mounts = {
        path: Mount(str(path), is_read_only)
        for path, is_read_only in binds.items()
        # Such a link is there already, and nothing can be mounted on it.
        if not (path.is_symlink() and set(path.parents) & set(binds))
    }
    # The settings may be a link to a file in a folder that is shared.
    settings = config_folder() / "config.toml"
    own = [*own_folders(), *([settings] if os.path.islink(settings) else [])]  # noqa: PTH114
    for path in binds:
        is_shared = str(path) in (*options.share, *options.share_read_only)
        for hidden in (*own, *(() if is_shared else (Path.home(),))):
            mounts |= _hiding(hidden.resolve(), path, is_writable=not binds[path])
    mounts |= {path: _cover(path) for path in _secrets_in(Path("/etc"), depth=3)}
    return dict(sorted(mounts.items()))


def shows(planned: dict[Path, Mount], file: Path) -> bool:
    mounts = planned | {Path(each): Mount(each) for each in ("/proc", "/dev")}
    nearest = next((each for each in (file, *file.parents) if each in mounts), None)
    return nearest is not None and mounts[nearest].source == str(nearest)


def _hiding(hidden: Path, folder: Path, is_writable: bool) -> dict[Path, Mount]:
    """What keeps `hidden` out of reach, if `folder` holds it."""
    there = next(filter(os.path.exists, (hidden, *hidden.parents)))
    if not there.is_relative_to(source := folder.resolve()):
        return {}
    inside = folder / there.relative_to(source)
    if there == hidden:
        return {inside: _cover(hidden)}
    # We could not make it, but an app might, after a chmod.
    return {inside: Mount(str(inside), read_only=True)} if is_writable else {}


def _cover(path: Path) -> Mount:
    return Mount(None) if path.is_dir() else Mount(os.devnull, read_only=True)


def _is_private(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in (*own_folders(), Path.home()))


def _python() -> Iterator[Path]:
    """Not whole prefixes: one may be ~/.local."""
    for prefix in {sys.prefix, sys.base_prefix}:
        yield from (Path(prefix, name) for name in ("bin", "lib", "lib64", "pyvenv.cfg"))
    program = Path(sys.executable)
    while program.is_symlink():
        program = Path(os.path.normpath(program.parent / program.readlink()))
        yield from (program.parent, program.parent.with_name("lib"))
    folders = (Path(os.path.normpath(each)) for each in sys.path if os.path.isabs(each))  # noqa: PTH117
    # With one of these in PYTHONPATH, the desktop would lose its own.
    yield from (each for each in folders if str(each) not in ("/", "/tmp", "/var/tmp"))


def _app_entries() -> Iterator[Path]:
    return (folder / "applications" for folder in data_folders())


def _secrets_in(folder: Path, depth: int) -> Iterator[Path]:
    """What this user may read but others may not, such as /etc/shadow for root."""
    if not depth or not os.access(folder, os.R_OK | os.X_OK):
        return
    for entry in os.scandir(folder):
        if entry.is_symlink():
            continue
        if not entry.stat().st_mode & stat.S_IROTH:
            yield from [Path(entry.path)] if os.access(entry, os.R_OK) else []
        elif entry.is_dir():
            yield from _secrets_in(Path(entry.path), depth - 1)
