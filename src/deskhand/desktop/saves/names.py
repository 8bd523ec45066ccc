"""What a file's name tells, and which files a window names. Pure functions."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

# What Chromium and Firefox call a download until it is whole.
_DOWNLOAD_DRAFT = re.compile(r".*\.(crdownload|part)|\.(org\.chromium|com\.google\.Chrome)\..*")
_SAVE_DRAFT = re.compile(r"\.goutputstream-.*|.*\.te?mp", re.IGNORECASE)
_APPS_OWN = re.compile(
    r"[.#~].*|.*[~#]|.*[.-](bak|backup|old|orig|sw[a-p]|autosave|lock|lck|pid|log|cache"
    r"|ini|conf|cfg|db|sqlite3?|wal|shm|journal)",
    re.IGNORECASE,
)
_ADDED_BY_BROWSERS = re.compile(r" ?\(\d+\)(?=\.|$)|\.crdownload$")
_PATH_START = re.compile(r"(?:^|(?<=[\s(\[*]))~?/")
_PATH_END = re.compile(r" [-–—] |[)\]*]|$")
_LONGEST_NAME = 4096


def is_download_draft(name: str) -> bool:
    return bool(_DOWNLOAD_DRAFT.fullmatch(name))


def is_draft(name: str) -> bool:
    """Whether it is a file that gets another name once it is whole."""
    return is_download_draft(name) or bool(_SAVE_DRAFT.fullmatch(name))


def is_apps_own(name: str) -> bool:
    """Settings, locks, backups and the like, unless a window says that it is the document."""
    return is_draft(name) or bool(_APPS_OWN.fullmatch(name))


def is_in_title(name: str, title: str) -> bool:
    """GIMP adds the numbers of the picture and of its view."""
    whole = rf"(?<![\w.-]){re.escape(name)}(-\d+\.\d+)?(?![\w.-])"
    return name in title and bool(re.search(whole, title))


def is_in_field(name: str, text: str) -> bool:
    """An app may add the ending, or change it."""
    given = Path(text)
    if name == given.name:
        return True
    return Path(name).stem in (given.name, given.stem) and not is_apps_own(name)


def is_in_address(name: str, address: str) -> bool:
    """A browser numbers a file whose name is taken."""
    last = unquote(re.split("[?#]", address)[0].rpartition("/")[2])
    return _ADDED_BY_BROWSERS.sub("", name) == last


def folders_in(text: str, home: Path) -> Iterator[Path]:
    """Where the file may lie that a title or a field names, as `a.txt (~/notes) - Editor` does."""
    if len(text) <= _LONGEST_NAME and (start := _PATH_START.search(text)):
        rest = text[start.start() :]
        for end in _PATH_END.finditer(rest):
            path = home / rest[: end.start()].removeprefix("~/")
            yield from (path, path.parent)
