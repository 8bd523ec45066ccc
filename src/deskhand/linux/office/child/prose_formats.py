"""How a text looks, in words."""

import itertools
from collections.abc import Sequence
from typing import Any

from .prose import Phrase

CHARACTER = (
    "CharFontName",
    "CharHeight",
    "CharWeight",
    "CharPosture",
    "CharUnderline",
    "CharStrikeout",
    "CharEscapement",
    "CharCaseMap",
    "CharColor",
    "CharBackColor",
)
PARAGRAPH = (
    "ParaAdjust",
    "ParaLineSpacing",
    "ParaLeftMargin",
    "ParaRightMargin",
    "ParaFirstLineIndent",
    "ParaTopMargin",
    "ParaBottomMargin",
)

Look = list[Phrase]

_NORMAL_WEIGHT = 100
_ALIGNMENTS = {1: "right-aligned", 2: "justified", 3: "centred", 4: "justified"}
_CASES = {1: "upper case", 2: "lower case", 3: "title case", 4: "small capitals"}
_LENGTHS = {
    "ParaLeftMargin": "left indent",
    "ParaRightMargin": "right indent",
    "ParaFirstLineIndent": "first line",
    "ParaTopMargin": "space above",
    "ParaBottomMargin": "space below",
}
_PROPORTIONAL = 0
_UNKNOWN_STRIKEOUT = 3
_MOST_RUNS_TOLD = 20


def values_of(thing: Any, names: Sequence[str]) -> dict[str, Any]:
    """In one call."""
    return dict(zip(names, thing.getPropertyValues(tuple(names)), strict=True))


def centimetres(hundredths_of_mm: float) -> str:
    return f"{round(hundredths_of_mm / 1000, 2):g}"


def colour(what: str, value: int | None) -> Look:
    return [] if value in (None, -1) else [(f"{what} #{(value or 0) & 0xFFFFFF:06X}",)]


def character_look(values: dict[str, Any]) -> Look:
    raised = values["CharEscapement"] or 0
    signs = {
        "bold": values["CharWeight"] > _NORMAL_WEIGHT,
        "italic": values["CharPosture"].value in ("ITALIC", "OBLIQUE"),
        "underlined": values["CharUnderline"],
        "struck through": values["CharStrikeout"] not in (0, _UNKNOWN_STRIKEOUT),
        "superscript": raised > 0,
        "subscript": raised < 0,
        "hidden": values.get("CharHidden"),
        _CASES.get(values["CharCaseMap"], ""): values["CharCaseMap"],
    }
    look: Look = [("font {}", values["CharFontName"]), (f"{round(values['CharHeight'], 1):g} pt",)]
    look += [(word,) for word, holds in signs.items() if holds]
    look += colour("colour", values["CharColor"])
    look += colour("highlight", values.get("CharHighlight")) or colour(
        "highlight", values["CharBackColor"]
    )
    return look + ([("link to {}", values["HyperLinkURL"])] if values.get("HyperLinkURL") else [])


def paragraph_look(values: dict[str, Any], with_lengths: bool = True) -> Look:
    words = [_ALIGNMENTS.get(values["ParaAdjust"], "")]
    spacing = values["ParaLineSpacing"]
    if spacing.Mode != _PROPORTIONAL:
        words.append(f"line spacing {centimetres(spacing.Height)} cm")
    elif spacing.Height != 100:
        words.append(f"line spacing {spacing.Height / 100:g}")
    lengths = [(word, values[name]) for name, word in _LENGTHS.items() if with_lengths]
    words += [f"{word} {centimetres(length)} cm" for word, length in lengths if length]
    return [(word,) for word in words if word]


def runs_look(runs: Sequence[tuple[str, Look]], usual: Look) -> Look:
    """What all the runs have, then what only some have, with their text."""
    runs = [run for run in runs if run[0]] or runs
    if not runs:
        return []
    shared = [each for each in runs[0][1] if all(each in look for _, look in runs)]
    own: Look = []
    for extra, alike in itertools.groupby(
        runs, lambda run: [each for each in run[1] if each not in shared and each not in usual]
    ):
        if extra:
            words = " ".join(phrase[0] for phrase in extra)
            quoted = [text for phrase in extra for text in phrase[1:]]
            own.append((f"{{}} {words}", "".join(text for text, _ in alike), *quoted))
    if len(own) > _MOST_RUNS_TOLD:
        own[_MOST_RUNS_TOLD:] = [(f"{len(own) - _MOST_RUNS_TOLD} more runs",)]
    return [each for each in shared if each not in usual] + own
