"""Shortcuts, in the spellings that people and models use."""

import re
from typing import NamedTuple

_MODIFIERS = {
    **dict.fromkeys(("ctrl", "control", "ctl", "cmd", "command", "cmdorctrl", "mod"), "ctrl"),
    **dict.fromkeys(("⌘", "⌃", "primary", "commandorcontrol"), "ctrl"),
    **dict.fromkeys(("alt", "option", "opt", "⌥"), "alt"),
    **dict.fromkeys(("shift", "⇧"), "shift"),
    **dict.fromkeys(("super", "win", "windows", "meta"), "super"),
}
_ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
NAMED_KEYS = (
    "enter",
    "tab",
    "escape",
    "backspace",
    "delete",
    "insert",
    "home",
    "end",
    "pageup",
    "pagedown",
    "menu",
    "print",
    *_ARROWS,
    *(f"f{number}" for number in range(1, 25)),
)
_KEYS = {
    **{name: name for name in NAMED_KEYS},
    **{spelling: n for n, sign in _ARROWS.items() for spelling in (sign, f"arrow{n}", f"{n}arrow")},
    "return": "enter",
    "esc": "escape",
    "del": "delete",
    "ins": "insert",
    "pgup": "pageup",
    "pgdn": "pagedown",
    "pgdown": "pagedown",
    "prior": "pageup",
    "next": "pagedown",
    "contextmenu": "menu",
    "printscreen": "print",
    "space": " ",
    "spacebar": " ",
    "plus": "+",
    "minus": "-",
    "equal": "=",
    "equals": "=",
    "comma": ",",
    "period": ".",
    "dot": ".",
    "slash": "/",
    "backslash": "\\",
    "semicolon": ";",
    "grave": "`",
    "backtick": "`",
    "quote": "'",
    "bracketleft": "[",
    "bracketright": "]",
}
_LEADING_MODIFIER = re.compile(r"([A-Za-z]+)(?:\s*[+-]\s*|\s+)(?=\S)|([⌘⌃⌥⇧])\s*\+?\s*(?=\S)")
_COUNT = re.compile(r"(?<=[^\s+])\s?[*×]\s?([0-9]+)$")
_MOST_PRESSES = 200


class Chord(NamedTuple):
    key: str
    """One of NAMED_KEYS, a modifier, or one character."""

    modifiers: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "+".join((*self.modifiers, "space" if self.key == " " else self.key))


def split_count(text: str) -> tuple[str, int]:
    """`down*5` is that key five times. Raises ValueError."""
    if not (count := _COUNT.search(text := text.strip())):
        return text, 1
    if not 1 <= float(count[1]) <= _MOST_PRESSES:
        raise ValueError(f"a shortcut can be pressed 1 to {_MOST_PRESSES} times")
    return text[: count.start()], int(count[1])


def parse_modifiers(text: str) -> tuple[str, ...]:
    """Those to hold during a click. Raises ValueError."""
    held = [_MODIFIERS.get(name, "") for name in re.findall(r"\w+|[^\s+,-]", text.lower())]
    if not {"ctrl", "shift", "alt"}.issuperset(held):
        raise ValueError('modifiers must be ctrl, shift or alt, or several, such as "ctrl+shift"')
    return tuple(dict.fromkeys(held))


def parse_shortcut(text: str) -> Chord:
    """Raises ValueError."""
    rest = text.strip()
    modifiers = []
    while match := _LEADING_MODIFIER.match(rest):
        modifier = _MODIFIERS.get((match[1] or match[2]).lower())
        if not modifier:
            break
        modifiers.append(modifier)
        rest = rest[match.end() :]
    name = re.sub(r"[\s_-]", "", rest.lower())
    key = _KEYS.get(name) or _MODIFIERS.get(name)
    if not key and len(rest) == 1 and rest.isprintable():
        key = rest.lower() if len(rest.lower()) == 1 else rest
    if not key:
        raise ValueError(
            'shortcut must be one key after any modifiers, such as "ctrl+shift+s", "escape" or '
            '"f5". To enter text, use the type action'
        )
    return Chord(key, tuple(dict.fromkeys(modifiers)))
