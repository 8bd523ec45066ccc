"""The person's locale, as apps get it."""

import os
from pathlib import Path

_CATEGORIES = """
    LANG LC_ALL LC_ADDRESS LC_COLLATE LC_CTYPE LC_IDENTIFICATION LC_MEASUREMENT LC_MESSAGES
    LC_MONETARY LC_NAME LC_NUMERIC LC_PAPER LC_TELEPHONE LC_TIME
"""
# Where locales lie that are not the system's. The second is Nix's.
_PLACES = ("LOCPATH", "LOCALE_ARCHIVE")
_FALLBACK = "C.UTF-8"


def variables() -> dict[str, str]:
    names = (*_CATEGORIES.split(), "LANGUAGE", *_PLACES)
    return {name: os.environ[name] for name in names if os.environ.get(name)}


def utf8_variables() -> dict[str, str]:
    """For a private desktop, whose apps must take any text."""
    given = variables()
    is_overruled = not _is_utf8(given.get("LC_ALL", _FALLBACK))
    return {"LANG": _FALLBACK} | {
        name: value
        for name, value in given.items()
        if name not in _CATEGORIES.split() or (_is_utf8(value) and not is_overruled)
    }


def own_folders() -> list[Path]:
    """Those of the locales in use that lie under LOCPATH, and nothing else that is there."""
    given = utf8_variables()
    names = {given[each] for each in _CATEGORIES.split() if each in given}
    spellings = {spelling for name in names for spelling in (name, name.replace("UTF-8", "utf8"))}
    folders = (Path(each) for each in given.get("LOCPATH", "").split(":"))
    return [folder / name for folder in folders if folder.is_absolute() for name in spellings]


def _is_utf8(name: str) -> bool:
    return "utf8" in name.lower().replace("-", "")
