"""Repeats the machine's opened servers on a confined desktop's own loopback, at the same ports."""

import asyncio
import json
import select
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from deskhand.config.addresses import Address
from deskhand.ipc import relay
from deskhand.ipc.reach import ClosedAddress, Reachability
from deskhand.linux.confinement.gate import LIST, REFUSED


class Mirror:
    def __init__(self, channel: socket.socket | None) -> None:
        """With no channel to the keeper, the loopback is the machine's own already."""
        self._channel = channel
        self._asking = ThreadPoolExecutor(1)  # One at a time, so that answers match questions.
        self._servers: dict[int, asyncio.Server] = {}
        self._has_refused: select.epoll | None = None

    async def refresh(self) -> None:
        if not self._channel:
            return
        answer, _ = await self._ask(LIST)
        ports = set(json.loads(answer))
        for port in self._servers.keys() - ports:
            self._servers.pop(port).close()
        for port in ports - self._servers.keys():
            with suppress(OSError):  # The desktop's own server keeps its port.
                self._servers[port] = await asyncio.start_server(
                    partial(self._relay, port), "127.0.0.1", port
                )

    async def refused(self) -> list[ClosedAddress]:
        if not self._channel or (self._has_refused and not self._has_refused.poll(0)):
            return []
        answer, descriptors = await self._ask(REFUSED)
        self._has_refused = select.epoll.fromfd(descriptors[0])
        return [
            ClosedAddress(Address(*to), Reachability(access)) for to, access in json.loads(answer)
        ]

    async def _relay(
        self, port: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        with suppress(OSError, asyncio.CancelledError):
            _, descriptors = await self._ask(b"%d" % port)
            if descriptors:
                server = socket.socket(fileno=descriptors[0])
                await relay.splice((reader, writer), await asyncio.open_connection(sock=server))
        writer.close()

    async def _ask(self, request: bytes) -> tuple[bytes, list[int]]:
        def ask() -> tuple[bytes, list[int]]:
            assert self._channel
            self._channel.send(request)
            answer, descriptors, *_ = socket.recv_fds(self._channel, 2**16, 1)
            return answer, descriptors

        return await asyncio.get_running_loop().run_in_executor(self._asking, ask)
