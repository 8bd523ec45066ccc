"""Which of the workspace's files have been written."""

import os
from collections import deque
from contextlib import suppress

from deskhand.daemon.workspace.files import Files, version_of
from deskhand.ipc.results import WorkspaceFile

_MOST_ENTRIES = 50_000
_MOST_LISTED = 2000
_NO_RESULTS = ("node_modules", "__pycache__", "site-packages")
_DRAFT_ENDINGS = ("~", ".crdownload", ".part", ".tmp")


class FileSurvey:
    """The workspace as it was at one moment. It blocks while it reads the folders."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._before = self._survey()

    def changes(self) -> list[WorkspaceFile]:
        before, uploads = self._before, self._files.uploads
        written = [
            (facts.st_mtime_ns, WorkspaceFile(path, facts.st_size, version))
            for path, facts in self._survey().items()
            if (facts.st_ino, version := version_of(facts)) not in uploads
            and (path not in before or version_of(before[path]) != version)
        ]
        written.sort(key=lambda each: each[0], reverse=True)
        return [file for _, file in written[:_MOST_LISTED]]

    def _survey(self) -> dict[str, os.stat_result]:
        """Level by level, so that one huge folder hides nothing above it. No link is followed."""
        found: dict[str, os.stat_result] = {}
        folders, seen = deque([""]), 0
        while folders and seen < _MOST_ENTRIES:
            folder = folders.popleft()
            with suppress(OSError), os.scandir(self._files.root / folder) as entries:
                for entry in entries:
                    seen += 1
                    if entry.name.startswith(".") or entry.name in _NO_RESULTS:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(f"{folder}{entry.name}/")
                    elif entry.is_file(follow_symlinks=False):
                        with suppress(FileNotFoundError):
                            found[folder + entry.name] = entry.stat(follow_symlinks=False)
        return {path: facts for path, facts in found.items() if not path.endswith(_DRAFT_ENDINGS)}
