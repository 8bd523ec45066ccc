"""Requests after whose answer the connection carries one stream, until either end closes it."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import Any

from deskhand.backend.platform import LOOPBACK
from deskhand.daemon.state import Daemon
from deskhand.daemon.workspace.files import version_of
from deskhand.errors import Unavailable
from deskhand.ipc import messages, protocol, relay
from deskhand.ipc.relay import CHUNK_BYTES, Stream

Accept = Callable[[object], Stream]
"""Sends the answer."""


async def _screen(daemon: Daemon, message: messages.OpenScreen, accept: Accept) -> None:
    if not (vnc := daemon.session.vnc_server):
        raise Unavailable("The host's screen is never shown whole.")
    async with AsyncExitStack() as stack:
        if message.control:
            await stack.enter_async_context(daemon.desktop.takeover.held())
        server = await asyncio.open_unix_connection(vnc.socket)
        await relay.splice(accept(vnc.password.hex()), server)


async def _port(daemon: Daemon, message: messages.OpenPort, accept: Accept) -> None:
    await daemon.session.refresh_ports()
    for address in LOOPBACK:
        with suppress(OSError):
            server = await asyncio.open_connection(address, message.port)
            return await relay.splice(accept(None), server)
    raise Unavailable(f"Nothing listens on port {message.port} yet.")


async def _terminal(daemon: Daemon, message: messages.OpenTerminal, accept: Accept) -> None:
    terminals, which = daemon.terminals, message.id_or_size
    shell = terminals.find(which) if isinstance(which, str) else terminals.open(*which)
    answer = messages.OpenedTerminal(shell.id, shell.program, shell.scrollback.replay())
    reader, writer = accept(answer)
    shell.viewers.add(writer)
    shell.redraw()
    try:
        async for line in reader:
            match messages.parse(messages.TerminalInput, json.loads(line)):
                case messages.TerminalInput(data=str(text)):
                    shell.type(text)
                case messages.TerminalInput(size=(cols, rows)):
                    shell.resize(cols, rows)
                case messages.TerminalInput(close=True):
                    shell.life.cancel()
    finally:
        shell.viewers.remove(writer)


async def _download(daemon: Daemon, message: messages.Download, accept: Accept) -> None:
    with daemon.files.open(message.path, message.version) as file:
        left = os.fstat(file.fileno()).st_size
        _, writer = accept(left)
        while data := file.read(min(left, CHUNK_BYTES)):
            left -= len(data)
            writer.write(data)
            await writer.drain()


async def _upload(daemon: Daemon, message: messages.Upload, accept: Accept) -> None:
    with daemon.files.create(message.path, message.replace) as file:
        (reader, writer), left = accept(None), message.size
        while left:
            left -= file.write(await reader.readexactly(min(left, CHUNK_BYTES)))
        file.flush()
        await asyncio.to_thread(os.fsync, file)
        facts = os.fstat(file.fileno())
        daemon.files.uploads.append((facts.st_ino, version_of(facts)))
    writer.write(protocol.encode({"answer": None}))


_STREAMS: dict[
    type[messages.StreamMessage[Any]], Callable[[Daemon, Any, Accept], Awaitable[None]]
] = {
    messages.OpenScreen: _screen,
    messages.OpenPort: _port,
    messages.OpenTerminal: _terminal,
    messages.Download: _download,
    messages.Upload: _upload,
}
STREAM_MESSAGES = {kind.__name__: kind for kind in _STREAMS}


async def open_stream(daemon: Daemon, message: messages.StreamMessage[Any], accept: Accept) -> None:
    await _STREAMS[type(message)](daemon, message, accept)
