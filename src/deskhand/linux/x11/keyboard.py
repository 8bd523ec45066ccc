"""Keys, through XTEST. No method returns with a key still down."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext

from xcffib import xproto

from deskhand.linux.x11.display import Display
from deskhand.linux.x11.keymap import Keymap, Stroke

KEY_PRESS, KEY_RELEASE = 2, 3
_GROUP_BITS = 0x6000
# Between bursts a call can be cancelled, and the focus is checked.
_LONGEST_BURST = 48


class Keyboard:
    def __init__(self, display: Display, keymap: Keymap) -> None:
        self._display = display
        self._keymap = keymap

    @contextmanager
    def ready(self) -> Iterator[None]:
        """Learns the layout, and turns Caps Lock off for the time being."""
        state = self._display.core.QueryPointer(self._display.root).reply().mask
        self._keymap.refresh(first_group_active=not state & _GROUP_BITS)
        caps_lock = state & xproto.KeyButMask.Lock and not self._keymap.lacks("capslock")
        if caps_lock:
            self.press("capslock", ())
        try:
            yield
        finally:
            if caps_lock:
                self.press("capslock", ())

    @contextmanager
    def holding(self, modifiers: tuple[str, ...]) -> Iterator[None]:
        """For the pointer's sake, whose events then say that these are down."""
        with self.ready() if modifiers else nullcontext():
            held = [self._keymap.keycode(modifier) for modifier in modifiers]
            try:
                for keycode in held:
                    self._fake(KEY_PRESS, keycode)
                yield
            finally:
                for keycode in reversed(held):
                    self._fake(KEY_RELEASE, keycode)
                    self._display.sync()

    def bursts(self, text: str) -> Iterator[str]:
        """Pieces of the text that `type` can each send in one go."""
        start, lacking = 0, set[str]()
        for index, character in enumerate(text):
            borrows = self._keymap.lacks(character) and character not in lacking
            full = borrows and len(lacking) == self._keymap.capacity
            if full or index - start == _LONGEST_BURST:
                yield text[start:index]
                start, lacking = index, set()
            if self._keymap.lacks(character):
                lacking.add(character)
        yield text[start:]

    def borrow(self, keys: Iterable[str]) -> bool:
        """True if the keymap had to change for these keys."""
        return self._keymap.borrow(keys)

    def type(self, burst: str) -> None:
        for stroke in self._keymap.strokes(burst):
            self._tap(stroke, ("shift",) if stroke.shifted else ())
        self._display.sync()

    def press(self, key: str, modifiers: tuple[str, ...]) -> None:
        (stroke,) = self._keymap.strokes([key])
        needs_shift = stroke.shifted and "shift" not in modifiers
        self._tap(stroke, (*modifiers, "shift") if needs_shift else modifiers)
        self._display.sync()

    def _tap(self, stroke: Stroke, modifiers: tuple[str, ...]) -> None:
        held = [self._keymap.keycode(modifier) for modifier in modifiers]
        for keycode in held:
            self._fake(KEY_PRESS, keycode)
        self._push(stroke.keycode)
        for keycode in (stroke.keycode, *reversed(held)):
            self._fake(KEY_RELEASE, keycode)

    def _push(self, keycode: int) -> None:
        self._fake(KEY_PRESS, keycode)

    def _fake(self, kind: int, keycode: int) -> None:
        self._display.xtest.FakeInput(kind, keycode, 0, 0, 0, 0, 0)
