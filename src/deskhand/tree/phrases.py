"""Where a phrase stands in a text, as a reader who has seen the text would mean it."""

import re
import unicodedata

Span = tuple[int, int]

_QUOTES = ("'’‘", '"“”')


def find_phrase(text: str, phrase: str) -> list[Span]:
    """Spacing and the shape of quotes do not matter.

    The same case wins over another, and whole words over parts of words.
    """
    pattern = "".join(map(_pattern, re.findall(r"\s+|.", phrase, re.DOTALL)))
    for flags in (re.NOFLAG, re.IGNORECASE):
        # Looking ahead also finds those that overlap.
        if spans := [found.span(1) for found in re.finditer(f"(?=({pattern}))", text, flags)]:
            # A phrase that starts with a space fits at each of several spaces.
            spans = [(start, end) for end, start in {e: s for s, e in reversed(spans)}.items()][
                ::-1
            ]
            return [each for each in spans if not any(_splits_word(text, e) for e in each)] or spans
    return []


def _pattern(piece: str) -> str:
    if piece.isspace():
        return r"\s+"
    if (plain := unicodedata.normalize("NFKC", piece)) != piece:
        return f"(?:{re.escape(piece)}|{re.escape(plain)})"  # A read raises a superscript's digits.
    return next((f"[{each}]" for each in _QUOTES if piece in each), re.escape(piece))


def _splits_word(text: str, offset: int) -> bool:
    """Only in scripts that have case, since the others may put no space between words."""
    pair = text[offset - 1 : offset + 1] if offset else ""
    return len(pair) == 2 and all(each.isdigit() or each.lower() != each.upper() for each in pair)
