"""Joins two byte streams."""

import asyncio
from contextlib import suppress

Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]

CHUNK_BYTES = 2**16


async def pour(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        with suppress(ConnectionResetError):  # A peer that left data unread has ended too.
            while data := await reader.read(CHUNK_BYTES):
                writer.write(data)
                await writer.drain()
        if writer.can_write_eof():
            writer.write_eof()
        else:
            writer.close()  # A pod's link cannot be closed one way.


async def splice(client: Stream, server: Stream) -> None:
    """Until the server has no more to say. Closes both."""
    asking = asyncio.create_task(pour(client[0], server[1]))
    try:
        await pour(server[0], client[1])
    finally:
        asking.cancel()
        client[1].close()
        server[1].close()
