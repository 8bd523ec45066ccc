"""Changes config.toml, and keeps the comments and layout that the person gave it."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

import tomlkit

from deskhand.config.settings import FORMAT_VERSION, config_file, load_settings
from deskhand.errors import Unavailable


def change_settings(changes: Mapping[str, object]) -> None:
    """An empty text or list removes its setting."""
    load_settings({}, **changes)  # Neither a bad value nor a broken file gets any further.
    path = config_file().resolve()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
        document.setdefault("version", FORMAT_VERSION)
        for name, value in changes.items():
            if value in ("", []):
                document.pop(name, None)
            else:
                document[name] = value
        replace_file(path, document.as_string())
    except OSError as error:
        raise Unavailable(f"{path} cannot be written: {error.strerror}.") from None


def replace_file(path: Path, text: str) -> None:
    """Whole or not at all, and for its owner only, since it may hold a key."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(0o600)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
