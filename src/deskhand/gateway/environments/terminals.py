"""Joins connections to terminals, which live in their environments and outlast the Gateway."""

import asyncio
import itertools
import json
from contextlib import closing

from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.concurrency import first_of
from deskhand.gateway.connections import Connection, Connections
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.protocol.events import GatewayEvent, TerminalExited, TerminalPrinted
from deskhand.gateway.protocol.frames import Fault, Ok, RpcError
from deskhand.gateway.protocol.shapes import TerminalInfo
from deskhand.ipc import protocol
from deskhand.ipc.client import Channel
from deskhand.ipc.messages import OpenTerminal, TerminalInput, TerminalOutput, parse


class TerminalLinks:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._joined: dict[tuple[str, str], tuple[Channel, asyncio.Task[None]]] = {}

    async def join(
        self, connection: Connection, environment: Environment, message: OpenTerminal
    ) -> tuple[TerminalInfo, str]:
        """With its scrollback. Answer without another wait, or output could overtake that."""
        channel = await environment.connect()
        try:
            answer = await channel.begin_stream(message)
        except BaseException:
            channel.close()
            raise
        session_id = f"{environment.id}:{answer.id}"
        if earlier := self._joined.get((connection.id, session_id)):
            earlier[1].cancel()
        following = asyncio.create_task(self._follow(connection, session_id, channel))
        self._joined[connection.id, session_id] = channel, following
        terminal = TerminalInfo(
            session_id=session_id,
            shell=answer.shell,
            cwd=channel.greeting["workspace"],
            confined=environment.is_confined,
        )
        return terminal, answer.scrollback

    def has(self, connection: Connection, session_id: str) -> bool:
        return (connection.id, session_id) in self._joined

    async def send(self, connection: Connection, session_id: str, given: TerminalInput) -> Ok:
        if not self.has(connection, session_id):
            raise RpcError(Fault.NOT_FOUND, "That terminal has ended, or is not attached here.")
        channel, _ = self._joined[connection.id, session_id]
        channel.writer.write(protocol.encode(given))
        await channel.writer.drain()
        return Ok()

    async def _follow(self, connection: Connection, session_id: str, channel: Channel) -> None:
        try:
            with closing(channel):
                passing = self._pass_on(connection, session_id, channel)
                await first_of(passing, connection.loses(Scope.ADMIN))
        finally:
            if self._joined[connection.id, session_id][0] is channel:
                del self._joined[connection.id, session_id]

    async def _pass_on(self, connection: Connection, session_id: str, channel: Channel) -> None:
        def tell(event: GatewayEvent) -> None:
            self._connections.publish(event, [connection.id], Scope.ADMIN)

        for seq in itertools.count():
            output = parse(TerminalOutput, json.loads(await channel.reader.readline() or "{}"))
            if output.data is None:
                return tell(TerminalExited(session_id=session_id, exit_code=output.exit_code))
            tell(TerminalPrinted(session_id=session_id, seq=seq, data=output.data))
            await connection.caught_up.wait()
        return None
