"""The keyboard and the pointer, through XTEST. No method returns with a key still down."""

from collections.abc import Iterator
from contextlib import contextmanager

from xcffib import xproto

from deskhand.linux.x11.display import Display
from deskhand.linux.x11.keymap import Keymap, Stroke
from deskhand.tree.geometry import Point

_KEY_PRESS, _KEY_RELEASE, _BUTTON_PRESS, _BUTTON_RELEASE, _MOTION = 2, 3, 4, 5, 6
_GROUP_BITS = 0x6000
# Between bursts a call can be cancelled, and the focus is checked.
_LONGEST_BURST = 48


class Devices:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._keymap = Keymap(display)

    def move(self, point: Point) -> None:
        self._display.xtest.FakeInput(_MOTION, 0, 0, self._display.root, point.x, point.y, 0)
        self._display.sync()

    def click(self, button: int, count: int = 1) -> None:
        """The clicks share a timestamp."""
        for _ in range(count):
            self._fake(_BUTTON_PRESS, button)
            self._fake(_BUTTON_RELEASE, button)
        self._display.sync()

    @contextmanager
    def button_held(self, button: int) -> Iterator[None]:
        self._fake(_BUTTON_PRESS, button)
        self._display.sync()
        try:
            yield
        finally:
            self._fake(_BUTTON_RELEASE, button)
            self._display.sync()

    @contextmanager
    def keyboard_ready(self) -> Iterator[None]:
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

    def type(self, burst: str) -> None:
        shift, *strokes = self._keymap.strokes(["shift", *burst])
        for stroke in strokes:
            self._tap(stroke, [shift] if stroke.shifted else [])
        self._display.sync()

    def press(self, key: str, modifiers: tuple[str, ...]) -> None:
        shift, stroke, *held = self._keymap.strokes(["shift", key, *modifiers])
        self._tap(stroke, [*held, shift] if stroke.shifted and shift not in held else held)
        self._display.sync()

    def _tap(self, stroke: Stroke, held: list[Stroke]) -> None:
        for each in (*held, stroke):
            self._fake(_KEY_PRESS, each.keycode)
        for each in (stroke, *reversed(held)):
            self._fake(_KEY_RELEASE, each.keycode)

    def _fake(self, kind: int, detail: int) -> None:
        self._display.xtest.FakeInput(kind, detail, 0, 0, 0, 0, 0)
