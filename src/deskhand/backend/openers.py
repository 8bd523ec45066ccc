"""How a platform picks the app for a file."""

from pathlib import Path
from typing import NamedTuple, Protocol

from deskhand.backend.types import App


class Opener(NamedTuple):
    """An app that shows a file, and does not run it. A browser is the agent's."""

    app: App
    path: Path
    """What `launch` is to give it, as a file URL. A file manager gets the folder of a file."""

    has_tabs: bool
    """The file may come up in a window that is open already."""


class Openers(Protocol):
    def find(self, path: Path, app_name: str | None) -> Opener:
        """That app, or else the file's usual one. It starts nothing. Raises ToolError."""
