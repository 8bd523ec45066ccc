"""The link to KWin, through `kwin.js`. KWin loads that at once, so nothing is installed."""

import asyncio
import itertools
import json
from collections.abc import Collection, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from typing import Any

from dbus_fast import Message, MessageType, NameFlag, RequestNameReply
from dbus_fast.aio import MessageBus

from deskhand.backend.types import Picture
from deskhand.linux.dbus import HUNG_SECONDS
from deskhand.linux.wayland.compositor.protocol import WindowStack, renewed
from deskhand.linux.x11.display import Disconnected, Display

KWIN = "org.kde.KWin"
_NAME = "org.deskhand.KWin"
_SCRIPT = str(Path(__file__).with_name("kwin.js"))
_HOLD_SECONDS = 1


class KWin:
    """The script's call is held until there is a request, and its next call has the answer."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._bus = MessageBus(environment["DBUS_SESSION_BUS_ADDRESS"])
        self._x11_name = environment.get("DISPLAY")
        self._display: Display | None = None
        self._ids = itertools.count()
        self._unsent: dict[int, str] = {}
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._held: Message | None = None
        self._release: asyncio.TimerHandle | None = None
        self._is_loaded = False

    async def open(self) -> bool:
        """False if another Deskhand has the script."""
        await self._bus.connect()
        self._bus.add_message_handler(self._on_message)
        reply = await self._bus.request_name(_NAME, NameFlag.DO_NOT_QUEUE)
        return reply is RequestNameReply.PRIMARY_OWNER

    async def stack(self) -> WindowStack | None:
        listing = await self._ask("list", self._x11_ids())
        return None if listing is None else WindowStack.of(listing)

    async def capture(self, number: int) -> Picture | None:
        """KWin grants that to a whole executable, which for us would be every Python program."""
        return None

    def keeping_focus(self, pids: Collection[int]) -> AbstractAsyncContextManager[bool]:
        return renewed(lambda: self._ask("keep focus"))

    def close(self) -> None:
        """The script unloads itself once its watch has lapsed."""
        self._held = None
        self._bus.disconnect()

    def _x11_ids(self) -> list[int]:
        try:
            if self._x11_name:
                display = self._display = self._display or Display(self._x11_name)
                return list(display.numbers(display.root, "_NET_CLIENT_LIST"))
        except Disconnected:
            self._display = None
        return []

    async def _ask(self, *request: object) -> Any:
        number = next(self._ids)
        self._unsent[number] = json.dumps([number, *request])
        self._answers[number] = asyncio.get_running_loop().create_future()
        try:
            with suppress(TimeoutError, OSError, EOFError):
                async with asyncio.timeout(HUNG_SECONDS):
                    await self._load()
                    self._answer_held()
                    return await self._answers[number]
            self._is_loaded = False
            return None
        finally:
            self._unsent.pop(number, None)
            del self._answers[number]

    async def _load(self) -> None:
        if not self._is_loaded:
            self._is_loaded = True
            scripting = (KWIN, "/Scripting", "org.kde.kwin.Scripting")
            load = Message(*scripting, "loadScript", signature="ss", body=[_SCRIPT, _NAME])
            await self._bus.call(load)
            await self._bus.call(Message(*scripting, "start"))

    def _on_message(self, message: Message) -> bool:
        if message.message_type is not MessageType.METHOD_CALL or message.interface != _NAME:
            return False
        if message.body[0]:
            number, answer = json.loads(message.body[0])
            if (waiting := self._answers.get(number)) and not waiting.done():
                waiting.set_result(answer)
        if self._release:
            self._release.cancel()
        self._held = message
        delay = 0 if self._unsent else _HOLD_SECONDS
        self._release = asyncio.get_running_loop().call_later(delay, self._answer_held)
        return True

    def _answer_held(self) -> None:
        held, self._held = self._held, None
        if held:
            request = self._unsent.pop(min(self._unsent)) if self._unsent else ""
            self._bus.send(Message.new_method_return(held, "s", [request]))
