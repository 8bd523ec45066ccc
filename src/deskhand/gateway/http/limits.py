"""What ASGI cannot say about a WebSocket: a frame limit that changes, and dropping it at once."""

import asyncio
from typing import Any, cast

from starlette.websockets import WebSocket
from uvicorn.config import WS_PROTOCOLS
from uvicorn.importer import import_from_string
from websockets.exceptions import PayloadTooBig
from websockets.http11 import Request
from websockets.server import ServerProtocol

from deskhand.gateway.protocol.frames import MAX_GREETING_BYTES


class LimitedProtocol(asyncio.Protocol):
    """Stands between the socket and uvicorn's protocol, whose own limit is the big one.

    A stranger's bytes pass a second parser first, which refuses a big frame by its header, before
    any of it is buffered.
    """

    transport: asyncio.Transport

    def __init__(self, app_state: dict[str, Any], **options: Any) -> None:
        self.gate: ServerProtocol | None = ServerProtocol(max_size=MAX_GREETING_BYTES)
        protocol = import_from_string(WS_PROTOCOLS["websockets-sansio"])
        self._inner: asyncio.Protocol = protocol(app_state=app_state | {"limits": self}, **options)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._inner.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        if gate := self.gate:
            gate.receive_data(data)
            for event in gate.events_received():
                if isinstance(event, Request):
                    gate.send_response(gate.accept(event))
            answers = gate.data_to_send()  # All but this refusal are uvicorn's to give.
            if isinstance(gate.parser_exc, PayloadTooBig):
                self.transport.write(b"".join(answers))
                self.transport.close()
                return
        self._inner.data_received(data)

    def eof_received(self) -> bool | None:
        return self._inner.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self._inner.connection_lost(exc)

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()


def allow_big_frames(socket: WebSocket) -> None:
    socket.state.limits.gate = None


def drop(socket: WebSocket) -> None:
    """Closing would wait, with its buffer, for a client that is not reading."""
    socket.state.limits.transport.abort()
