"""Working a page's elements. Clicks and text arrive as a person's would."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from deskhand.backend.types import Direction, Selectable
from deskhand.errors import Code, ToolError
from deskhand.linux.devtools.frame import PageHandle
from deskhand.linux.devtools.pipe import Message, Refused
from deskhand.linux.devtools.reader import Placement, placement_of
from deskhand.linux.devtools.tab import Silent, Tab
from deskhand.tree.node import Node
from deskhand.tree.render import mention

_BLOCKS = {"top": "start", "bottom": "end"}
_CHOOSER_SECONDS = 2
_CTRL = 2
_MOST_AIMS = 8
_MOST_STEPS = 1000
_MOST_VISITS = 5
_KEY_CODES = {"Delete": 46, "Escape": 27, "ArrowUp": 38, "ArrowDown": 40, "Process": 229}

_Input = tuple[str, Message]


def unanswered(silence: Silent) -> ToolError:
    code = Code.NOT_RESPONDING if silence.is_hung else Code.NOT_ACTIONABLE
    return ToolError(code, f"The page cannot be worked, because {silence}.")


class PageControls:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab

    async def ask(self, handle: PageHandle, name: str, *values: object) -> Any:
        try:
            return await self._tab.answer(handle.ask(name, *values))
        except Silent as silence:
            raise unanswered(silence) from None

    async def focus(self, node: Node) -> bool:
        await self._take_keyboard()
        return await self._act(node.handle, "focus")

    async def press(self, node: Node) -> bool:
        handle: PageHandle = node.handle
        if node.role == "option" and not node.bounds and await self.choose(node):
            return True
        if not node.bounds and not await self.ask(handle, "hasFace"):
            return await self._act(handle, "click")
        # So that several can be chosen, as the option's own action has it in other browsers.
        modifiers = _CTRL if node.role == "option" and await self.ask(handle, "isOneOfMany") else 0
        for number in range(_MOST_AIMS):
            point = await self._point_on(handle, "takeAim")
            if not (point or number) and await self.scroll_into_view(handle, "centre"):
                point = await self._point_on(handle, "takeAim")
            if point and await self._click(handle, *point, modifiers):
                return True
            if not (point or number):
                if (has_face := await self.ask(handle, "hasFace")) is None:
                    raise ToolError(
                        Code.STALE_ELEMENT,
                        f"The {mention(node)} went away before it was clicked.",
                        "Read the window again.",
                    )
                return not has_face and await self._act(handle, "click")
            await self._tab.settle()
        return False

    async def is_at(self, handle: PageHandle, x: float, y: float) -> bool:
        """In the page's own pixels, also for what lies in a frame."""
        if not (place := await placement_of(handle.frame, Placement())):
            return False
        if not await self.ask(handle, "reachAt", *place[0].inwards(x, y)):
            return False
        return not handle.frame.owner or await self.is_at(handle.frame.owner, x, y)

    async def set_text(self, node: Node, text: str) -> bool:
        is_line = node.role == "password" or ("block" in node.states and text.isprintable())
        is_for_pasting = "multiline" in node.states and not is_line
        if is_for_pasting or not await self._can_be_reached(node):
            return False
        await self._take_keyboard()
        if "block" in node.states and not (text or node.length):
            return True  # Delete would join the next block to it.
        if await self._act(node.handle, "setValue", text):
            return True
        if node.role == "password":
            is_concealed = "revealed" not in node.states
            if is_done := await self._act(node.handle, "replaceContent", text, is_concealed):
                await self._send(*_key("Process"))
            return is_done
        if node.role == "date" or not await self.ask(node.handle, "selectContent"):
            return False
        # As an input method does it, for handlers that wait for a key.
        down, up = _key("Process" if text else "Delete")
        await self._send(down, *[("Input.insertText", {"text": text})] * bool(text), up)
        # Some take nothing but keys. A page that has gone on, or opened a dialog, took the text.
        with suppress(ToolError):
            return (
                not (text or node.length) or await self.ask(node.handle, "tookInput") is not False
            )
        return True

    async def selectable(self, node: Node) -> Selectable | None:
        handle = node.handle
        if node.role == "document" and (inner := handle.frame.child(handle.number)):
            handle = PageHandle(inner, "", 0)
        text = await self.ask(handle, "selectableText")

        async def select(start: int, end: int) -> bool:
            await self._take_keyboard()
            return await self._act(handle, "selectText", text, start, end)

        return None if text is None else Selectable(text, select)

    async def set_number(self, node: Node, number: float) -> bool:
        """A slider of the page's own making goes there by its arrow keys."""
        if await self._act(node.handle, "setValue", f"{number:.15g}", True):
            return True
        await self.focus(node)
        visits = Counter[float]()
        while (now := await self.ask(node.handle, "number")) not in (None, number):
            # It may go back a few times, as a server echoes the earlier steps.
            if visits[now] == _MOST_VISITS or visits.total() > _MOST_STEPS:
                break
            visits[now] += 1
            await self._send(*_key("ArrowUp" if now < number else "ArrowDown"))
            if visits[now] > 1 or await self.ask(node.handle, "number") == now:
                await self._tab.settle()
        return bool(visits)

    async def choose(self, option: Node) -> bool:
        if await self.ask(option.handle, "isInOpenList"):
            await self._send(*_key("Escape"))
        return await self._act(option.handle, "choose")

    async def upload(self, node: Node, paths: list[Path]) -> bool:
        tab, handle, files = self._tab, node.handle, list(map(str, paths))
        session = handle.frame.session
        if over := await self.ask(handle, "fileInputOver"):
            handle = PageHandle(handle.frame, handle.token, over)
        if (takes_many := await self.ask(handle, "takesManyFiles")) is not None:
            place = {"objectId": await handle.frame.object_of(handle.number)}
        else:
            tab.chooser = None
            await tab.pipe.ask(session, "Page.setInterceptFileChooserDialog", enabled=True)
            try:
                if not await self.press(node):
                    return False
                await tab.until(lambda: tab.chooser, _CHOOSER_SECONDS)
            finally:
                tab.pipe.tell(session, "Page.setInterceptFileChooserDialog", enabled=False)
            if not (opened := tab.take_chooser()):
                raise ToolError(
                    Code.NOT_DELIVERED,
                    f"The {mention(node)} was clicked, but it asked for no file.",
                    "Give upload the file input, or the button that opens the chooser.",
                )
            if "backendNodeId" not in opened:
                return False  # A picker that a script opened takes files only from its dialog.
            takes_many = opened["mode"] == "selectMultiple"
            place = {"backendNodeId": opened["backendNodeId"]}
        if len(files) > 1 and not takes_many:
            raise ToolError(Code.INVALID_ARGUMENT, f"The {mention(node)} takes one file only.")
        try:
            with suppress(Silent):
                await tab.answer(
                    tab.pipe.ask(session, "DOM.setFileInputFiles", files=files, **place)
                )
        except Refused:
            raise ToolError(
                Code.NOT_DELIVERED,
                f"The {mention(node)} went away before it had the files.",
                "Read the window again.",
            ) from None
        return True

    async def scroll(self, area: Node, direction: Direction, views: float) -> float | None:
        is_vertical = direction in (Direction.UP, Direction.DOWN)
        sign = -1 if direction in (Direction.UP, Direction.LEFT) else 1
        handle = area.handle
        if area.role == "document" and (inner := handle.frame.child(handle.number)):
            handle = PageHandle(inner, "", 0)
        while (moved := await self.ask(handle, "scrollBy", is_vertical, sign * views)) is None:
            if not (handle := handle.frame.owner):
                return None
        return float(moved)

    async def scroll_into_view(self, handle: PageHandle, edge: str | None) -> bool:
        if handle.frame.top is not self._tab.frame:
            return False
        await self.ask(handle, "reveal", _BLOCKS.get(edge or "", "center"))
        if handle.frame.owner:
            # Other processes learn of it, and the browser of where to send clicks, frames later.
            await self._tab.settle()
        return True

    async def _can_be_reached(self, node: Node) -> bool:
        """Not behind a page's dialog."""
        if await self._point_on(node.handle) or not await self.ask(node.handle, "hasFace"):
            return True
        is_revealed = not node.bounds and await self.scroll_into_view(node.handle, "centre")
        return is_revealed and bool(await self._point_on(node.handle))

    async def _click(self, handle: PageHandle, x: float, y: float, modifiers: int) -> bool:
        """False if the element had moved away, in which case the page heard of no press."""
        await self._take_keyboard()
        move = "Input.dispatchMouseEvent", {"type": "mouseMoved", "x": x, "y": y}
        if self._tab.frame.spans_processes:
            await self._await_routing(handle, move)
        button = {"x": x, "y": y, "button": "left", "clickCount": 1, "modifiers": modifiers}
        await self._send(
            move,
            ("Input.dispatchMouseEvent", {"type": "mousePressed", "buttons": 1, **button}),
            ("Input.dispatchMouseEvent", {"type": "mouseReleased", **button}),
        )
        with suppress(ToolError):
            return not (
                self._tab.may_answer and await self.ask(handle._replace(number=0), "hasMissed")
            )
        return True

    async def _await_routing(self, handle: PageHandle, move: _Input) -> None:
        """After a scroll, the browser goes on sending the pointer to the frame that was there."""
        for _ in range(_MOST_AIMS):
            await self._send(move)
            if await self.ask(handle._replace(number=0), "feltPointer") is not False:
                return
            await self._tab.settle()

    async def _point_on(
        self, handle: PageHandle, how: str = "pointOn"
    ) -> tuple[float, float] | None:
        if not handle.frame.owner:
            point: tuple[float, float] | None = await self.ask(handle, how)
            return point
        place = await placement_of(handle.frame, Placement())
        if not (place and (inner := await self.ask(handle, how, place[1]))):
            return None
        point = place[0].outwards(*inner)
        return point if await self.is_at(handle.frame.owner, *point) else None

    async def _take_keyboard(self) -> None:
        """From the address bar."""
        if not self._tab.has_keyboard:
            await self._send(("Page.bringToFront", {}))

    async def _act(self, handle: PageHandle, name: str, *values: object) -> bool:
        """For what runs the page's own handlers, which may open a dialog or leave the page."""
        if not self._tab.may_answer:
            raise unanswered(self._tab.silence())
        self._tab.touched_at = time.monotonic()
        with suppress(Silent):
            return bool(await self._tab.answer(handle.ask(name, *values)))
        return True

    async def _send(self, *inputs: _Input) -> None:
        """All at once, so that no cancelled call leaves a key or a button down."""
        session = self._tab.frame.session
        self._tab.touched_at = time.monotonic()
        answers = [self._tab.pipe.ask(session, method, **values) for method, values in inputs]
        with suppress(Silent, Refused):
            await self._tab.answer(asyncio.gather(*answers))


def _key(name: str) -> tuple[_Input, _Input]:
    key = {"key": name, "code": name, "windowsVirtualKeyCode": _KEY_CODES[name]}
    method = "Input.dispatchKeyEvent"
    return (method, {"type": "rawKeyDown", **key}), (method, {"type": "keyUp", **key})
