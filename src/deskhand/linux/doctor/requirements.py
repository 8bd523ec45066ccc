"""What a desktop needs from the system, and the packages that hold it."""

import ctypes
import shutil
from pathlib import Path

from deskhand.linux.confinement import network
from deskhand.linux.data_folders import data_folders
from deskhand.linux.private.session import SERVERS

_PROGRAMS = SERVERS | {"xkbcomp": "x11-xkb-utils"}
_DATA_FILES = {"dbus-1/services/org.a11y.Bus.service": "at-spi2-core"}
_LIBRARIES = {"libxcb.so.1": "libxcb1"}


def needed(with_servers: bool) -> tuple[str, ...]:
    """The person's own desktop has its servers already."""
    return (*(_PROGRAMS if with_servers else ()), *_DATA_FILES.values(), *_LIBRARIES)


def missing(with_servers: bool) -> dict[str, str]:
    """Each thing that is not installed, with its package."""
    programs = _PROGRAMS if with_servers else {}
    found = {name: package for name, package in programs.items() if not shutil.which(name)}
    for name, package in _DATA_FILES.items():
        if not any((folder / name).exists() for folder in data_folders()):
            found[Path(name).name] = package
    for name, package in _LIBRARIES.items():
        try:
            ctypes.CDLL(name)
        except OSError:
            found[name] = package
    return found


def missing_for_confinement() -> list[str]:
    programs = {"bwrap": "bubblewrap"} | network.PACKAGES
    return [package for name, package in programs.items() if not network.path_of(name)]
