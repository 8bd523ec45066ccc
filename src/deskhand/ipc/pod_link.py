"""How a desktop in a pod is reached: over TLS 1.3, where each end trusts one certificate.

The two certificates are made for that one pod, which gets only its own private key. So nothing in a
pod opens another, or passes for the Gateway.
"""

import asyncio
import socket
import ssl
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from deskhand.ipc import protocol
from deskhand.ipc.memory_file import memory_file
from deskhand.ipc.relay import Stream

PORT = 7880
KEYS_VARIABLE = "DESKHAND_LINK_KEYS"
"""Carries the pod's LinkKeys, in JSON. Apps can read a command line, but not this."""

_HANDSHAKE_SECONDS = 10
# What is unsent when this runs out is lost, and the reader of a download may be slow.
_CLOSING_SECONDS = 3600


class LinkKeys(NamedTuple):
    """One end's, in PEM."""

    own: str
    """Its private key and its certificate."""

    trusted: str
    """The other end's certificate."""


async def listen(
    serve: Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]],
    listener: socket.socket,
    keys: LinkKeys,
) -> asyncio.Server:
    async def admit(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        _notice_silence(writer)
        await serve(reader, writer)

    context = _context(ssl.PROTOCOL_TLS_SERVER, keys)
    context.num_tickets = 0  # No session is ever resumed.
    return await asyncio.start_server(
        admit,
        sock=listener,
        limit=protocol.MAX_FRAME_BYTES,
        ssl=context,
        ssl_handshake_timeout=_HANDSHAKE_SECONDS,
        ssl_shutdown_timeout=_CLOSING_SECONDS,
    )


class Dialler:
    """The Gateway's end, for one pod."""

    def __init__(self, address: str, keys: LinkKeys) -> None:
        self._address = address
        self._context = _context(ssl.PROTOCOL_TLS_CLIENT, keys)

    async def connect(self) -> Stream:
        """Raises OSError, also if what answers is not that pod."""
        reader, writer = await asyncio.open_connection(
            self._address,
            PORT,
            limit=protocol.MAX_FRAME_BYTES,
            ssl=self._context,
            ssl_handshake_timeout=_HANDSHAKE_SECONDS,
        )
        _notice_silence(writer)
        return reader, writer


def _context(side: int, keys: LinkKeys) -> ssl.SSLContext:
    context = ssl.SSLContext(side)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False  # The certificate itself is what is trusted.
    context.verify_mode = ssl.CERT_REQUIRED
    context.load_verify_locations(cadata=keys.trusted)
    # It takes a key only from a file, and no disk may hold this one.
    with memory_file(keys.own) as file:
        context.load_cert_chain(f"/proc/self/fd/{file.fileno()}")
    return context


def _notice_silence(writer: asyncio.StreamWriter) -> None:
    """A node that dies closes no connection. This ends one after about 30 s."""
    if connection := writer.get_extra_info("socket"):
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 15)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 5)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT, 3)
