"""Which keys produce which characters on the present layout."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

from deskhand.linux.x11.display import Display
from deskhand.linux.x11.undo import UndoLog

_NAMED_KEYSYMS = {
    "enter": 0xFF0D,
    "\n": 0xFF0D,
    "tab": 0xFF09,
    "\t": 0xFF09,
    "escape": 0xFF1B,
    "backspace": 0xFF08,
    "\b": 0xFF08,
    "delete": 0xFFFF,
    "insert": 0xFF63,
    "home": 0xFF50,
    "end": 0xFF57,
    "left": 0xFF51,
    "up": 0xFF52,
    "right": 0xFF53,
    "down": 0xFF54,
    "pageup": 0xFF55,
    "pagedown": 0xFF56,
    "menu": 0xFF67,
    "print": 0xFF61,
    "capslock": 0xFFE5,
    "shift": 0xFFE1,
    "ctrl": 0xFFE3,
    "alt": 0xFFE9,
    "super": 0xFFEB,
    **{f"f{number}": 0xFFBD + number for number in range(1, 25)},
}
_FUNCTION_KEYSYMS = range(0xFF00, 0x10000)
# Punctuation, editing keys and media keys.
_PLAIN_KEYSYMS = (range(0x41), range(0xFF00, 0xFF7E), range(0x10000000, 0x20000000))
_ENOUGH_SPARE = 12


class Stroke(NamedTuple):
    keycode: int
    shifted: bool = False


def keysym(key: str) -> int:
    """For a named key or one character."""
    if key in _NAMED_KEYSYMS:
        return _NAMED_KEYSYMS[key]
    return ord(key) if ord(key) < 0x100 else 0x1000000 + ord(key)


class Keymap:
    """Characters that the layout lacks, or hides behind AltGr, borrow a keycode that is spare."""

    def __init__(self, *displays: Display) -> None:
        """Keycodes are borrowed on each connection's keyboard. The first has the layout."""
        self._displays = displays
        self._strokes: dict[int, Stroke] = {}
        self._spare: list[int] = []
        self._borrowed: dict[int, int] = {}
        """Keysym by keycode."""

    def refresh(self, first_group_active: bool) -> None:
        rows = read_keymap(self._displays[0])
        self._borrowed = {code: sym for code, sym in self._borrowed.items() if rows[code][0] == sym}
        # Keycode 8 is evdev's "no key", which Chromium drops.
        spare = [c for c, row in rows.items() if (c in self._borrowed or not any(row)) and c > 8]
        self._spare = []
        for stretch in sorted(_stretches(spare, rows), key=len, reverse=True):
            self._spare += stretch if len(self._spare) < _ENOUGH_SPARE else []
        self._strokes = {}
        for level in (0, 1):
            for code, row in rows.items():
                usable = first_group_active or row[level] in _FUNCTION_KEYSYMS
                if usable and code not in self._borrowed:
                    self._strokes.setdefault(row[level], Stroke(code, shifted=level == 1))

    @property
    def capacity(self) -> int:
        return len(self._spare)

    def lacks(self, key: str) -> bool:
        return keysym(key) not in self._strokes

    def keycode(self, modifier: str) -> int:
        return self._strokes[keysym(modifier)].keycode

    def borrow(self, keys: Iterable[str]) -> bool:
        """At most `capacity` keys may be lacking. The app must have taken all earlier keys."""
        missing = dict.fromkeys(sym for sym in map(keysym, keys) if sym not in self._strokes)
        kept = {sym: code for code, sym in self._borrowed.items() if sym in missing}
        free = [code for code in self._spare if code not in kept.values()]
        new = dict(zip(free, (sym for sym in missing if sym not in kept), strict=False))
        if new:
            self._map(new)
        return bool(new)

    def strokes(self, keys: Iterable[str]) -> list[Stroke]:
        codes = {sym: code for code, sym in self._borrowed.items()}
        return [self._strokes.get(sym) or Stroke(codes[sym]) for sym in map(keysym, keys)]

    def _map(self, keysyms: dict[int, int]) -> None:
        self._borrowed |= keysyms
        for display in self._displays:
            write_keymap(display, keysyms)


def read_keymap(display: Display) -> dict[int, list[int]]:
    """Each keycode's keysyms."""
    codes = range(display.setup.min_keycode, display.setup.max_keycode + 1)
    reply = display.core.GetKeyboardMapping(codes[0], len(codes)).reply()
    width, keysyms = reply.keysyms_per_keycode, memoryview(reply.keysyms.buf()).cast("I").tolist()
    return {code: keysyms[i * width : (i + 1) * width] for i, code in enumerate(codes)}


def write_keymap(display: Display, keysyms: dict[int, int]) -> None:
    """In as few requests as can be: for each, every app reloads the keymap."""
    if not keysyms:
        return
    rows = read_keymap(display)
    for stretch in _stretches(keysyms, rows):
        codes = range(stretch[0], stretch[-1] + 1)
        # The same symbol at both levels, or X would fold capitals to lower case.
        pairs = ([keysyms[code]] * 2 if code in keysyms else rows[code][:2] for code in codes)
        display.core.ChangeKeyboardMapping(len(codes), codes[0], 2, [*itertools.chain(*pairs)])
    display.sync()


def _stretches(codes: Iterable[int], rows: dict[int, list[int]]) -> list[list[int]]:
    """Groups of keycodes that one request can change, by writing those between back as they are."""
    stretches: list[list[int]] = []
    for code in sorted(codes):
        if stretches and all(_is_plain(rows[c]) for c in range(stretches[-1][-1] + 1, code)):
            stretches[-1].append(code)
        else:
            stretches.append([code])
    return stretches


def _is_plain(row: list[int]) -> bool:
    """One symbol, which is no letter and no modifier: all that XKB knows of it survives a write."""
    return not row[1] and set(row) <= {0, row[0]} and any(row[0] in r for r in _PLAIN_KEYSYMS)


class LentKeymap(Keymap):
    """The person's keymap, from which keycodes are borrowed only for the length of a text."""

    def __init__(self, undo: UndoLog, *displays: Display) -> None:
        super().__init__(*displays)
        self._undo = undo

    def give_back(self) -> None:
        """Also what an earlier process borrowed, unless the layout has changed since."""
        borrowed = self._undo.entries.get("keycodes", ())
        for display in self._displays if borrowed else ():
            rows = read_keymap(display)
            write_keymap(display, {code: 0 for code, sym in borrowed if rows[code][0] == sym})
        self._borrowed = {}
        self._undo.forget("keycodes")

    def _map(self, keysyms: dict[int, int]) -> None:
        self._undo.note("keycodes", [*self._borrowed.items(), *keysyms.items()])
        super()._map(keysyms)
