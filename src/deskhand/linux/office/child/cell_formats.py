"""How cells look, in words: only what differs from the document's default style."""

import json
from collections.abc import Callable
from typing import Any

from .workbook import Workbook

# Each locale's General format.
_KEYS_A_LOCALE = 10_000
_VERTICAL = {1: "top", 2: "middle", 3: "bottom", 4: "justified"}


def quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def is_general(key: int) -> bool:
    return key % _KEYS_A_LOCALE == 0


def _colour(value: int) -> str:
    return "none" if value == -1 else f"#{value & 0xFFFFFF:06X}"


def _switch(word: str, is_on: Callable[[Any], object] = bool) -> tuple[str, Callable[[Any], str]]:
    return word, lambda value: word if is_on(value) else f"not {word}"


def _border(side: str) -> tuple[str, Callable[[Any], str]]:
    def words(line: Any) -> str:
        width = f"{line.LineWidth * 72 / 2540:.2g} pt"
        return f"{side} border {width} {_colour(line.Color)}" if line.LineWidth else ""

    return "borders", words


# In the alphabetical order that `getPropertyValues` wants. Each has its subject, then its words.
_PROPERTIES: dict[str, tuple[str, Callable[[Any], str]]] = {
    "BottomBorder": _border("bottom"),
    "CellBackColor": ("background", lambda value: f"background {_colour(value)}"),
    "CellProtection": _switch("locked", lambda value: value.IsLocked),
    "CellStyle": ("style", lambda value: f"style {quote(value)}"),
    "CharColor": ("colour", lambda value: f"colour {_colour(max(value, 0))}"),
    "CharFontName": ("font", lambda value: f"font {quote(value)}"),
    "CharHeight": ("size", lambda value: f"{value:g} pt"),
    "CharPosture": _switch("italic", lambda value: value.value != "NONE"),
    "CharStrikeout": _switch("struck through"),
    "CharUnderline": _switch("underlined"),
    "CharWeight": _switch("bold", lambda value: value > 100),
    "HoriJustify": ("alignment", lambda value: f"aligned {value.value.lower()}"),
    "IsTextWrapped": _switch("wrapped"),
    "LeftBorder": _border("left"),
    "NumberFormat": ("number format", str),
    "ParaIndent": ("indent", lambda value: f"indent {value / 1000:.2f} cm"),
    "RightBorder": _border("right"),
    "RotateAngle": ("rotation", lambda value: f"rotated {value / 100:g}°"),
    "TopBorder": _border("top"),
    "VertJustify": ("alignment", lambda value: f"at the {_VERTICAL.get(value, 'bottom')}"),
}
_NAMES = tuple(_PROPERTIES)
_OF_A_STYLE = tuple(name for name in _NAMES if name != "CellStyle")


def describe(book: Workbook, cells: Any, may_differ: bool = False) -> str:
    """`may_differ` if the cells need not all look alike."""
    memory = book.document.memory
    if "default style" not in memory:
        styles = book.document.model.getStyleFamilies().getByName("CellStyles")
        memory["default style"] = styles.getByName("Default")
    usual = dict(
        zip(_OF_A_STYLE, memory["default style"].getPropertyValues(_OF_A_STYLE), strict=True)
    )
    usual["CellStyle"] = "Default"
    states = zip(_NAMES, cells.getPropertyStates(_NAMES), strict=True) if may_differ else ()
    mixed = [name for name, state in states if state.value == "AMBIGUOUS_VALUE"]
    words = []
    for name, value in zip(_NAMES, cells.getPropertyValues(_NAMES), strict=True):
        say = _PROPERTIES[name][1]
        if name in mixed or value is None or say(value) == say(usual[name]):
            continue
        if name != "NumberFormat":
            words.append(say(value))
        elif not is_general(value):
            words.append(f"format {quote(book.number_formats.getByKey(value).FormatString)}")
    subjects = dict.fromkeys(_PROPERTIES[name][0] for name in mixed)
    words += [f"mixed: {' and '.join(subjects)}"] if subjects else []
    return ", ".join(filter(None, words))
