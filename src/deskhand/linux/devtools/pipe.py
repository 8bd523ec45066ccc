"""The DevTools protocol on a socket that only the browser and we hold. No port is opened."""

import asyncio
import itertools
import json
from collections.abc import Callable, Collection
from typing import Any

from deskhand.linux.dbus import Gone

Message = dict[str, Any]

_EVENT = b'{"method":"'


class Refused(Exception):
    """The browser answered with an error. Mostly the document has gone."""


class Pipe(asyncio.Protocol):
    def __init__(self, on_event: Callable[[str, str, Message], None], events: Collection[str]):
        """`on_event` gets the method, the session and the parameters of those `events`."""
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._on_event = on_event
        self._events = {name.encode() for name in events}
        self._numbers = itertools.count(1)
        self._waiting: dict[int, tuple[str, asyncio.Future[Message]]] = {}
        self._unfinished: list[bytes] = []

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.WriteTransport)
        self._transport = transport

    def ask(self, session: str, method: str, **parameters: object) -> asyncio.Future[Message]:
        """Sent at once, so that questions which are awaited together take one round trip."""
        answer: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self._waiting[self.tell(session, method, **parameters)] = session, answer
        answer.add_done_callback(lambda done: done.cancelled() or done.exception())
        return answer

    def tell(self, session: str, method: str, **parameters: object) -> int:
        """An empty session is the browser itself."""
        if self.closed.done():
            raise Gone
        number = next(self._numbers)
        message = {"id": number, "method": method, "params": parameters}
        self._transport.write(
            json.dumps(message | ({"sessionId": session} if session else {})).encode() + b"\0"
        )
        return number

    def give_up_on(self, session: str) -> None:
        """The browser answers nothing more in a session that has ended."""
        for number in [n for n, (each, _) in self._waiting.items() if each == session]:
            self._fail(number, Refused("the session has ended"))

    def data_received(self, data: bytes) -> None:
        *ends, rest = data.split(b"\0")
        for end in ends:
            text, self._unfinished = b"".join((*self._unfinished, end)), []
            self._receive(text)
        self._unfinished.append(rest)

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set_result(None)
        for number in list(self._waiting):
            self._fail(number, Gone())

    def _receive(self, text: bytes) -> None:
        # A page that loads sends thousands of events which are not worth parsing.
        if text.startswith(_EVENT) and text[:99].split(b'"')[3] not in self._events:
            return
        message = json.loads(text.decode(errors="replace"))
        if "method" in message:
            self._on_event(message["method"], message.get("sessionId", ""), message["params"])
        elif "error" in message:
            self._fail(message["id"], Refused(message["error"]["message"]))
        elif (waiting := self._waiting.pop(message["id"], None)) and not waiting[1].done():
            waiting[1].set_result(message["result"])

    def _fail(self, number: int, error: Exception) -> None:
        if (waiting := self._waiting.pop(number, None)) and not waiting[1].done():
            waiting[1].set_exception(error)
