"""The keyboard and pointer for one call, which it lends to others during a long input."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import takewhile
from typing import Literal, Self, TypeVar

from deskhand.backend.keys import Chord
from deskhand.backend.protocols import Hands
from deskhand.backend.types import Direction, Displaced, Typing, Window
from deskhand.desktop.context import Context
from deskhand.desktop.target import not_found
from deskhand.tree.geometry import Point

T = TypeVar("T")

_TURN_SECONDS = 0.4
_MOST_DISPLACEMENTS = 10


class SharedHands:
    """The call keeps its window meanwhile, so no other input comes between there."""

    def __init__(self, context: Context, window: Window) -> None:
        self.has_sent = False
        """Whether the step at hand has given the app a key, a click, or the like by an action."""

        self._context = context
        self._window = window
        self._stack = AsyncExitStack()
        self._hands: Hands | None = None
        self._since = 0.0
        self._known: set[int] = set()

    async def __aenter__(self) -> Self:
        await self._take()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.put_down()

    def is_due(self, since: float = 0) -> bool:
        """Whether another call has waited long enough."""
        is_long = time.monotonic() - max(since, self._since) > _TURN_SECONDS
        return is_long and self._hands is not None and self._context.desktop.input_lock.is_wanted

    async def give_way(self) -> None:
        await self.put_down()
        await self._take()

    @asynccontextmanager
    async def aside(self) -> AsyncIterator[None]:
        """For a wait in which nothing is sent."""
        was_held = self._hands is not None
        await self.put_down()
        yield
        if was_held:
            await self._take()

    async def click(
        self,
        point: Point,
        button: Literal["left", "right"] = "left",
        count: int = 1,
        modifiers: tuple[str, ...] = (),
    ) -> None:
        await self._send(lambda hands: hands.click(point, button, count, modifiers))

    async def pause_after_click(self, point: Point) -> None:
        await self._send(lambda hands: hands.pause_after_click(point), acts=False)

    async def hover(self, point: Point) -> None:
        await self._send(lambda hands: hands.hover(point), acts=False)

    async def drag(self, start: Point, end: Point, modifiers: tuple[str, ...] = ()) -> None:
        await self._send(lambda hands: hands.drag(start, end, modifiers))

    async def hold(self, point: Point, meanwhile: Callable[[], Awaitable[object]]) -> None:
        await self._send(lambda hands: hands.hold(point, meanwhile))

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        await self._send(lambda hands: hands.wheel(point, direction, notches), acts=False)

    async def clear(self, length: int) -> None:
        await self._send(lambda hands: hands.clear(length))

    async def caret_to_end(self, multiline: bool) -> None:
        await self._send(lambda hands: hands.caret_to_end(multiline))

    async def press(self, chord: Chord) -> None:
        await self._send(lambda hands: hands.press(chord))

    @property
    def has_clipboard(self) -> bool:
        return bool(self._hands and self._hands.has_clipboard)

    async def paste(self, text: str) -> bool:
        return await self._send(lambda hands: hands.paste(text))

    async def copy(self) -> str | None:
        return await self._send(lambda hands: hands.copy())

    def restore_clipboard(self) -> None:
        if self._hands:
            self._hands.restore_clipboard()

    async def type(self, text: str, typing: Typing | None = None) -> None:
        start = time.monotonic()
        progress = typing or Typing(should_pause=lambda: self.is_due(start))
        try:
            await self._send(lambda hands: hands.type(text, progress), acts=False)
            while progress.sent < len(text):
                await self.give_way()
                await self._send(lambda hands: hands.type(text, progress), acts=False)
        finally:
            self.has_sent |= progress.sent > 0

    async def _send(self, give: Callable[[Hands], Awaitable[T]], acts: bool = True) -> T:
        """A window that another conversation brings up meanwhile is no reason to stop."""
        tries_left = _MOST_DISPLACEMENTS
        while True:
            assert self._hands
            try:
                answer = await give(self._hands)
            except Displaced:
                tries_left -= 1
                if not (tries_left and self._is_by_another()):
                    raise
                await self.give_way()
            else:
                self.has_sent |= acts
                return answer

    def _is_by_another(self) -> bool:
        """Dialogs and browser windows can take the focus some time after they are listed."""
        windows = self._context.guard.windows()
        ours = {each.number for each in self._context.own_windows()}
        in_front = takewhile(lambda each: each.number != self._window.number, windows)
        return ours <= self._known and any(
            each.number not in self._known or each.dialog or each.app.is_agents_browser
            for each in (*in_front, *(each for each in windows if each.active))
            if each.number not in ours
        )

    async def _take(self) -> None:
        context, window = self._context, self._window
        try:
            await self._stack.enter_async_context(context.desktop.input_lock)
            context.desktop.owners.note(windows := context.guard.windows())
            self._known = {each.number for each in windows}
            if window.number not in self._known:
                raise not_found(window.stable_id, ": it has closed")
            occupant = context.conversation.occupant
            self._stack.enter_context(context.desktop.owners.causing(occupant, window.app, window))
            self._hands = await self._stack.enter_async_context(context.guard.hands(window))
        except BaseException:
            await self.put_down()
            raise
        self._since = time.monotonic()

    async def put_down(self) -> None:
        self._hands = None
        await self._stack.aclose()
