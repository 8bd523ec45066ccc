"""Apps' own words in the locale that the tests run in. A module that imports this runs in any."""

import gettext
import subprocess
from functools import cache
from pathlib import Path

_IN_LOCALE = Path(__file__).parents[2] / "scripts/in-locale"
_QT_WORDS = """
import sys
from PyQt5.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator
translator = QTranslator()
translator.load(QLocale(), "qtbase", "_", QLibraryInfo.location(QLibraryInfo.TranslationsPath))
print(translator.translate(*sys.argv[1:]) or sys.argv[2])
"""


def said(domain, english):
    """A label as it reads, from the gettext catalogue that the app takes it from."""
    catalogue = gettext.translation(domain, "/usr/share/locale", fallback=True)
    return catalogue.gettext(english).replace("_", "")


def said_by_qt(context, english):
    command = ["/usr/bin/python3", "-c", _QT_WORDS, context, english]
    return subprocess.check_output(command, text=True).strip().replace("&", "")


def switch_to(name, monkeypatch):
    """Before a desktop starts."""
    for variable, value in _variables(name):
        monkeypatch.setenv(variable, value)
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LC_NUMERIC"):
        monkeypatch.delenv(variable, raising=False)


@cache
def _variables(name):
    shown = subprocess.check_output([_IN_LOCALE, name, "printenv", "LANG", "LOCPATH"], text=True)
    return list(zip(("LANG", "LOCPATH"), shown.splitlines(), strict=True))


def use_german_numbers(folder, monkeypatch):
    """And nothing else of that locale, so that it needs no package."""
    signs = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    (folder / "signs").write_text(f"<code_set_name> UTF-8\nCHARMAP\n{signs}END CHARMAP\n")
    numbers = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3;3\nEND LC_NUMERIC\n'
    (folder / "numbers").write_text(numbers)
    # It warns of all that is missing.
    command = ["localedef", "--quiet", "-c", "-f", "./signs", "-i", "./numbers", "./de_DE.UTF-8"]
    subprocess.run(command, cwd=folder, check=False)
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("LC_NUMERIC", "de_DE.UTF-8")
    monkeypatch.setenv("LOCPATH", str(folder))
    assert subprocess.check_output(["locale", "decimal_point"], text=True) == ",\n"
