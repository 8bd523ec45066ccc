"""An async connection to a desktop. One connection is one conversation."""

import asyncio
import itertools
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from deskhand.errors import DesktopDown, ToolError
from deskhand.ipc import protocol
from deskhand.ipc.messages import AwaitHandback, BeginTask, EndTask, StreamMessage, answer_to
from deskhand.ipc.protocol import Call, Message
from deskhand.ipc.reach import AskKeeper
from deskhand.ipc.secrets import WhoseSecrets, nobodys, secret_line
from deskhand.reply import Reply

A = TypeVar("A")
OnWait = Callable[[str], Awaitable[None]]
"""Is told whom a request waits for."""

_ANSWER_SECONDS = 30
_INTERIM = {"waiting", "secret"}


@dataclass(frozen=True)
class Channel:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    greeting: protocol.Greeting
    keeper: AskKeeper | None = None
    """Of a confined desktop on this machine."""

    why_unshared: str | None = None
    """If it runs without a folder that the settings share."""

    @classmethod
    async def over(cls, connection: socket.socket, greeting: protocol.Greeting) -> "Channel":
        streams = await asyncio.open_connection(sock=connection, limit=protocol.MAX_FRAME_BYTES)
        return cls(*streams, greeting)

    async def begin_stream(self, message: StreamMessage[A]) -> A:
        self.writer.write(protocol.request_line(message))
        return answer_to(message, await self.answer())

    async def answer(self) -> object:
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                return protocol.answer_in(protocol.decode(await self.reader.readuntil()))
        except (OSError, EOFError):
            raise DesktopDown("The desktop stopped answering.") from None

    def close(self) -> None:
        self.writer.close()


class DesktopClient:
    """Connects at the first call, and again after the desktop has stopped."""

    def __init__(
        self,
        name: str,
        connect: Callable[[], Awaitable[Channel]],
        why_stopped: Callable[[], Awaitable[str]],
        conversation: str = "",
    ) -> None:
        """A named `conversation` outlasts the connection, and is shared by all who name it."""
        self.name = name
        self._connect = connect
        self._why_stopped = why_stopped
        self._conversation = conversation
        self._link: _Link | None = None
        self.on_wait: OnWait | None = None
        self.whose_secrets: WhoseSecrets = nobodys
        self._connecting = asyncio.Lock()
        self._in_task = asyncio.Lock()

    @property
    def is_connected(self) -> bool:
        return self._link is not None and self._link.is_open

    async def why_lost(self) -> str:
        """Why a request got no answer."""
        if not (link := self._link) or link.is_open:
            return "It no longer answers."
        link.why_lost = link.why_lost or await self._why_stopped()
        return link.why_lost

    async def call(self, tool: str, arguments: Mapping[str, object]) -> Reply:
        return await self.request(Call(tool, arguments))

    async def await_handback(self) -> None:
        while not await self.request(AwaitHandback()):
            pass

    @asynccontextmanager
    async def task(
        self, name: str = "another task", on_wait: OnWait | None = None
    ) -> AsyncIterator[None]:
        """Around a task or a routine. Those of one conversation take turns."""
        async with self._in_task:
            before, self.on_wait = self.on_wait, on_wait or self.on_wait
            try:
                await self.request(BeginTask(name))
                yield
            finally:
                self.on_wait = before
                # Not awaited, so that it also goes out from a task that was cancelled.
                if self._link and self._link.is_open:
                    self._link.send(EndTask())

    async def close(self) -> None:
        if self._link:
            await self._link.close()

    aclose = close  # For contextlib.aclosing.

    async def request(self, message: Message[A], approved_apps: Sequence[str] | None = None) -> A:
        """Raises ToolError. Cancelling it cancels the work on the desktop.

        With `approved_apps`, any other app raises AppNotAllowed, unless the desktop is confined.
        """
        link = await self._connected()
        if (
            answer := await link.request(message, approved_apps, self.on_wait, self.whose_secrets)
        ) is None:
            raise protocol.connection_lost(self.name, await self.why_lost())
        return answer_to(message, protocol.answer_in(answer))

    async def greeting(self) -> protocol.Greeting:
        return (await self._connected()).greeting

    async def keeper(self) -> AskKeeper | None:
        """None if it has none that could open an address."""
        return (await self._connected()).keeper

    async def _connected(self) -> "_Link":
        async with self._connecting:
            if not (self._link and self._link.is_open):
                self._link = _Link(await self._connect(), self._conversation)
            return self._link


class _Link:
    """Matches answers to the requests in flight on one socket."""

    def __init__(self, channel: Channel, conversation: str) -> None:
        self.why_lost = ""
        self.greeting = channel.greeting
        self.keeper = channel.keeper
        self._writer = channel.writer
        self._conversation = conversation
        self._ids = itertools.count(1)
        self._waiting: dict[int, asyncio.Queue[protocol.Frame | None]] = {}
        self._receiver = asyncio.create_task(self._receive(channel.reader))

    @property
    def is_open(self) -> bool:
        return not self._writer.is_closing()

    def send(self, message: Message[object], approved_apps: Sequence[str] | None = None) -> int:
        request_id = next(self._ids)
        self._writer.write(
            protocol.request_line(message, request_id, self._conversation, approved_apps)
        )
        return request_id

    async def request(
        self,
        message: Message[object],
        approved_apps: Sequence[str] | None,
        on_wait: OnWait | None,
        whose_secrets: WhoseSecrets,
    ) -> protocol.Frame | None:
        """None if no answer came."""
        await asyncio.sleep(0)  # A cancellation that is already due must come before any input.
        if not self.is_open:
            return None
        request_id = self.send(message, approved_apps)
        frames = self._waiting[request_id] = asyncio.Queue()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(protocol.ANSWER_SECONDS):
                    while (frame := await frames.get()) and frame.keys() & _INTERIM:
                        if "secret" in frame:
                            self._writer.write(
                                secret_line(request_id, frame, message, whose_secrets)
                            )
                        elif on_wait:
                            await on_wait(str(frame["waiting"]))
                del self._waiting[request_id]
                return frame
            return None
        finally:
            if self._waiting.pop(request_id, None) and self.is_open:
                self._writer.write(protocol.encode({"id": request_id, "method": "cancel"}))

    async def close(self) -> None:
        self.why_lost = self.why_lost or "The connection was closed."
        self._writer.close()
        await self._receiver

    async def _receive(self, reader: asyncio.StreamReader) -> None:
        try:
            with suppress(OSError, asyncio.IncompleteReadError):
                while True:
                    match protocol.decode(await reader.readuntil()):
                        case {"id": int(request_id), **frame} if request_id in self._waiting:
                            self._waiting[request_id].put_nowait(frame)
        except ToolError as error:
            self.why_lost = error.message
        finally:
            self._writer.close()
            for answer in self._waiting.values():
                answer.put_nowait(None)
