"""Screen text: quoting it so that it stays data, and comparing it as people would."""

import json
import re
import unicodedata

# What json.dumps lets through, yet could end a line, reorder one or look like a wrapper tag.
# A mail address in its angle brackets does not.
_TAG = r"<(?=[/A-Za-z])(?![\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]{1,255}>)"
_FORGEABLE = re.compile(rf"{_TAG}|[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# As Chinese, Japanese and Korean labels have it: 保存(S).
_MNEMONIC = re.compile(r"(?<=[\u3000-\ud7ff]) ?\([_&]?[a-z0-9]\)$")
_STRAIGHTENED = str.maketrans("’‘“”", "''\"\"")


def quote(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return _FORGEABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)


def escape(text: str) -> str:
    """As `quote`, for text that ends its line and so needs no quotes."""
    return quote(text)[1:-1]


def brief(text: str, limit: int = 60) -> str:
    return quote(text if len(text) <= limit else text[: limit - 1] + "…")


def legible_name(name: str) -> str:
    """A file's name, with its bytes that are not UTF-8 taken for Latin-1."""
    return re.sub("[\udc80-\udcff]", lambda byte: chr(ord(byte[0]) - 0xDC00), name)


def fold(text: str) -> str:
    """For matching: blind to case, spacing, curly quotes and the two ways to write an ellipsis."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_STRAIGHTENED).casefold().split())


def fold_label(text: str) -> str:
    return _MNEMONIC.sub("", fold(text).rstrip(".:* "))
