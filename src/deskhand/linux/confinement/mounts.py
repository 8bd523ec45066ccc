"""Which files a confined desktop sees, as options for bubblewrap. All else is absent."""

import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from deskhand.backend.platform import StartOptions
from deskhand.config.paths import DesktopPaths, config_folder, guidance_folder, own_folders

RUNTIME = Path("/run/deskhand")

_SYSTEM = """
    /usr /bin /sbin /lib /lib32 /lib64 /etc /opt /sys /nix/store /gnu/store /var/cache/fontconfig
    /var/lib/dbus /var/lib/libreoffice /var/lib/aspell /var/lib/dictionaries-common
"""


def mount_options(paths: DesktopPaths, options: StartOptions) -> list[str]:
    guidance_folder().mkdir(parents=True, exist_ok=True)
    read_only = [*map(Path, _SYSTEM.split()), *_python(), *_app_entries(), guidance_folder()]
    binds = {
        path: "--ro-bind"
        for path in read_only
        if path.exists() and (_is_private(path) or not set(path.parents) & set(read_only))
    }
    binds |= dict.fromkeys(map(Path, options.share_read_only), "--ro-bind")
    binds |= dict.fromkeys((*map(Path, options.share), paths.home), "--bind")
    mounts = {
        path: [kind, str(path), str(path)]
        for path, kind in binds.items()
        # Such a link is there already, and nothing can be mounted on it.
        if not (path.is_symlink() and set(path.parents) & set(binds))
    }
    for path in binds:
        is_shared = str(path) in (*options.share, *options.share_read_only)
        for hidden in (*own_folders(), *(() if is_shared else (Path.home(),))):
            if hidden.exists() and hidden.resolve().is_relative_to(source := path.resolve()):
                inside = path / hidden.resolve().relative_to(source)
                mounts[inside] = ["--tmpfs", str(inside)]
    # The settings may be a link to a file in a folder that is shared.
    settings = (config_folder() / "config.toml").resolve()
    linked = [settings] if settings.exists() and any(map(settings.is_relative_to, binds)) else []
    for path in (*_secrets_in(Path("/etc"), depth=3), *linked):
        mounts[path] = (
            ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
        )
    words = ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp"]
    words += ["--bind", str(paths.session), str(RUNTIME)]
    # A folder comes before what lies within it.
    return words + [word for path in sorted(mounts) for word in mounts[path]]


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
    yield from (Path(os.path.normpath(each)) for each in sys.path if os.path.isabs(each))  # noqa: PTH117


def _app_entries() -> Iterator[Path]:
    own = os.environ.get("XDG_DATA_HOME") or str(Path.home() / ".local/share")
    for folder in map(Path, (own, *os.environ.get("XDG_DATA_DIRS", "").split(":"))):
        if folder.is_absolute():
            yield folder / "applications"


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
