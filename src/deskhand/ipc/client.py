"""An async connection to a desktop. One connection is one conversation."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Literal

from deskhand.config.settings import Settings, desktop_rules
from deskhand.environments import local
from deskhand.environments.local import Attachment
from deskhand.errors import Code, ToolError
from deskhand.ipc import protocol
from deskhand.reply import Reply

_ANSWER_SECONDS = 30


@dataclass(frozen=True)
class Channel:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    greeting: protocol.Greeting

    @classmethod
    async def over(cls, attachment: Attachment) -> "Channel":
        limit = protocol.MAX_FRAME_BYTES
        streams = await asyncio.open_unix_connection(sock=attachment.socket, limit=limit)
        return cls(*streams, attachment.greeting)

    async def begin_stream(self, method: str, **params: object) -> protocol.Frame:
        self.writer.write(protocol.encode({"method": method, "params": params}))
        return await self.answer()

    async def answer(self) -> protocol.Frame:
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                return protocol.checked(protocol.decode(await self.reader.readuntil()))
        except (OSError, EOFError):
            raise ToolError(Code.UNAVAILABLE, "The desktop stopped answering.") from None

    def close(self) -> None:
        self.writer.close()


class DesktopClient:
    """Connects at the first call, and again after the desktop has stopped."""

    def __init__(
        self,
        name: str,
        conversation: str = "",
        *,
        settings: Settings | None = None,
        connect: Callable[[], Awaitable[Channel]] | None = None,
        why_stopped: Callable[[], Awaitable[str]] | None = None,
    ) -> None:
        """A named `conversation` outlasts the connection, and is shared by all who name it.

        With no `connect`, it is a desktop on this machine, started with `settings` if need be.
        """
        self.name = name
        self._settings = settings
        self._connect = connect or self._attach
        self._why_stopped = why_stopped or (lambda: asyncio.to_thread(local.why_stopped, name))
        self._conversation = {"conversation": conversation} if conversation else {}
        self._link: _Link | None = None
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

    async def call(
        self, tool: str, arguments: Mapping[str, object], allowed: Sequence[str] | None = None
    ) -> Reply:
        """Raises ToolError. Cancelling it cancels the call on the desktop.

        With `allowed`, any other app raises AppNotAllowed, unless the desktop is confined.
        """
        params = local.call_params(tool, arguments) | {"allowed": allowed}
        return protocol.reply_from(await self.request("call", params))

    async def redact(self, *texts: str) -> list[str]:
        """The texts without anything that was typed into a password field on this desktop."""
        return list((await self.request("redact", {"texts": texts}))["texts"])

    async def password_count(self) -> int:
        """It rises whenever `redact` has more to remove."""
        return int((await self.request("redact", {"texts": []}))["count"])

    async def picture(self, of: Literal["target", "browser"], since: str | None) -> protocol.Frame:
        params = {"of": of, "since": since, "rules": desktop_rules()}
        return await self.request("picture", params)

    async def await_handback(self) -> None:
        while (await self.request("await_handback", {}))["held"]:
            pass

    @asynccontextmanager
    async def task(self) -> AsyncIterator[None]:
        """While a task runs, calls with no target stay on the window that it began with.

        Tasks take turns, because they share the conversation's target.
        """
        async with self._in_task:
            try:
                await self.request("begin_task", {})
                yield
            finally:
                # Not awaited, so that it also goes out from a task that was cancelled.
                if self._link and self._link.is_open:
                    self._link.send("end_task", self._conversation)

    async def close(self) -> None:
        if self._link:
            await self._link.close()

    aclose = close  # For contextlib.aclosing.

    async def request(self, method: str, params: protocol.Frame) -> protocol.Frame:
        async with self._connecting:
            if not (self._link and self._link.is_open):
                channel = await self._connect()
                self._link = _Link(channel.reader, channel.writer)
        if (answer := await self._link.request(method, params | self._conversation)) is None:
            raise local.connection_lost(self.name, await self.why_lost())
        return protocol.checked(answer)

    async def _attach(self) -> Channel:
        return await Channel.over(await asyncio.to_thread(local.attach, self.name, self._settings))


class _Link:
    """Matches answers to the requests in flight on one socket."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.why_lost = ""
        self._writer = writer
        self._ids = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[protocol.Frame | None]] = {}
        self._receiver = asyncio.create_task(self._receive(reader))

    @property
    def is_open(self) -> bool:
        return not self._writer.is_closing()

    def send(self, method: str, params: Mapping[str, object]) -> int:
        request_id = next(self._ids)
        self._writer.write(protocol.encode({"id": request_id, "method": method, "params": params}))
        return request_id

    async def request(self, method: str, params: protocol.Frame) -> protocol.Frame | None:
        """None if no answer came."""
        await asyncio.sleep(0)  # A cancellation that is already due must come before any input.
        if not self.is_open:
            return None
        request_id = self.send(method, params)
        answer = self._waiting[request_id] = asyncio.get_running_loop().create_future()
        try:
            await asyncio.wait([answer], timeout=local.ANSWER_SECONDS)
        finally:
            del self._waiting[request_id]
            if not answer.done() and self.is_open:
                self._writer.write(protocol.encode({"id": request_id, "method": "cancel"}))
        return answer.result() if answer.done() else None

    async def close(self) -> None:
        self.why_lost = self.why_lost or "The connection was closed."
        self._writer.close()
        await self._receiver

    async def _receive(self, reader: asyncio.StreamReader) -> None:
        try:
            with suppress(ConnectionError, asyncio.IncompleteReadError):
                while True:
                    match protocol.decode(await reader.readuntil()):
                        case {"id": int(request_id), **frame} if request_id in self._waiting:
                            self._waiting[request_id].set_result(frame)
        except ToolError as error:
            self.why_lost = error.message
        finally:
            self._writer.close()
            for answer in self._waiting.values():
                if not answer.done():
                    answer.set_result(None)
