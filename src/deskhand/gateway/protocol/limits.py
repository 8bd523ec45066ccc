"""What ASGI cannot say about a WebSocket: a frame limit that changes, and dropping it at once."""

from typing import Any

from starlette.websockets import WebSocket
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from deskhand.gateway.protocol.frames import MAX_FRAME_BYTES, MAX_GREETING_BYTES


class LimitedProtocol(WebSocketsSansIOProtocol):
    """Refuses a big frame from a stranger by its header, before buffering any of it."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.conn.max_message_size = MAX_GREETING_BYTES
        self.app_state = {**self.app_state, "protocol": self}


def allow_big_frames(socket: WebSocket) -> None:
    socket.state.protocol.conn.max_message_size = MAX_FRAME_BYTES


def drop(socket: WebSocket) -> None:
    """Closing would wait, with its buffer, for a client that is not reading."""
    socket.state.protocol.transport.abort()
