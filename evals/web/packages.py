"""Third-party software at pinned versions, installed at its first use into a cache."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from deskhand.locks import exclusive

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "deskhand-evals"
_HERE = Path(__file__).parent
_OWN_UV = _HERE.parents[1] / ".uv" / "bin" / "uv"
_INSTALL_SECONDS = 600


def from_npm(*pins: str) -> Path:
    """Their node_modules. No package's own install script runs."""

    def install(folder: Path) -> None:
        quiet = ("--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier")
        _run("npm", "install", "--prefix", folder, *quiet, *pins)

    return _cached(pins, "", install) / "node_modules"


def from_pypi(*names: str) -> Path:
    """The Python of an environment that has them, at the versions in constraints.txt."""
    constraints = _HERE / "constraints.txt"

    def install(folder: Path) -> None:
        uv = shutil.which("uv") or _OWN_UV
        _run(uv, "venv", "--python", sys.executable, folder)
        pinned = ("--constraint", constraints, "--compile-bytecode")
        _run(uv, "pip", "install", "--python", folder / "bin" / "python", *pinned, *names)

    return _cached(names, constraints.read_text(), install) / "bin" / "python"


def _cached(packages: tuple[str, ...], versions: str, install: Callable[[Path], None]) -> Path:
    digest = hashlib.sha256(repr((packages, versions)).encode()).hexdigest()[:12]
    folder = _CACHE / f"{packages[0].lstrip('@').replace('/', '-')}-{digest}"
    _CACHE.mkdir(parents=True, exist_ok=True)
    with exclusive(_CACHE / f"{folder.name}.lock", _INSTALL_SECONDS):
        if not (folder / "installed").exists():
            print(f"Installing {' '.join(packages)} into {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            (folder / "installed").touch()
    return folder


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise OSError(
            f"{Path(command[0]).name} failed. With a network, run scripts/web-apps --install.\n"
            + done.stderr[-1000:]
        )
