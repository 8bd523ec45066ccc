"""What input to a window has in common, whether the window is in front or not."""

import asyncio
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager

from deskhand.backend.keys import Chord
from deskhand.backend.types import Direction, Displaced, Typing
from deskhand.errors import ToolError
from deskhand.linux.x11.keyboard import Keyboard
from deskhand.linux.x11.seat import Target
from deskhand.tree.geometry import Point

BUTTONS = {"left": 1, "right": 3}
WHEEL = {Direction.UP: 4, Direction.DOWN: 5, Direction.LEFT: 6, Direction.RIGHT: 7}
# Apps look at a drag once a frame, and ignore one that is over before they have looked.
FRAME_SECONDS = 0.017
# Chromium takes two clicks with one timestamp for one click.
CLICK_GAP_SECONDS = 0.003
_DOUBLE_CLICK_SECONDS = 0.52
_DOUBLE_CLICK_PIXELS = 8


class LastClick:
    def __init__(self) -> None:
        self._point, self._moment = Point(0, 0), -math.inf

    def note(self, point: Point) -> None:
        self._point, self._moment = point, time.monotonic()

    async def pause(self, point: Point) -> None:
        if math.dist(self._point, point) <= _DOUBLE_CLICK_PIXELS:
            await asyncio.sleep(self._moment + _DOUBLE_CLICK_SECONDS - time.monotonic())


class KeyHands(ABC):
    """The keyboard half of `Hands`."""

    def __init__(self, target: Target, keyboard: Keyboard, last_click: LastClick) -> None:
        self._target = target
        self._window = target.window
        self._keyboard = keyboard
        self._last_click = last_click

    async def pause_after_click(self, point: Point) -> None:
        await self._last_click.pause(point)

    async def type(self, text: str, typing: Typing | None = None) -> None:
        typing = typing or Typing()
        with self._keyboard.ready():
            for burst in self._keyboard.bursts(text[typing.sent :]):
                progress = f" after {typing.sent} of {len(text)} characters" if typing.sent else ""
                await self._borrow(burst)
                with self._keyboard_checked(progress, may_open_window="\n" in burst):
                    self._keyboard.type(burst)
                typing.sent += len(burst)
                await self._target.taken()
                if typing.should_pause():
                    return

    async def press(self, chord: Chord) -> None:
        with self._keyboard.ready():
            await self._borrow([chord.key])
            with self._keyboard_checked("", may_open_window=True):
                self._keyboard.press(chord.key, chord.modifiers)
        await self._target.taken()

    async def clear(self, length: int) -> None:
        await self.press(Chord("a", ("ctrl",)))

    async def caret_to_end(self, multiline: bool) -> None:
        await self.press(Chord("end", ("ctrl",) if multiline else ()))

    async def _borrow(self, keys: Iterable[str]) -> None:
        if self._keyboard.borrow(keys):
            await self._let_keymap_spread()

    async def _let_keymap_spread(self) -> None:
        # Chromium hears of a new keymap on another connection than the one its keys come by.
        await self._target.taken()
        await self._target.taken()

    def _lost_keyboard(self, progress: str) -> ToolError:
        return Displaced(
            f"Window {self._window.stable_id} lost the keyboard{progress}, so no more keys "
            "were sent.",
            "Read it, or list the windows, to see what came up.",
        )

    @abstractmethod
    def _keyboard_checked(
        self, progress: str, may_open_window: bool
    ) -> AbstractContextManager[None]:
        """Raises NOT_DELIVERED unless the keys that are sent within will reach the window."""


def path_between(start: Point, end: Point, moves: int) -> list[Point]:
    return [
        Point(*(a + (b - a) * move // moves for a, b in zip(start, end, strict=True)))
        for move in range(1, moves + 1)
    ]
