"""Changes config.toml, and keeps the comments and layout that the person gave it."""

from collections.abc import Mapping

import tomlkit

from deskhand.config.settings import FORMAT_VERSION, config_file, load_settings
from deskhand.config.whole_files import write_whole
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
        write_whole(path, document.as_string())
    except OSError as error:
        raise Unavailable(f"{path} cannot be written: {error.strerror}.") from None
