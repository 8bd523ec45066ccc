"""The person's locale, as apps get it, and the words and numbers that it gives them."""

import ctypes
import gettext
import itertools
import locale
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from deskhand.text import fold_label

_CATEGORIES = """
    LANG LC_ALL LC_ADDRESS LC_COLLATE LC_CTYPE LC_IDENTIFICATION LC_MEASUREMENT LC_MESSAGES
    LC_MONETARY LC_NAME LC_NUMERIC LC_PAPER LC_TELEPHONE LC_TIME
"""
# Where locales lie that are not the system's. The second is Nix's.
_PLACES = ("LOCPATH", "LOCALE_ARCHIVE")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3000-\ud7ff]")
_FALLBACK = "C.UTF-8"
# The second is Ubuntu's.
_CATALOGUES = ("/usr/share/locale", "/usr/share/locale-langpack")


class AppLocale(NamedTuple):
    languages: tuple[str, ...]
    numbers: str

    @classmethod
    def of(cls, pid: int = 0) -> "AppLocale":
        """Ours, where the process does not tell."""
        import psutil  # A command that starts a desktop needs only `variables`.

        given = {}
        with suppress(psutil.Error):
            given = psutil.Process(pid).environ() if pid else {}
        given = given if "PATH" in given else variables()  # Chromium writes its title over them.

        def name(category: str) -> str:
            return given.get("LC_ALL") or given.get(category) or given.get("LANG") or "C"

        languages = (*given.get("LANGUAGE", "").split(":"), name("LC_MESSAGES"))
        return cls(tuple(filter(None, languages)), name("LC_NUMERIC"))

    @property
    def has_decimal_comma(self) -> bool:
        return _decimal_mark(self.numbers) == b","

    def gtk_words(self, english: str) -> set[str]:
        """How GTK's catalogues translate it. Other toolkits mostly agree on such common words."""
        return {each.gettext(english) for each in _gtk_catalogues(self.languages)} - {english}

    def gtk_labels(self, *english: str) -> set[str]:
        """Folded, and without their mnemonics."""
        said = (word for each in english for word in self.gtk_words(each))
        return {fold_label(word.replace("_", "")) for word in said}


def has_verb(label: str, verb: str) -> bool:
    """Both are folded. It comes first in some languages and last in others."""
    if _UNSPACED.match(verb):
        return label.startswith(verb) or label.endswith(verb)
    return f"{label} ".startswith(f"{verb} ") or label.endswith(f" {verb}")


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


@cache
def _gtk_catalogues(languages: tuple[str, ...]) -> list[gettext.NullTranslations]:
    found: list[gettext.NullTranslations] = []
    for folder, domain in itertools.product(_CATALOGUES, ("gtk30", "gtk40")):
        with suppress(OSError, ValueError):
            found.append(gettext.translation(domain, folder, languages))
    return found


@cache
def _decimal_mark(name: str) -> bytes:
    """Python's own way would change the locale of the whole process."""
    library = ctypes.CDLL(None)
    library.newlocale.restype, library.nl_langinfo_l.restype = ctypes.c_void_p, ctypes.c_char_p
    found = library.newlocale(1 << locale.LC_NUMERIC, os.fsencode(name), None)
    return library.nl_langinfo_l(locale.RADIXCHAR, ctypes.c_void_p(found)) if found else b"."


def _is_utf8(name: str) -> bool:
    return "utf8" in name.lower().replace("-", "")
