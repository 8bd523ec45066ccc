"""Puts the GNOME Shell extension into the person's home, and takes it out."""

import ast
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from deskhand.errors import Unavailable
from deskhand.linux.data_folders import data_folders

UUID = "deskhand@deskhand"
INSTALL = "deskhand extension install"
LOG_OUT = "Log out and in again: GNOME Shell loads extensions only then."
# The desktop process is a fork of this.
DESKTOP_COMMAND = (
    os.path.realpath(sys.executable),
    "-P",
    "-m",
    "deskhand.linux.daemon.keeper",
    "host",
)

_SOURCE = Path(__file__).with_name("extension")
_OLDEST_SHELL, _FIRST_WITH_MODULES = 43, 45


def install(command: tuple[str, ...] = DESKTOP_COMMAND) -> str:
    """Says what it did. The extension answers only the processes that run `command`."""
    files = _files(command)
    record = {"command": command, "checksum": _checksum(files)}
    _delete_files()
    folder().mkdir(parents=True)
    for name, text in (files | {"installation.json": json.dumps(record)}).items():
        (folder() / name).write_text(text)
        (folder() / name).chmod(0o644)
    _set_listed("disabled-extensions", False)
    _set_listed("enabled-extensions", True)
    return f"Installed the GNOME Shell extension in {folder()}.\n{LOG_OUT}"


def remove() -> str:
    if not folder().exists():
        return "The GNOME Shell extension is not installed."
    _set_listed("enabled-extensions", False)
    _set_listed("disabled-extensions", False)
    _delete_files()
    return "Stopped and removed the GNOME Shell extension."


def folder() -> Path:
    return data_folders()[0] / "gnome-shell/extensions" / UUID


def wanted_checksum() -> str:
    """It changes with the extension's code, the Shell's version, and where Deskhand is."""
    return _checksum(_files(DESKTOP_COMMAND))


def installed_checksum() -> str | None:
    try:
        return str(json.loads((folder() / "installation.json").read_text())["checksum"])
    except (OSError, ValueError, KeyError):
        return None


def is_switched_on() -> bool:
    return UUID in _listed("enabled-extensions") and UUID not in _listed("disabled-extensions")


def are_extensions_allowed() -> bool:
    return _run("gsettings", "get", "org.gnome.shell", "disable-user-extensions") == "false"


def _files(command: tuple[str, ...]) -> dict[str, str]:
    version = _shell_version()
    files = {path.name: path.read_text() for path in sorted(_SOURCE.glob("*.js"))}
    script = files.pop("extension-43.js")
    if version < _FIRST_WITH_MODULES:
        files["extension.js"] = script
    metadata = {
        "uuid": UUID,
        "name": "Deskhand",
        "description": "Keeps your focus while Deskhand works, and lets it list and capture "
        f"windows. It answers only: {' '.join(command)}",
        "shell-version": [str(version)],
    }
    return files | {"metadata.json": json.dumps(metadata)}


def _checksum(files: dict[str, str]) -> str:
    return hashlib.sha256(json.dumps(files).encode()).hexdigest()


def _delete_files() -> None:
    if folder().exists():
        shutil.rmtree(folder())


def _shell_version() -> int:
    if not shutil.which("gnome-shell"):
        raise Unavailable("GNOME Shell is not installed, and the extension is only for it.")
    found = re.search(r"\d+", _run("gnome-shell", "--version"))
    if not found or int(found[0]) < _OLDEST_SHELL:
        raise Unavailable(f"The extension needs GNOME Shell {_OLDEST_SHELL} or later.")
    return int(found[0])


def _listed(key: str) -> list[str]:
    listing = _run("gsettings", "get", "org.gnome.shell", key)
    return list(ast.literal_eval(listing.removeprefix("@as ")))


def _set_listed(key: str, wanted: bool) -> None:
    """`gnome-extensions enable` refuses an extension that the running Shell has not loaded."""
    listed = _listed(key)
    if (UUID in listed) == wanted:
        return
    listed = [*listed, UUID] if wanted else [each for each in listed if each != UUID]
    _run("gsettings", "set", "org.gnome.shell", key, repr(listed))
    # With no session bus, gsettings saves nothing and still succeeds.
    if _listed(key) != listed:
        raise Unavailable(
            f"GNOME did not save its setting {key}.",
            "Run this in a terminal of your graphical session.",
        )


def _run(*command: str) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unavailable(f"{command[0]} did not run: {error}.") from None
    if done.returncode:
        raise Unavailable(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout.strip()
