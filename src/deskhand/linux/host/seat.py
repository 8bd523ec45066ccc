"""Taking up a window in the background, and leaving it as it was found."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress
from functools import cached_property

import psutil

from deskhand.backend.protocols import Hands
from deskhand.backend.types import Window
from deskhand.errors import ToolError
from deskhand.linux.dbus import Hung
from deskhand.linux.host import repair
from deskhand.linux.host.clipboard import Selections
from deskhand.linux.host.focus_guard import LONGEST_FREEZE, FocusGuard
from deskhand.linux.host.hands import BackgroundHands, Equipment, refusal
from deskhand.linux.host.keyboard_layout import copy_layout
from deskhand.linux.input.hands import LastClick
from deskhand.linux.toolkits.base import Toolkit
from deskhand.linux.toolkits.routes import IN_BACKGROUND, Routes
from deskhand.linux.x11 import capture, windows
from deskhand.linux.x11.display import Disconnected, Display, XError
from deskhand.linux.x11.keymap import LentKeymap
from deskhand.linux.x11.seat import Target
from deskhand.linux.x11.second_seat import SecondSeat
from deskhand.linux.x11.undo import UndoLog

# Losing the focus closes menus and drops selections, so the agent stays while there are any.
_STAY_SECONDS = 1.0
_LONGEST_STAY = 60
_KEEP_PIXELS_SECONDS = 30


class BackgroundSeat:
    is_persons = True

    def __init__(self, display: Display, guard: FocusGuard | None = None) -> None:
        self._display = display
        self._guard = guard or FocusGuard(display.another())
        self._selections = Selections(display.another())
        self._engaged: Window | None = None
        self._leaving: asyncio.Task[None] | None = None
        self._kept: dict[int, asyncio.TimerHandle] = {}

    @cached_property
    def _equipment(self) -> Equipment:
        """Only once there is input to send, since the second pair stays for the session."""
        seat = SecondSeat(self._display.another())
        undo = UndoLog(seat.display)
        seat.rest()
        self._guard.mind(seat)
        keymap = LentKeymap(undo, self._display, seat.display)
        return Equipment(seat, keymap, undo, self._guard, LastClick())

    @asynccontextmanager
    async def hands(self, target: Target) -> AsyncIterator[Hands]:
        window = target.window
        routes = self._routes(target.toolkit, _is_on_screen(window))
        if self._leaving:
            self._leaving.cancel()
        try:
            await self.calm()
            if self._engaged and (self._engaged.pid != window.pid or self._why_not(window)):
                self._leave()
            self._guard.watch([window.pid])
            if not self._why_not(window):
                await self._engage(target, routes)
            yield BackgroundHands(target, self._equipment, routes, lambda: self._why_not(window))
        finally:
            if routes.needs_primary == "within a call":
                with suppress(Disconnected):
                    self._selections.reclaim_primary()
            self._leaving = asyncio.create_task(self._leave_later(target))

    def routes(self, window: Window, toolkit: Toolkit) -> Routes:
        return self._routes(toolkit, on_screen=not self._why_not(window))

    def expect_windows(self) -> None:
        self._guard.expect_window()

    @contextmanager
    def launching(self, running: list[Window]) -> Iterator[None]:
        self._guard.watch(window.pid for window in running)
        if running:
            self._guard.expect_window()  # It raises its window with no sign beforehand.
        with self._guard.launching():
            yield

    def follows_input(self, window: Window) -> bool:
        return self._guard.is_agents(window.number)

    def may_close(self, window: Window) -> bool:
        return windows.active_window(self._display) != window.number

    def waiting_for_app(self) -> AbstractContextManager[None]:
        return self._guard.app_at_work()

    async def calm(self) -> None:
        deadline = time.monotonic() + 2 * LONGEST_FREEZE
        while not self._guard.is_calm and time.monotonic() < deadline:
            await asyncio.sleep(0.01)

    def focus_losses(self) -> int:
        return self._guard.losses

    def owns_popups(self, window: Window) -> bool:
        if self._engaged and self._engaged.pid == window.pid:
            return self._engaged.number == window.number
        return windows.active_window(self._display) == window.number

    def keep_current(self, window: Window) -> bool:
        if not _is_on_screen(window):
            return False
        frame = windows.top_level(self._display, window.number)
        is_new = frame not in self._kept
        if is_new:
            capture.keep_pixels(self._display, frame, True)
        else:
            self._kept[frame].cancel()
        loop = asyncio.get_running_loop()
        self._kept[frame] = loop.call_later(_KEEP_PIXELS_SECONDS, self._drop_pixels, frame)
        return is_new

    def holds_work(self) -> bool:
        """Their windows outlive us, but a clipboard that we gave back to them would not."""
        return self._selections.serves_clipboard

    def close(self) -> None:
        with suppress(Disconnected):
            self._leave()
            self._guard.stop()

    def _routes(self, toolkit: Toolkit | None, on_screen: bool) -> Routes:
        return toolkit.background_routes(on_screen) if toolkit else IN_BACKGROUND

    async def _engage(self, target: Target, routes: Routes) -> None:
        window, (seat, undo) = target.window, (self._equipment.seat, self._equipment.undo)
        person = self._guard.persons_window
        is_theirs = self._pid_of(person) == window.pid
        if not is_theirs:
            await self._selections.protect(window.pid.__eq__, routes.needs_primary != "never")
        was = self._engaged
        if (
            was
            and was.number == window.number
            and windows.is_within(self._display, seat.focused(), was.number)
        ):
            return
        await copy_layout(self._display, seat)
        self._engaged = window
        undo.note("person", [person, window.pid])
        if not is_theirs:
            undo.note("served", window.number)
            seat.serve(window.number, seat.pointer)
            self._guard.expect_window(after_input=False)
        if was and not is_theirs:
            with suppress(XError):
                seat.tell_focus(was.number, False)
        seat.focus(window.number)
        seat.tell_focus(window.number, True)
        await target.settled()

    def _why_not(self, window: Window) -> ToolError | None:
        if not _is_on_screen(window):
            state = "minimised" if window.minimised else "on another workspace"
            return refusal(
                f"Window {window.stable_id} is {state}, so it gets no keys or clicks.",
                "Reading and fill may work as it is; else ask the person to bring it up.",
            )
        person = self._guard.persons_window
        if person not in (window.number, window.owner) and self._pid_of(person) == window.pid:
            return refusal(
                f"The person is in another window of the same process as {window.stable_id}, "
                "and it would mix up their keys and ours.",
                "Wait, or use a private desktop.",
            )
        return None

    def _pid_of(self, window: int) -> int | None:
        with suppress(XError):
            return windows.pid_of(self._display, window) if window else None
        return None

    async def _leave_later(self, target: Target) -> None:
        """A busy app may get to the input late, and only then take a selection."""
        deadline = time.monotonic() + _LONGEST_STAY
        await asyncio.sleep(_STAY_SECONDS)
        catching_up = asyncio.create_task(_catch_up(target))
        with suppress(Disconnected):
            while (window := self._engaged) and time.monotonic() < deadline:
                is_busy = not catching_up.done() or self._guard.awaits_app
                has_company = self._pid_of(self._guard.persons_window) == window.pid
                if has_company or not (is_busy or self._needs_focus(window)):
                    break
                await asyncio.sleep(0.1)
            with self._guard.app_at_work():
                self._leave()
                await _catch_up(target)

    def _needs_focus(self, window: Window) -> bool:
        popups = windows.popups(self._display, window.number)
        return any(not each.tooltip for each in popups) or self._selections.app_holds_primary

    def _leave(self) -> None:
        if self._engaged:
            if self._pid_of(self._guard.persons_window) != self._engaged.pid:
                # Qt answers the coming and going of our keyboard by focusing its modal dialog.
                self._guard.expect_window(after_input=False)
            self._engaged = None
            repair.leave_app(self._equipment.seat, self._equipment.undo, self._equipment.keymap)
            self._selections.release()

    def _drop_pixels(self, frame: int) -> None:
        del self._kept[frame]
        with suppress(XError, Disconnected):
            capture.keep_pixels(self._display, frame, False)


async def _catch_up(target: Target) -> None:
    with suppress(Hung, Disconnected, psutil.Error):
        await target.taken()


def _is_on_screen(window: Window) -> bool:
    return not (window.minimised or window.elsewhere)
