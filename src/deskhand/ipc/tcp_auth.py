"""How a desktop in a pod is reached: over TCP, by whoever first sends the pod's credential.

The pod is given only the credential's digest, so nothing that its apps can read opens the door.
"""

import asyncio
import hashlib
import hmac
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress

PORT = 7880
CREDENTIAL_BYTES = 32

_PATIENCE_SECONDS = 10

Serve = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]


def digest_of(credential: bytes) -> str:
    return hashlib.sha256(credential).hexdigest()


def guarded(serve: Serve, digest: str) -> Serve:
    async def admit(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        offered = b""
        with suppress(OSError, EOFError, asyncio.CancelledError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                offered = await reader.readexactly(CREDENTIAL_BYTES)
        if hmac.compare_digest(digest_of(offered), digest):
            notice_silence(writer)
            await serve(reader, writer)
        writer.close()

    return admit


def notice_silence(writer: asyncio.StreamWriter) -> None:
    """A node that dies closes no connection. This ends one after about 30 s."""
    connection = writer.get_extra_info("socket")
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 15)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 5)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT, 3)
