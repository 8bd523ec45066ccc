"""Writes a file whole or not at all, and for its owner only, since it may hold a key."""

import os
import tempfile
from pathlib import Path


def write_whole(path: Path, text: str, *, replace: bool = True) -> None:
    """Raises OSError. Without `replace` that is FileExistsError, if the name is taken."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(0o600)
        with draft.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        # A link fails if another took the name meanwhile.
        (os.replace if replace else os.link)(draft, path)
