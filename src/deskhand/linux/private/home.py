"""A desktop's folders: the home that lasts, and the runtime folder that does not."""

import os
import re
import shutil
from pathlib import Path

from deskhand.config.paths import DesktopPaths
from deskhand.errors import DesktopDown

HOME_FORMAT = "1"
SKELETON = Path(__file__).with_name("skeleton")

# Buses and apps put sockets of up to this many more bytes under the runtime folder.
_LONGEST_RUNTIME_PATH = 107 - 45
# They also put its path into D-Bus addresses without escaping it.
_PLAIN_PATH = re.compile(rf"[\w/.-]{{1,{_LONGEST_RUNTIME_PATH}}}", re.ASCII)


def prepare_folders(paths: DesktopPaths) -> None:
    """Outside any confinement, so it follows nothing that apps may have put in the home."""
    paths.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    paths.folder.chmod(0o700)
    if not paths.format.exists():
        # First, and under another name: a full disk then says so plainly, and spoils nothing.
        draft = paths.format.with_suffix(".new")
        draft.write_text(HOME_FORMAT + "\n")
        shutil.copytree(SKELETON / "home", paths.home / ".config", dirs_exist_ok=True)
        draft.replace(paths.format)
    if (found := paths.format.read_text(errors="replace").strip()) != HOME_FORMAT:
        raise DesktopDown(
            f"{paths.folder} has format {found!r}, and this Deskhand reads {HOME_FORMAT}.",
            "Upgrade Deskhand, or use another desktop.",
        )
    paths.home.mkdir(exist_ok=True)
    shutil.rmtree(paths.session, ignore_errors=True)
    paths.session.mkdir(mode=0o700)


def short_runtime_path(paths: DesktopPaths) -> Path:
    """Valid for as long as this process lives."""
    if _PLAIN_PATH.fullmatch(str(paths.session)):
        return paths.session
    return Path(f"/proc/{os.getpid()}/fd/{os.open(paths.state, os.O_PATH)}") / paths.session.name
