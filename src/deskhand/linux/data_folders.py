"""Where desktop entries, bus services and the like are looked for."""

import os
from pathlib import Path

_SYSTEM = ("/usr/local/share", "/usr/share")


def shared_data_path() -> str:
    """XDG_DATA_DIRS, which some tools set without the system's folders."""
    folders = (*os.environ.get("XDG_DATA_DIRS", "").split(":"), *_SYSTEM)
    return ":".join(filter(None, dict.fromkeys(folders)))


def data_folders() -> list[Path]:
    """The user's own first."""
    own = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    folders = map(Path, (own, *shared_data_path().split(":")))
    return [folder for folder in folders if folder.is_absolute()]
