"""What input to a window has in common, whether the window is in front or not."""

import asyncio
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from deskhand.backend.keys import Chord
from deskhand.backend.protocols import Hands
from deskhand.backend.types import Direction, Window
from deskhand.linux.atspi.toolkits import Toolkit
from deskhand.linux.input.routes import Routes
from deskhand.linux.x11.keyboard import Keyboard
from deskhand.tree.geometry import Point

BUTTONS = {"left": 1, "right": 3}
WHEEL = {Direction.UP: 4, Direction.DOWN: 5, Direction.LEFT: 6, Direction.RIGHT: 7}
# Apps look at a drag once a frame, and ignore one that is over before they have looked.
FRAME_SECONDS = 0.017
# Chromium takes two clicks with one timestamp for one click.
CLICK_GAP_SECONDS = 0.003
_DOUBLE_CLICK_SECONDS = 0.52
_DOUBLE_CLICK_PIXELS = 8


@dataclass(frozen=True)
class Target:
    window: Window
    toolkit: Toolkit | None
    taken: Callable[[], Awaitable[None]]
    """Returns once the app has worked through the input so far."""

    settled: Callable[[], Awaitable[object]]


class Seat(Protocol):
    """How a desktop's input reaches its windows."""

    def hands(self, target: Target) -> AbstractAsyncContextManager[Hands]: ...

    def routes(self, window: Window, toolkit: Toolkit) -> Routes: ...

    def expect_windows(self) -> None:
        """The app that is being worked is about to be given a reason to open one."""

    def launching(self, running: list[Window]) -> AbstractContextManager[None]:
        """`running` are the windows that the app has already."""

    def waiting_for_app(self) -> AbstractContextManager[None]:
        """Within, an app works through what it was given."""

    async def calm(self) -> None:
        """Returns once what the agent's input disturbed has been put back."""

    def owns_popups(self, window: Window) -> bool:
        """Whether the open popups of this window's app are this window's."""

    def keep_current(self, window: Window) -> bool:
        """Keeps its tree and pixels up to date while covered. True if it must redraw first."""

    def holds_work(self) -> bool:
        """Whether something would be lost with this process."""

    def close(self) -> None: ...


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

    async def type(self, text: str) -> None:
        sent = 0
        with self._keyboard.ready():
            for burst in self._keyboard.bursts(text):
                progress = f" after {sent} of {len(text)} characters" if sent else ""
                await self._prepare(burst, progress, may_open_window="\n" in burst)
                self._keyboard.type(burst)
                sent += len(burst)
                await self._target.taken()

    async def press(self, chord: Chord) -> None:
        with self._keyboard.ready():
            await self._prepare([chord.key], "", may_open_window=True)
            self._keyboard.press(chord.key, chord.modifiers)
        await self._target.taken()

    async def clear(self, length: int) -> None:
        await self.press(Chord("a", ("ctrl",)))

    async def caret_to_end(self, multiline: bool) -> None:
        await self.press(Chord("end", ("ctrl",) if multiline else ()))

    async def _prepare(self, keys: Iterable[str], progress: str, may_open_window: bool) -> None:
        if self._keyboard.borrow(keys):
            await self._let_keymap_spread()
        self._before_keys(progress, may_open_window)

    async def _let_keymap_spread(self) -> None:
        # Chromium hears of a new keymap on another connection than the one its keys come by.
        await self._target.taken()
        await self._target.taken()

    @abstractmethod
    def _before_keys(self, progress: str, may_open_window: bool) -> None:
        """Raises NOT_DELIVERED unless keys would reach the window."""


def path_between(start: Point, end: Point, moves: int) -> list[Point]:
    return [
        Point(*(a + (b - a) * move // moves for a, b in zip(start, end, strict=True)))
        for move in range(1, moves + 1)
    ]
