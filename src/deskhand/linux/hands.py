"""Real input to one window, which is made the active one first."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Literal

from deskhand.desktop.backend import Direction, Window
from deskhand.desktop.shortcuts import Chord
from deskhand.errors import Code, ToolError
from deskhand.linux.x11 import windows
from deskhand.linux.x11.devices import Devices
from deskhand.linux.x11.display import Display
from deskhand.tree.geometry import Point, Rect

_BUTTONS = {"left": 1, "right": 3}
_WHEEL = {Direction.UP: 4, Direction.DOWN: 5, Direction.LEFT: 6, Direction.RIGHT: 7}
_NOTCHES_AT_ONCE = 200
_DOUBLE_CLICK_SECONDS = 0.52
_DOUBLE_CLICK_PIXELS = 8
_DRAG_MOVES = 12
# Apps look at a drag once a frame, and ignore one that is over before they have looked.
_FRAME_SECONDS = 0.017


@dataclass
class Seat:
    """The desktop's one keyboard and pointer."""

    display: Display
    devices: Devices = field(init=False)
    last_click: tuple[Point, float] = (Point(0, 0), -math.inf)

    def __post_init__(self) -> None:
        self.devices = Devices(self.display)


class ForegroundHands:
    def __init__(
        self,
        seat: Seat,
        window: Window,
        taken: Callable[[], Awaitable[None]],
        settled: Callable[[], Awaitable[object]],
    ) -> None:
        """`taken` returns once the app has had the input so far, `settled` once it is at rest."""
        self._settled = settled
        self._seat = seat
        self._display = seat.display
        self._devices = seat.devices
        self._window = window
        self._taken = taken

    async def click(
        self, point: Point, button: Literal["left", "right"] = "left", count: int = 1
    ) -> None:
        await self.hover(point)
        self._check_under(point)
        for number in range(count):
            # Chromium takes two clicks with one timestamp for one click.
            await asyncio.sleep(_FRAME_SECONDS if number else 0)
            self._devices.click(_BUTTONS[button])
        self._seat.last_click = point, time.monotonic()

    async def pause_after_click(self, point: Point) -> None:
        place, moment = self._seat.last_click
        if math.dist(place, point) <= _DOUBLE_CLICK_PIXELS:
            await asyncio.sleep(moment + _DOUBLE_CLICK_SECONDS - time.monotonic())

    async def hover(self, point: Point) -> None:
        self._check_under(point)
        # Menus take a pointer that appears on them, without moving, for one that was there before.
        self._devices.move(Point(point.x + 1, point.y))
        self._devices.move(point)
        await self._taken()

    async def drag(self, start: Point, end: Point) -> None:
        self._check_under(end)
        await self.pause_after_click(start)
        await self.hover(start)
        with self._devices.button_held(_BUTTONS["left"]):
            for move in range(1, _DRAG_MOVES + 1):
                x, y = (a + (b - a) * move // _DRAG_MOVES for a, b in zip(start, end, strict=True))
                self._devices.move(Point(x, y))
                await self._taken()
                await asyncio.sleep(_FRAME_SECONDS)
                if move == _DRAG_MOVES // 3:
                    await self._settled()  # The drag must have begun before it goes on.
            # A browser learns that the page accepts a drop only some moves after it asked.
            for offset in (1, 0, 1, 0):
                await self._settled()
                self._devices.move(Point(end.x + offset, end.y))
            await self._settled()

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        await self.hover(point)
        for sent in range(0, notches, _NOTCHES_AT_ONCE):
            self._devices.click(_WHEEL[direction], min(notches - sent, _NOTCHES_AT_ONCE))
            await self._taken()

    async def type(self, text: str) -> None:
        sent = 0
        with self._devices.keyboard_ready():
            for burst in self._devices.bursts(text):
                self._check_focus(f" after {sent} of {len(text)} characters" if sent else "")
                self._devices.type(burst)
                sent += len(burst)
                await self._taken()

    async def press(self, chord: Chord) -> None:
        self._check_focus("")
        with self._devices.keyboard_ready():
            self._devices.press(chord.key, chord.modifiers)
        await self._taken()

    def _check_focus(self, progress: str) -> None:
        active = windows.active_window(self._display)
        ours = windows.focus_pid(self._display) == self._window.pid
        if not ours or active not in (self._window.number, 0):
            raise ToolError(
                Code.NOT_DELIVERED,
                f"Window {self._window.stable_id} lost the keyboard{progress}, so no more keys "
                "were sent. Read it, or list the windows, to see what came up.",
            )

    def _check_under(self, point: Point) -> None:
        number = self._window.number
        if Rect(0, 0, *self._display.size).holds(point):
            hit = windows.window_at(self._display, point)
            if hit == windows.top_level(self._display, number):
                return
            if any(hit == popup.number for popup in windows.popups(self._display, number)):
                return
        raise ToolError(
            Code.NOT_DELIVERED,
            f"That place in window {self._window.stable_id} is off the screen or under another "
            "window, so the pointer was not used. Close what covers it, or use the keyboard.",
        )
