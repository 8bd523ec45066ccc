"""Which tests need apps to speak English. All others run in the caller's locale."""

import re
from functools import cache
from pathlib import Path

LOCALE_VARIABLES = ("LANG", "LANGUAGE", "LC_ALL")

_TESTS = Path(__file__).parents[1]
_OTHER_PEOPLES_WORDS = re.compile(
    # Their apps, by name or through what opens them
    r"mousepad|featherpad|thunar|libreoffice|calculat|chromium|firefox"
    r"|open_urls|find-and-replace|support\.matrix|evals|miniwob"
    # GTK's stock buttons, and the C library's errors
    r'|"Yes"|Permission denied|No such file|Read-only file|command not found',
    re.IGNORECASE,
)


@cache
def needs_english(module):
    """For a whole module, because its tests may share a desktop."""
    has_real_apps = module.relative_to(_TESTS).parts[0] in ("integration", "e2e")
    return has_real_apps and bool(_OTHER_PEOPLES_WORDS.search(module.read_text()))
