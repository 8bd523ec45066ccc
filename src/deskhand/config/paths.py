"""Where files live: the XDG folders, or all under DESKHAND_HOME."""

import os
from pathlib import Path

HOST = "host"
"""The name of the person's own desktop."""


def config_folder() -> Path:
    return _folder("XDG_CONFIG_HOME", ".config")


def guidance_folder() -> Path:
    return config_folder() / "guidance"


def routines_folder() -> Path:
    return config_folder() / "routines"


def own_folders() -> list[Path]:
    return [config_folder(), desktops_folder().parent, _folder("XDG_STATE_HOME", ".local/state")]


def desktops_folder() -> Path:
    return _folder("XDG_DATA_HOME", ".local/share") / "desktops"


def database_file() -> Path:
    return _folder("XDG_DATA_HOME", ".local/share") / "gateway" / "gateway.sqlite"


def gateway_lock() -> Path:
    return database_file().with_suffix(".lock")


def gateway_log() -> Path:
    return _folder("XDG_STATE_HOME", ".local/state") / "gateway" / "log"


def ports_folder() -> Path:
    return _folder("XDG_STATE_HOME", ".local/state") / "gateway" / "ports"


def chosen_home() -> Path | None:
    home = os.environ.get("DESKHAND_HOME")
    # Unlike Path's, this leaves a `~name` that is no user's as it is, as a shell does.
    return Path(os.path.expanduser(home)).absolute() if home else None  # noqa: PTH111


def _folder(variable: str, default: str) -> Path:
    if home := chosen_home():
        return home
    base = Path(os.environ.get(variable, ""))
    # The XDG specification says to ignore a relative path.
    return (base if base.is_absolute() else Path.home() / default) / "deskhand"


class DesktopPaths:
    """One desktop's files."""

    def __init__(self, name: str) -> None:
        self.folder = desktops_folder() / name
        self.home = self.folder / "home"
        self.workspace = self.home / "workspace"
        self.was_confined = self.folder / "was-confined"
        self.format = self.folder / "format"
        # Not XDG_RUNTIME_DIR: MCP clients drop that variable, and a logout empties the folder
        # under a desktop that still holds unsaved work.
        self.state = _folder("XDG_STATE_HOME", ".local/state") / "run" / name
        self.socket = self.state / "socket"
        self.keeper_socket = self.state / "keeper"
        self.log = self.state / "log"
        self.earlier_log = self.state / "log.1"
        self.start_lock = self.state / "start.lock"
        self.life_lock = self.state / "life.lock"
        self.session = self.state / "session"
