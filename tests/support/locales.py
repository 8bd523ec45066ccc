"""Apps' own words in the locale that the tests run in."""

import gettext
import os
import re
import subprocess
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

_IN_LOCALE = Path(__file__).parents[2] / "scripts/in-locale"
_OFFICE = Path("/usr/lib/libreoffice")
_MNEMONIC = re.compile(r"\([_~]\w\)|[_~]")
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


def said_by_office(english, catalogue="*"):
    """A label or a menu path, as LibreOffice most often has it. "commands" is a catalogue too."""
    words = _office_words(os.environ.get("LANG", "C")[:2], catalogue)
    return " > ".join(max(words[e], key=words[e].get, default=e) for e in english.split(" > "))


@cache
def _office_words(language, catalogues):
    pairs = []
    for path in sorted(_OFFICE.glob(f"program/resource/{language}/LC_MESSAGES/{catalogues}.mo")):
        with path.open("rb") as file:
            catalogue = gettext.GNUTranslations(file)._catalog
        pairs += [(str(key).rpartition("\x04")[2], text) for key, text in catalogue.items()]
    if catalogues in ("*", "commands") and (_OFFICE / "program/resource" / language).exists():
        english = _office_labels("*.xcd")
        translated = _office_labels(f"res/registry_{language}.xcd")
        pairs += [(english[key], text) for key, text in translated.items() if key in english]
    words = defaultdict(Counter)
    for label, text in pairs:
        words[_MNEMONIC.sub("", label)][_MNEMONIC.sub("", text)] += 1
    return words


def _office_labels(pattern):
    def walk(node, path):
        path = (*path, node.get("{http://openoffice.org/2001/registry}name"))
        if node.tag == "value" and node.text:
            yield path, node.text
        for child in node:
            yield from walk(child, path)

    files = (_OFFICE / "share/registry").glob(pattern)
    return dict(pair for each in files for pair in walk(ElementTree.parse(each).getroot(), ()))


def has_decimal_comma():
    return subprocess.check_output(["locale", "decimal_point"], text=True) == ",\n"


def switch_to(name, monkeypatch):
    """Before a desktop starts."""
    use_locale(_variables(name), monkeypatch)


def use_locale(variables, monkeypatch):
    for name in [name for name in os.environ if name == "LANGUAGE" or name.startswith("LC_")]:
        monkeypatch.delenv(name)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


@cache
def _variables(name):
    shown = subprocess.check_output([_IN_LOCALE, name, "printenv", "LANG", "LOCPATH"], text=True)
    return dict(zip(("LANG", "LOCPATH"), shown.splitlines(), strict=True))


def use_german_numbers(folder, monkeypatch):
    """And nothing else of that locale, so that it needs no package."""
    signs = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    (folder / "signs").write_text(f"<code_set_name> UTF-8\nCHARMAP\n{signs}END CHARMAP\n")
    numbers = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3;3\nEND LC_NUMERIC\n'
    (folder / "numbers").write_text(numbers)
    # It warns of all that is missing.
    command = ["localedef", "--quiet", "-c", "-f", "./signs", "-i", "./numbers", "./de_DE.UTF-8"]
    subprocess.run(command, cwd=folder, check=False)
    variables = {"LANG": "C.UTF-8", "LC_NUMERIC": "de_DE.UTF-8", "LOCPATH": str(folder)}
    use_locale(variables, monkeypatch)
    assert has_decimal_comma()
