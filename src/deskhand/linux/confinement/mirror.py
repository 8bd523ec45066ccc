"""Repeats the machine's local servers on a confined desktop's own loopback, at the same ports."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from deskhand.ipc import relay
from deskhand.linux.confinement.loopback import LIST


class Mirror:
    def __init__(self, channel: socket.socket | None) -> None:
        """With no channel to the keeper, the loopback is the machine's own already."""
        self._channel = channel
        self._asking = ThreadPoolExecutor(1)  # One at a time, so that answers match questions.
        self._servers: dict[int, asyncio.Server] = {}

    async def refresh(self) -> None:
        if not self._channel:
            return
        answer, _ = await self._ask(LIST)
        ports = set(map(int, answer.split()[1:]))
        for port in self._servers.keys() - ports:
            self._servers.pop(port).close()
        for port in ports - self._servers.keys():
            with suppress(OSError):  # The desktop's own server keeps its port.
                self._servers[port] = await asyncio.start_server(
                    partial(self._relay, port), "127.0.0.1", port
                )

    async def _relay(
        self, port: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        with suppress(OSError, asyncio.CancelledError):
            _, server = await self._ask(b"%d" % port)
            if server:
                await relay.splice((reader, writer), await asyncio.open_connection(sock=server))
        writer.close()

    async def _ask(self, request: bytes) -> tuple[bytes, socket.socket | None]:
        def ask() -> tuple[bytes, socket.socket | None]:
            assert self._channel
            self._channel.send(request)
            answer, descriptors, *_ = socket.recv_fds(self._channel, 2**16, 1)
            return answer, socket.socket(fileno=descriptors[0]) if descriptors else None

        return await asyncio.get_running_loop().run_in_executor(self._asking, ask)
