"""The pointer, through XTEST."""

from deskhand.linux.x11.display import Display
from deskhand.tree.geometry import Point

_BUTTON_PRESS, _BUTTON_RELEASE, _MOTION = 4, 5, 6


class Pointer:
    def __init__(self, display: Display) -> None:
        self._display = display

    def move(self, point: Point) -> None:
        self._display.xtest.FakeInput(_MOTION, 0, 0, self._display.root, point.x, point.y, 0)
        self._display.sync()

    def press(self, button: int) -> None:
        self._display.xtest.FakeInput(_BUTTON_PRESS, button, 0, 0, 0, 0, 0)

    def release(self, button: int) -> None:
        self._display.xtest.FakeInput(_BUTTON_RELEASE, button, 0, 0, 0, 0, 0)
        self._display.sync()

    def click(self, button: int) -> None:
        self.press(button)
        self.release(button)
