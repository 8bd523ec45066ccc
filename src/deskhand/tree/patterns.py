"""Texts with gaps: `${name}` stands for a value, `${$}` for a dollar sign, and `*` for anything."""

import re
from collections.abc import Mapping

NAME = re.compile(r"[^\W\d][\w-]{0,39}")
GAP = re.compile(rf"\$\{{({NAME.pattern}|\$)\}}")
_STRAIGHTENED = str.maketrans("’‘“”", "''\"\"")
_SPACE = re.compile(r"\s+")

Values = Mapping[str, str]


def literal(text: str) -> str:
    """The pattern that `fill` turns into this very text."""
    return text.replace("${", "${$}{")


def names_in(pattern: str) -> list[str]:
    return [name for name in GAP.findall(pattern) if name != "$"]


def fill(pattern: str, values: Values) -> str:
    return GAP.sub(lambda gap: "$" if gap[1] == "$" else values[gap[1]], pattern)


def plain(text: str) -> str:
    """Without what people cannot tell apart when they type a name. Case still counts."""
    return _spaced(text).replace("…", "...").strip()


def match(pattern: str, text: str, values: Values) -> dict[str, str] | None:
    """What the names with no value stand for, if the whole text fits.

    Each gap takes as little as it can, and never backtracks, so the time is linear.
    """
    fixed, gaps = _split(pattern, values)
    if not gaps:
        return {} if plain(text) == plain(fixed[0]) else None
    text = _SPACE.sub(" ", text).strip()
    found = _gaps_between([_spaced(each) for each in fixed], _spaced(text))
    if found is None:
        return None
    taken = {
        name: text[start:end].strip()
        for name, (start, end) in zip(gaps, found, strict=True)
        if name != "*"
    }
    return taken if all(taken.values()) else None


def _spaced(text: str) -> str:
    return _SPACE.sub(" ", text.translate(_STRAIGHTENED))


def _gaps_between(fixed: list[str], text: str) -> list[tuple[int, int]] | None:
    start, stop = len(fixed[0]), len(text) - len(fixed[-1])
    if start > stop or not (text.startswith(fixed[0]) and text.endswith(fixed[-1])):
        return None
    spans = []
    for piece in fixed[1:-1]:
        if (end := text.find(piece, start, stop)) < 0:
            return None
        spans.append((start, end))
        start = end + len(piece)
    return [*spans, (start, stop)]


def _split(pattern: str, values: Values) -> tuple[list[str], list[str]]:
    """The fixed texts, and the gaps between them. A star within a value is only a star."""
    fixed, gaps = [""], []
    for index, part in enumerate(GAP.split(pattern.strip())):
        if index % 2 == 0:
            first, *rest = part.split("*")
            fixed[-1] += first
            fixed += rest
            gaps += ["*"] * len(rest)
        elif part == "$" or part in values:
            fixed[-1] += values.get(part, "$")
        else:
            fixed.append("")
            gaps.append(part)
    return fixed, gaps
