"""A D-Bus connection that keeps many calls in flight.

dbus-fast's own bus class cannot talk to a peer without a bus, and spends a write and a future on
each call. A read makes thousands of calls, so this uses its marshalling on a plain socket.
"""

import asyncio
import os
import socket
import struct
from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from dbus_fast import Message, MessageType, Variant
from dbus_fast._private.address import parse_address
from dbus_fast._private.marshaller import Marshaller
from dbus_fast._private.unmarshaller import Unmarshaller

HUNG_SECONDS = 4.0
# Deeper queues make libdbus peers slower, not faster.
_IN_FLIGHT = 256
# A little-endian call: the body's length, its serial, the fields' length, then the path's field.
_HEAD = struct.Struct("<4sIII4sI")
_SMALL_BODIES = frozenset(("", "i", "u", "ii", "iu", "iiu", "ss"))


class BusCall(NamedTuple):
    interface: str
    member: str
    signature: str = ""
    body: Sequence[object] = ()


def get_property(interface: str, name: str) -> BusCall:
    return BusCall("org.freedesktop.DBus.Properties", "Get", "ss", (interface, name))


class Hung(Exception):
    """The peer has answered nothing for HUNG_SECONDS."""


class Gone(Exception):
    """The connection has closed."""


class _Batch:
    __slots__ = ("answers", "done", "missing")

    def __init__(self, size: int, done: asyncio.Future[list[Any]]) -> None:
        self.answers: list[Any] = [None] * size
        self.missing = size
        self.done = done


class BusConnection:
    def __init__(self, stream: socket.socket) -> None:
        self.on_signal: Callable[[Message], None] | None = None
        self.is_open = True
        self._socket = stream
        self._loop = asyncio.get_running_loop()
        self._unmarshaller = Unmarshaller(sock=stream, negotiate_unix_fd=False)
        self._serial = 0
        self._queued: deque[tuple[_Batch, int, str | None, str, BusCall]] = deque()
        self._sent: dict[int, tuple[_Batch, int]] = {}
        self._unwritten = bytearray()
        self._send_is_due = False
        self._awaits_room = False
        self._last_progress = 0.0
        self._watchdog: asyncio.TimerHandle | None = None
        self._loop.add_reader(stream, self._receive)

    @classmethod
    async def open(cls, address: str, *, bus: bool = True) -> "BusConnection":
        """`bus` is False for a direct line to one app."""
        options = parse_address(address)[0][1]
        loop = asyncio.get_running_loop()
        stream = socket.socket(socket.AF_UNIX)
        stream.setblocking(False)
        try:
            async with asyncio.timeout(HUNG_SECONDS):
                await loop.sock_connect(stream, options.get("path") or "\0" + options["abstract"])
                user = str(os.getuid()).encode().hex()
                await loop.sock_sendall(stream, f"\0AUTH EXTERNAL {user}\r\n".encode())
                if not (await loop.sock_recv(stream, 256)).startswith(b"OK"):
                    raise ConnectionRefusedError
                await loop.sock_sendall(stream, b"BEGIN\r\n")
        except BaseException as error:
            stream.close()
            if isinstance(error, OSError | KeyError):
                raise (Hung if isinstance(error, TimeoutError) else Gone)() from error
            raise
        connection = cls(stream)
        if bus:
            await connection.ask_bus("Hello")
        return connection

    def ask_all(
        self, destination: str | None, calls: Sequence[tuple[str, BusCall]]
    ) -> asyncio.Future[list[Any]]:
        """Each (path, call)'s answer, in order; None where the peer answered with an error."""
        batch = _Batch(len(calls), self._loop.create_future())
        if not self.is_open:
            batch.done.set_exception(Gone())
        elif not calls:
            batch.done.set_result([])
        else:
            for index, (path, call) in enumerate(calls):
                self._queued.append((batch, index, destination, path, call))
            if not self._send_is_due:
                self._send_is_due = True
                self._loop.call_soon(self._send)
        return batch.done

    async def ask(self, destination: str | None, path: str, call: BusCall) -> Any:
        return (await self.ask_all(destination, [(path, call)]))[0]

    async def ask_bus(self, member: str, *texts: str) -> Any:
        call = BusCall("org.freedesktop.DBus", member, "s" * len(texts), texts)
        return await self.ask("org.freedesktop.DBus", "/org/freedesktop/DBus", call)

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._loop.remove_reader(self._socket)
            self._loop.remove_writer(self._socket)
            self._socket.close()
            self._fail_all(Gone)

    def _send(self) -> None:
        self._send_is_due = False
        if not self._sent:
            self._last_progress = self._loop.time()
        while self._queued and len(self._sent) < _IN_FLIGHT:
            batch, index, destination, path, call = self._queued.popleft()
            if batch.done.done():
                continue
            self._serial = self._serial % 0xFFFFFFFF + 1
            self._sent[self._serial] = batch, index
            self._unwritten += _encode(self._serial, destination, path, call)
        if self._sent and not self._watchdog:
            self._watchdog = self._loop.call_later(HUNG_SECONDS, self._check_progress)
        if self._unwritten and self.is_open:
            self._write()

    def _write(self) -> None:
        try:
            del self._unwritten[: self._socket.send(self._unwritten)]
        except BlockingIOError:
            pass
        except OSError:
            self.close()
            return
        if self._unwritten:
            self._loop.add_writer(self._socket, self._write)
        elif self._awaits_room:
            self._loop.remove_writer(self._socket)
        self._awaits_room = bool(self._unwritten)

    def _receive(self) -> None:
        unanswered = len(self._sent)
        try:
            while message := self._unmarshaller.unmarshall():
                if message.message_type is MessageType.SIGNAL:
                    if self.on_signal:
                        self.on_signal(message)
                elif waiting := self._sent.pop(message.reply_serial, None):
                    _answer(*waiting, message)
        except (EOFError, OSError):
            self.close()
        if len(self._sent) < unanswered:
            self._last_progress = self._loop.time()
        if self._queued and len(self._sent) <= _IN_FLIGHT // 2:  # A few large writes cost less.
            self._send()

    def _check_progress(self) -> None:
        self._watchdog = None
        remaining = self._last_progress + HUNG_SECONDS - self._loop.time()
        if self._sent and remaining > 0:
            self._watchdog = self._loop.call_later(remaining, self._check_progress)
        elif self._sent:
            self._fail_all(Hung)

    def _fail_all(self, error: type[Exception]) -> None:
        for batch in {sent[0] for sent in self._sent.values()} | {each[0] for each in self._queued}:
            if not batch.done.done():
                batch.done.set_exception(error())
        self._sent.clear()
        self._queued.clear()


def _encode(serial: int, destination: str | None, path: str, call: BusCall) -> bytes:
    encode_rest = _remembered_rest if call.signature in _SMALL_BODIES else _rest
    fields_size, body_size, rest = encode_rest(destination, call)
    padded = path.encode() + bytes(8 - len(path) % 8)
    size = 8 + len(padded) + fields_size
    return _HEAD.pack(b"l\1\0\1", body_size, serial, size, b"\1\1o\0", len(path)) + padded + rest


def _rest(destination: str | None, call: BusCall) -> tuple[int, int, bytes]:
    """All that follows the path: the sizes of the other fields and of the body, and their bytes."""
    named = {2: call.interface, 3: call.member, 6: destination, 8: call.signature}
    listed = [[code, Variant("g" if code == 8 else "s", v)] for code, v in named.items() if v]
    fields = bytes(Marshaller("a(yv)", [listed]).marshall()[8:])
    body = bytes(Marshaller(call.signature, list(call.body)).marshall())
    return len(fields), len(body), fields + bytes(-len(fields) % 8) + body


_remembered_rest = lru_cache(maxsize=4096)(_rest)


def _answer(batch: _Batch, index: int, message: Message) -> None:
    if message.message_type is MessageType.METHOD_RETURN:
        body = message.body
        answer: Any = body[0] if len(body) == 1 else body
        batch.answers[index] = answer.value if message.signature == "v" else answer
    batch.missing -= 1
    if not batch.missing and not batch.done.done():
        batch.done.set_result(batch.answers)
