"""Input on a private desktop: the window is made the active one, and gets the real devices."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import (
    AbstractContextManager,
    asynccontextmanager,
    contextmanager,
    nullcontext,
    suppress,
)
from functools import cached_property, partial
from typing import Literal

from deskhand.backend.keys import Chord
from deskhand.backend.protocols import Hands
from deskhand.backend.types import Direction, Displaced, Window
from deskhand.errors import Code, ToolError
from deskhand.linux.dbus import Gone, Hung
from deskhand.linux.input.clipboard import Clipboard
from deskhand.linux.input.hands import (
    BUTTONS,
    CLICK_GAP_SECONDS,
    FRAME_SECONDS,
    WHEEL,
    KeyHands,
    LastClick,
    path_between,
)
from deskhand.linux.settle import Pulse
from deskhand.linux.toolkits.base import Toolkit
from deskhand.linux.toolkits.routes import IN_FRONT, Routes
from deskhand.linux.top_levels import Popup
from deskhand.linux.x11 import capture, windows
from deskhand.linux.x11.display import Display, XError
from deskhand.linux.x11.keyboard import Keyboard
from deskhand.linux.x11.keymap import Keymap
from deskhand.linux.x11.pointer import Pointer
from deskhand.linux.x11.seat import Target
from deskhand.tree.geometry import Point

_ACTIVATION_SECONDS = 3
_ACTIVATIONS = 10
_DEEPEST_MENU = 4
_NOTCHES_AT_ONCE = 200
_DRAG_MOVES = 12
# Ctrl+C would end the job in a page's terminal.
_COPY = Chord("insert", ("ctrl",))
_CLIPBOARD_SECONDS = 0.3
_CLIPBOARD_WAITS = 10


class ForegroundSeat:
    is_persons = False

    def __init__(self, display: Display, pulse: Pulse) -> None:
        self._display = display
        self._pulse = pulse
        self._keyboard = Keyboard(display, Keymap(display))
        self._last_click = LastClick()
        capture.keep_all_pixels(display)

    @asynccontextmanager
    async def hands(self, target: Target) -> AsyncIterator[Hands]:
        if windows.active_window(self._display) != target.window.number:
            await self._activate(target.window)
            await target.settled()
        clipboard = self._clipboard
        try:
            yield ForegroundHands(
                target, self._display, self._keyboard, self._last_click, clipboard
            )
        finally:
            try:
                if clipboard.is_borrowed:
                    # A paste that is still on its way would get what is put back.
                    with suppress(Gone, Hung):
                        await target.settled()
            finally:
                clipboard.put_back()

    @cached_property
    def _clipboard(self) -> Clipboard:
        return Clipboard(self._display.another())

    async def _activate(self, window: Window) -> None:
        """More than once, since a window that comes up meanwhile takes the focus for itself."""

        def is_active() -> bool:
            return windows.active_window(self._display) == window.number

        await self._close_menus()
        for _ in range(_ACTIVATIONS):
            windows.activate(self._display, window.number)
            if await self._pulse.until(is_active, _ACTIVATION_SECONDS / _ACTIVATIONS):
                return
        raise ToolError(
            Code.NOT_DELIVERED,
            f"Window {window.stable_id} would not take the focus, so nothing was sent.",
            "List the windows to see what holds it.",
        )

    async def _close_menus(self) -> None:
        """An open menu keeps the keyboard, whichever window has the focus."""
        active = windows.active_window(self._display)

        def menus() -> list[Popup]:
            with suppress(XError):
                return [each for each in windows.popups(self._display, active) if each.menu]
            return []

        for _ in range(_DEEPEST_MENU if active else 0):
            if not (before := menus()):
                return
            with self._keyboard.ready():
                self._keyboard.press("escape", ())
            await self._pulse.until(
                partial(lambda old: menus() != old, before), _ACTIVATION_SECONDS
            )

    def routes(self, window: Window, toolkit: Toolkit) -> Routes:
        return IN_FRONT

    def expect_windows(self) -> None:
        """They may take the focus here."""

    def launching(self, running: list[Window]) -> AbstractContextManager[None]:
        return nullcontext()

    def follows_input(self, window: Window) -> bool:
        return window.active

    def waiting_for_app(self) -> AbstractContextManager[None]:
        return nullcontext()

    async def calm(self) -> None:
        """Nobody else works here."""

    def focus_losses(self) -> int:
        return 0

    def owns_popups(self, window: Window) -> bool:
        return windows.active_window(self._display) in (window.number, 0)

    def keep_current(self, window: Window) -> bool:
        return False

    def may_close(self, window: Window) -> bool:
        return True

    def holds_work(self) -> bool:
        return bool(self._display.numbers(self._display.root, "_NET_CLIENT_LIST"))

    def close(self) -> None:
        """The display ends with us."""


class ForegroundHands(KeyHands):
    has_clipboard = True

    def __init__(
        self,
        target: Target,
        display: Display,
        keyboard: Keyboard,
        last_click: LastClick,
        clipboard: Clipboard,
    ) -> None:
        super().__init__(target, keyboard, last_click)
        self._display = display
        self._pointer = Pointer(display)
        self._clipboard = clipboard

    async def paste(self, text: str) -> bool:
        await self._clipboard.hold(text)
        await self.press(Chord("v", ("ctrl",)))
        return await self._app_gets_to(self._clipboard.is_fetched)

    async def copy(self) -> str | None:
        await self._clipboard.hold(None)
        await self.press(_COPY)
        has_copied = await self._app_gets_to(self._clipboard.is_taken)
        return await self._clipboard.text() if has_copied else None

    def restore_clipboard(self) -> None:
        self._clipboard.put_back()

    async def _app_gets_to(self, wait: Callable[[float], Awaitable[bool]]) -> bool:
        """A page takes a key some time after its browser has, and later still while it is busy."""
        for _ in range(_CLIPBOARD_WAITS):
            if await wait(_CLIPBOARD_SECONDS):
                return True
            if await self._target.settled():
                break
        return await wait(_CLIPBOARD_SECONDS)

    async def click(
        self,
        point: Point,
        button: Literal["left", "right"] = "left",
        count: int = 1,
        modifiers: tuple[str, ...] = (),
    ) -> None:
        await self.hover(point)
        self._check_under(point)
        with self._keyboard.holding(modifiers):
            for number in range(count):
                time.sleep(CLICK_GAP_SECONDS if number else 0)
                self._pointer.click(BUTTONS[button])
        self._last_click.note(point)

    async def hover(self, point: Point) -> None:
        self._check_under(point)
        # Menus take a pointer that appears on them, without moving, for one that was there before.
        self._pointer.move(Point(point.x + 1, point.y))
        self._pointer.move(point)
        await self._target.taken()

    async def drag(self, start: Point, end: Point, modifiers: tuple[str, ...] = ()) -> None:
        self._check_under(end)
        await self.pause_after_click(start)
        await self.hover(start)
        with self._keyboard.holding(modifiers):
            await self._drag(start, end)
            if modifiers:
                await self._target.taken()  # An app may ask for them only as it drops.

    async def _drag(self, start: Point, end: Point) -> None:
        self._pointer.press(BUTTONS["left"])
        try:
            for number, point in enumerate(path_between(start, end, _DRAG_MOVES)):
                self._pointer.move(point)
                await self._target.taken()
                await asyncio.sleep(FRAME_SECONDS)
                if number == _DRAG_MOVES // 3:
                    await self._let_drag_follow()  # The drag must have begun before it goes on.
            # A browser learns that the page accepts a drop only some moves after it asked.
            for offset in (1, 0, 1, 0):
                await self._let_drag_follow()
                self._pointer.move(Point(end.x + offset, end.y))
            await self._let_drag_follow()
        finally:
            self._pointer.release(BUTTONS["left"])

    async def _let_drag_follow(self) -> None:
        if self._target.toolkit and self._target.toolkit.folders_spring_open:
            await self._target.taken()
            await asyncio.sleep(FRAME_SECONDS)
        else:
            await self._target.settled()

    async def hold(self, point: Point, meanwhile: Callable[[], Awaitable[object]]) -> None:
        await self.pause_after_click(point)
        await self.hover(point)
        self._pointer.press(BUTTONS["left"])
        try:
            await self._target.taken()
            await meanwhile()
        finally:
            self._pointer.release(BUTTONS["left"])
        self._last_click.note(point)

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        await self.hover(point)
        for sent in range(0, notches, _NOTCHES_AT_ONCE):
            for _ in range(min(notches - sent, _NOTCHES_AT_ONCE)):
                self._pointer.click(WHEEL[direction])
            await self._target.taken()

    @contextmanager
    def _keyboard_checked(self, progress: str, may_open_window: bool) -> Iterator[None]:
        # Or a window that came up between the check and the keys would get them.
        with self._display.alone():
            active = windows.active_window(self._display)
            ours = windows.focus_pid(self._display) == self._window.pid
            if not ours or active not in (self._window.number, 0):
                raise self._lost_keyboard(progress)
            yield

    def _check_under(self, point: Point) -> None:
        number = self._window.number
        if windows.screen(self._display).holds(point):
            hit = windows.window_at(self._display, point)
            if hit == windows.top_level(self._display, number):
                return
            if any(hit == popup.number for popup in windows.popups(self._display, number)):
                return
        raise Displaced(
            f"That place in window {self._window.stable_id} is off the screen or under another "
            "window, so the pointer was not used.",
            "Close what covers it, or use the keyboard.",
        )
