"""Listening sockets."""

import socket

from deskhand.config import own_ports
from deskhand.errors import Unavailable


def listen(host: str, port: int, flags: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        raise Unavailable(
            f"Cannot listen on {host} port {port}: {getattr(error, 'strerror', error)}.",
            f"Choose another with {flags}.",
        ) from None
    try:
        own_ports.note(listener)
    except OSError as error:
        listener.close()
        raise Unavailable(f"{error.filename} cannot be made: {error.strerror}.") from None
    # asyncio leaves Nagle's algorithm on for this kind of socket, which holds frames for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
