"""The command that installs a package here. The rest of the code knows only Debian's names."""

import platform
import shlex
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from deskhand.config import outer_machine
from deskhand.linux.machine.commands import as_root, script_command


class _Manager(NamedTuple):
    program: str
    install: str
    reinstall: str


# In the order of the columns of packages.txt.
_MANAGERS = (
    _Manager("apt-get", "install --no-install-recommends", "install --reinstall"),
    _Manager("dnf", "install", "reinstall"),
    _Manager("pacman", "-S --needed", "-S"),
)


def how_to_install(*packages: str, again: bool = False) -> str:
    if outer_machine.is_in_container() and not again:
        return outer_machine.how_to_add(", ".join(packages), "packages.txt")
    lines = Path(__file__).with_name("packages.txt").read_text().splitlines()
    rows = {row[0]: row for row in map(str.split, lines)}
    for column, manager in enumerate(_MANAGERS):
        if shutil.which(manager.program) and (not column or rows.keys() >= set(packages)):
            names = [rows[each][column] if column else each for each in packages]
            verb = manager.reinstall if again else manager.install
            return as_root(f"{manager.program} {verb} {shlex.join(names)}")
    verb = "Reinstall" if again else "Install"
    return f"{verb} your distribution's equivalent of these Debian packages: {' '.join(packages)}"


def how_to_get_a_browser() -> str:
    """Ubuntu's own are snaps."""
    with suppress(OSError):
        system = platform.freedesktop_os_release()
        if "ubuntu" in f"{system['ID']} {system.get('ID_LIKE', '')}".split():
            return script_command("install-chrome")
    return how_to_install("chromium")
