"""Whether a person is at the terminal, and making text safe to print there."""

import re
import sys

from deskhand.text import quote

# Escape sequences, carriage returns and direction overrides can all rewrite what is shown.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def is_attended() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def one_line(path: str) -> str:
    return path if path.isprintable() else quote(path)


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
