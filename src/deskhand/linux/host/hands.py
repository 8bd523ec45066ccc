"""Input to a covered, unfocused window, from the agent's own keyboard and pointer."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Literal

from deskhand.backend.keys import Chord
from deskhand.backend.types import Direction, Typing
from deskhand.errors import Code, ToolError
from deskhand.linux import forbidden_input, new_windows
from deskhand.linux.host.focus_guard import FocusGuard
from deskhand.linux.input.hands import (
    BUTTONS,
    CLICK_GAP_SECONDS,
    FRAME_SECONDS,
    WHEEL,
    KeyHands,
    LastClick,
    path_between,
)
from deskhand.linux.toolkits.routes import Routes
from deskhand.linux.x11 import manager, windows
from deskhand.linux.x11.holes import holes
from deskhand.linux.x11.keymap import LentKeymap
from deskhand.linux.x11.pointer import Pointer
from deskhand.linux.x11.seat import Target
from deskhand.linux.x11.second_seat import SeatKeyboard, SecondSeat, SentKeyboard
from deskhand.linux.x11.undo import UndoLog
from deskhand.tree.geometry import Point, Rect

_POINTER_WAIT_SECONDS = 3
_NOTCHES_AT_ONCE = 30
_MOST_ERASED = 1000
_DRAG_MOVES = 10
_DROP_MOVES = (1, 0, 1, 0, 1, 0)
_HOLD_SECONDS = 0.5
_DROP_SECONDS = 0.05


@dataclass(frozen=True)
class Equipment:
    seat: SecondSeat
    keymap: LentKeymap
    undo: UndoLog
    guard: FocusGuard
    last_click: LastClick


def refusal(cause: str, advice: str) -> ToolError:
    return ToolError(Code.NOT_DELIVERED, cause, advice)


class BackgroundHands(KeyHands):
    has_clipboard = False

    def __init__(
        self,
        target: Target,
        equipment: Equipment,
        routes: Routes,
        why_not: Callable[[], ToolError | None],
    ) -> None:
        """`why_not` says why the window can take no real input just now."""
        seat, number = equipment.seat, target.window.number
        real = routes.keys == "real"
        keyboard = (
            SeatKeyboard(seat, equipment.keymap)
            if real
            else SentKeyboard(seat, equipment.keymap, number)
        )
        super().__init__(target, keyboard, equipment.last_click)
        self._equipment = equipment
        self._seat = seat
        self._guard = equipment.guard
        self._display = seat.display
        self._pointer = Pointer(seat.display)
        self._routes = routes
        self._why_not = why_not

    async def type(self, text: str, typing: Typing | None = None) -> None:
        try:
            await super().type(text, typing)
        finally:
            await self._give_back_keycodes()

    async def press(self, chord: Chord) -> None:
        forbidden_input.check_shortcut(chord)
        if not self._routes.opens_windows:
            new_windows.check_shortcut(chord)
        try:
            await super().press(chord)
        finally:
            await self._give_back_keycodes()

    async def clear(self, length: int) -> None:
        """Selecting would take PRIMARY, which drops the selection in the person's own window."""
        if length > _MOST_ERASED:
            await super().clear(length)
        elif length:
            await self.press(Chord("end", ("ctrl",)))
            await self.type("\b" * length)

    async def paste(self, text: str) -> bool:
        return False

    async def copy(self) -> str | None:
        return None

    def restore_clipboard(self) -> None:
        """The person's is never borrowed."""

    async def click(
        self,
        point: Point,
        button: Literal["left", "right"] = "left",
        count: int = 1,
        modifiers: tuple[str, ...] = (),
    ) -> None:
        # Keys first: the keymap comes by another connection, which our server grab would block.
        with self._keyboard.holding(modifiers):
            async with self._hovering_in_popup(point), self._reaching([point]):
                for number in range(count):
                    time.sleep(CLICK_GAP_SECONDS if number else 0)
                    self._press(BUTTONS[button], is_repeat=bool(number))
                    self._pointer.release(BUTTONS[button])
        self._last_click.note(point)

    async def hover(self, point: Point) -> None:
        async with self._reaching([point]):
            pass
        if not self._popup_at(point):
            # The real pointer has left again, as the hole closed.
            bounds = windows.bounds_of(self._display, self._window.number)
            self._seat.tell_hover(self._window.number, point, Point(bounds.x, bounds.y))
        await self._target.taken()

    async def drag(self, start: Point, end: Point, modifiers: tuple[str, ...] = ()) -> None:
        """By the clock and not by the app's answers, since the person's pointer waits for it."""
        await self.pause_after_click(start)
        await self._target.taken()
        with self._keyboard.holding(modifiers):
            async with self._reaching([start, end], at_once=False):
                await self._drag(start, end)

    async def _drag(self, start: Point, end: Point) -> None:
        self._press(BUTTONS["left"])
        try:
            for point in path_between(start, end, _DRAG_MOVES):
                await asyncio.sleep(FRAME_SECONDS)
                self._pointer.move(point)
            # A browser learns that the page accepts a drop only some moves after it asked.
            for offset in _DROP_MOVES:
                await asyncio.sleep(_DROP_SECONDS)
                self._pointer.move(Point(end.x + offset, end.y))
        finally:
            self._pointer.release(BUTTONS["left"])
        # The app looks for the window under the drop only now.
        await asyncio.wait([asyncio.ensure_future(self._target.taken())], timeout=0.2)

    async def hold(self, point: Point, meanwhile: Callable[[], Awaitable[object]]) -> None:
        """For a moment at most, since the person's pointer waits for it."""
        await self.pause_after_click(point)
        await self._target.taken()
        async with self._reaching([point], at_once=False):
            self._press(BUTTONS["left"])
            try:
                self._seat.display.sync()  # Or the ping would overtake the press.
                with suppress(TimeoutError):
                    async with asyncio.timeout(_HOLD_SECONDS):
                        await self._target.taken()
                        await meanwhile()
            finally:
                self._pointer.release(BUTTONS["left"])
        self._last_click.note(point)

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        for sent in range(0, notches, _NOTCHES_AT_ONCE):
            async with self._reaching([point]):
                for number in range(min(notches - sent, _NOTCHES_AT_ONCE)):
                    self._press(WHEEL[direction], is_repeat=bool(number))
                    self._pointer.release(WHEEL[direction])
            await self._target.taken()

    @contextmanager
    def _keyboard_checked(self, progress: str, may_open_window: bool) -> Iterator[None]:
        if reason := self._why_not():
            stopped = f"Typing stopped{progress}. " if progress else ""
            raise refusal(stopped + reason.cause, reason.advice)
        # A dialog that came and went may have taken the agent's focus with it.
        if not windows.is_within(self._display, self._seat.focused(), self._window.number):
            if progress:
                raise self._lost_keyboard(progress)
            self._seat.focus(self._window.number)
        if may_open_window:
            self._guard.expect_window()
        yield

    async def _let_keymap_spread(self) -> None:
        # Openbox is slow to load one, and the person's clicks would wait behind a queue of them.
        await manager.caught_up(self._display)
        await super()._let_keymap_spread()

    async def _give_back_keycodes(self) -> None:
        if "keycodes" in self._equipment.undo.entries:
            try:
                await self._target.settled()  # An app reads the keymap when it gets to the key.
            finally:
                self._equipment.keymap.give_back()

    @asynccontextmanager
    async def _hovering_in_popup(self, point: Point) -> AsyncIterator[None]:
        """A menu takes a click to be on the item that it last saw any pointer enter."""
        if not self._popup_at(point):
            yield
            return
        with self._guard.pointer_pinned():
            await self.hover(point)
            yield

    @asynccontextmanager
    async def _reaching(self, points: list[Point], at_once: bool = True) -> AsyncIterator[None]:
        """Within, the agent's pointer is on the first point, and really over the window."""
        deadline = time.monotonic() + _POINTER_WAIT_SECONDS
        while True:
            if reason := self._why_not():
                raise reason
            with self._guard.pointer_pinned() as pinned:
                if pinned:
                    top_level = self._top_level_for(points)
                    with (
                        self._display.alone() if at_once else nullcontext(),
                        holes(self._display, self._equipment.undo, top_level, _around(points)),
                    ):
                        try:
                            self._land(points[0], top_level)
                            yield
                        finally:
                            self._take_off(points[-1])
                    return
            if time.monotonic() > deadline:
                raise refusal(
                    "The person's pointer is held, by a drag, an open menu or a locked screen, so "
                    "ours was not used.",
                    "Wait, then try again.",
                )
            await asyncio.sleep(FRAME_SECONDS * 3)

    def _top_level_for(self, points: list[Point]) -> int:
        screen = windows.screen(self._display)
        if not all(screen.holds(point) for point in points):
            raise refusal(
                f"That part of window {self._window.stable_id} is off the screen.",
                "Use the keyboard.",
            )
        return self._popup_at(points[0]) or windows.top_level(self._display, self._window.number)

    def _land(self, point: Point, top_level: int) -> None:
        seat = self._seat
        seat.lift_pointer()
        seat.put_plug(None)
        self._pointer.move(Point(point.x + 1, point.y))
        # One stray click would go to the person's window.
        if seat.under_pointer() != top_level:
            raise refusal(
                f"That place in window {self._window.stable_id} cannot be reached from behind.",
                "Use the keyboard.",
            )
        seat.lower_pointer()
        self._pointer.move(point)

    def _take_off(self, point: Point) -> None:
        if not self._popup_at(point):
            position = self._display.core.QueryPointer(self._display.root).reply()
            self._seat.put_plug(Point(position.root_x, position.root_y))

    def _press(self, button: int, is_repeat: bool = False) -> None:
        """XWayland lets an app take the pointer in answer to one press, before the next."""
        under = windows.window_under_pointer(self._display)
        with self._seat.past_window_manager(self._seat.pointer, under) as is_ours:
            # An open menu holds it, and that need not be a window.
            may_be_menu = self._target.toolkit and self._target.toolkit.draws_menus_inside
            is_free = is_ours or is_repeat or may_be_menu
            if not (is_free or windows.popups(self._display, self._window.number)):
                raise refusal("Another program holds the agent's pointer.", "Wait, then try again.")
            self._pointer.press(button)

    def _popup_at(self, point: Point) -> int | None:
        popups = reversed(windows.popups(self._display, self._window.number))
        return next((p.number for p in popups if not p.tooltip and p.bounds.holds(point)), None)


def _around(points: list[Point]) -> Rect:
    xs, ys = [point.x for point in points], [point.y for point in points]
    return Rect(min(xs), min(ys), max(xs) - min(xs) + 2, max(ys) - min(ys) + 1)
