"""The keeper's part in sharing a folder with a desktop that runs: deciding what goes where."""

import json
import os
import subprocess
import sys
from pathlib import Path

from deskhand.backend.platform import StartOptions
from deskhand.config.paths import DesktopPaths
from deskhand.errors import Code, ToolError, Unavailable
from deskhand.ipc.shares import AddShare
from deskhand.linux.confinement.mounts import RUNTIME, planned_mounts

# Running apps would lose what they keep there, such as LibreOffice its working copies.
_IN_USE = [*map(Path, ("/tmp", "/var/tmp", "/proc", "/dev", "/etc")), RUNTIME]
_MOUNT_SECONDS = 20


class Shares:
    def __init__(self, paths: DesktopPaths, options: StartOptions, desktop: int) -> None:
        self._paths = paths
        self._options = options
        self._desktop = desktop

    def add(self, request: AddShare) -> None:
        folder, options = Path(request.folder), self._options
        enough = (*options.share, *(options.share_read_only if request.read_only else ()))
        if request.folder in enough:
            return
        if covered := [each for each in _IN_USE if each.is_relative_to(folder)]:
            raise ToolError(
                Code.INVALID_ARGUMENT,
                f"{folder} cannot be shared with a running desktop: its apps use {covered[0]}.",
                "Share a folder within it.",
            )
        if request.read_only:
            options = options._replace(share_read_only=(*options.share_read_only, request.folder))
        else:
            options = options._replace(share=(*options.share, request.folder))
        self._real(folder)
        mounts = [
            (str(path), source and str(self._real(Path(source))), read_only)
            for path, (source, read_only) in planned_mounts(self._paths, options).items()
            if path.is_relative_to(folder) and (not source or os.path.exists(source))  # noqa: PTH110
        ]
        if not mounts or mounts[0][0] != request.folder:
            raise ToolError(
                Code.INVALID_ARGUMENT,
                f"{folder} cannot be shared: it is a link within what the desktop sees.",
                f"Share the folder that it leads to, {folder.resolve()}.",
            )
        done = subprocess.run(
            [sys.executable, "-P", "-m", "deskhand.linux.confinement.graft", str(self._desktop)],
            input=json.dumps(mounts),
            capture_output=True,
            text=True,
            timeout=_MOUNT_SECONDS,
        )
        if done.returncode:
            raise Unavailable(
                f"{folder} cannot be shared with the running desktop: {done.stderr.strip()}.",
                "Save its work and close its windows, since `deskhand stop` loses what is unsaved. "
                "Then stop it, and try again.",
            )
        self._options = options

    def _real(self, path: Path) -> Path:
        """Follows the person's own links, and none that the desktop could have made."""
        writable = [each.resolve() for each in (self._paths.home, *map(Path, self._options.share))]
        real = Path("/")
        for part in path.parts[1:]:
            step = real.parent if part == ".." else real / part
            if step.is_symlink() and any(map(real.is_relative_to, writable)):
                raise ToolError(
                    Code.DENIED,
                    f"{path} cannot be shared: {step} is a link that the desktop could have made.",
                    "If it leads where you expect, share that folder by its real path.",
                )
            real = self._real(real / step.readlink()) if step.is_symlink() else step
        return real
