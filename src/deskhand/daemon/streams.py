"""Requests after whose answer the connection carries one stream, until either end closes it."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress

from deskhand.daemon.state import Daemon
from deskhand.errors import Code, ToolError
from deskhand.ipc import protocol, relay
from deskhand.ipc.protocol import Frame
from deskhand.ipc.relay import CHUNK_BYTES, Stream
from deskhand.linux.confinement.loopback import ADDRESSES
from deskhand.linux.private.session import PrivateSession

Accept = Callable[[Frame], Stream]
"""Sends the answer."""


async def screen(daemon: Daemon, params: Frame, accept: Accept) -> None:
    """RFB. With "control", the person has taken over for as long as it lasts."""
    if not isinstance(session := daemon.session, PrivateSession):
        raise ToolError(Code.UNAVAILABLE, "The host's screen is never shown whole.")
    async with AsyncExitStack() as stack:
        if params["control"]:
            await stack.enter_async_context(daemon.desktop.takeover.held())
        server = await asyncio.open_unix_connection(session.vnc_socket)
        await relay.splice(accept({"password": session.vnc_password.hex()}), server)


async def port(daemon: Daemon, params: Frame, accept: Accept) -> None:
    """A TCP connection on this desktop's loopback."""
    await daemon.mirror.refresh()
    for address in ADDRESSES:
        with suppress(OSError):
            server = await asyncio.open_connection(address, params["port"])
            return await relay.splice(accept({}), server)
    raise ToolError(Code.UNAVAILABLE, f"Nothing listens on port {params['port']} yet.")


async def terminal(daemon: Daemon, params: Frame, accept: Accept) -> None:
    """JSON lines: "data" both ways, "size" or "close" from the client, "exitCode" at the end."""
    terminals = daemon.terminals
    shell = terminals.find(params["id"]) if "id" in params else terminals.open(*params["size"])
    answer = {"terminal": shell.id, "shell": shell.program, "buffer": shell.scrollback.replay()}
    reader, writer = accept(answer)
    shell.viewers.add(writer)
    shell.redraw()
    try:
        async for line in reader:
            match json.loads(line):
                case {"data": text}:
                    shell.type(text)
                case {"size": [cols, rows]}:
                    shell.resize(cols, rows)
                case {"close": True}:
                    shell.life.cancel()
    finally:
        shell.viewers.remove(writer)


async def download(daemon: Daemon, params: Frame, accept: Accept) -> None:
    with daemon.files.open(params["path"]) as file:
        left = os.fstat(file.fileno()).st_size
        _, writer = accept({"size": left})
        while data := file.read(min(left, CHUNK_BYTES)):
            left -= len(data)
            writer.write(data)
            await writer.drain()


async def upload(daemon: Daemon, params: Frame, accept: Accept) -> None:
    """After "size" bytes, a second answer says that the file is in place."""
    with daemon.files.create(params["path"], params["replace"]) as file:
        (reader, writer), left = accept({}), params["size"]
        while left:
            left -= file.write(await reader.readexactly(min(left, CHUNK_BYTES)))
        file.flush()
        await asyncio.to_thread(os.fsync, file)
    writer.write(protocol.encode({}))


STREAMS: dict[str, Callable[[Daemon, Frame, Accept], Awaitable[None]]] = {
    stream.__name__: stream for stream in (screen, port, terminal, download, upload)
}
