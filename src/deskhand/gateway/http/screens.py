"""The route that carries an environment's screen to one viewer, who may hold control."""

import asyncio
from contextlib import suppress

from starlette.responses import PlainTextResponse
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from deskhand.errors import ToolError
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.concurrency import first_of
from deskhand.gateway.environments.grants import ScreenGrant
from deskhand.gateway.http import limits, rfb
from deskhand.gateway.protocol.shapes import PersonName
from deskhand.gateway.state import Gateway
from deskhand.ipc.client import Channel
from deskhand.ipc.messages import OpenScreen
from deskhand.ipc.relay import CHUNK_BYTES


async def serve_screen(gateway: Gateway, socket: WebSocket) -> None:
    grant = gateway.screen_tickets.redeem(socket.path_params["ticket"])
    if not grant or Scope.ADMIN not in grant.connection.scopes:
        await socket.send_denial_response(PlainTextResponse("The ticket is used or expired.", 403))
        return
    why = ""
    try:
        async with grant.environment.stream(OpenScreen(grant.control)) as (channel, password):
            await rfb.sign_in((channel.reader, channel.writer), bytes.fromhex(password))
            await socket.accept()
            await _Viewer(grant, socket, channel).stay()
    except ToolError as error:
        why = error.message
    except (OSError, EOFError):
        why = "The desktop's screen ended."
    with suppress(RuntimeError, WebSocketDisconnect, TimeoutError):
        async with asyncio.timeout(1):
            await socket.close(WS_1008_POLICY_VIOLATION, why[:100])
            return
    limits.drop(socket)


class _Viewer:
    def __init__(self, grant: ScreenGrant, socket: WebSocket, channel: Channel) -> None:
        self._grant = grant
        self._socket = socket
        self._channel = channel
        self._incoming = asyncio.StreamReader()

    async def stay(self) -> None:
        """Until either end leaves, or the connection that asked for the ticket loses its right."""
        environment, connection = self._grant.environment, self._grant.connection
        controller = PersonName(id=connection.person.id, name=connection.person.name)
        if self._grant.control:
            environment.set_controller(controller, connection.id)
        try:
            await first_of(self._receive(), self._converse(), connection.loses(Scope.ADMIN))
        finally:
            if environment.controller is controller:
                environment.set_controller(None)

    async def _receive(self) -> None:
        while True:
            self._incoming.feed_data(await self._socket.receive_bytes())
            await self._channel.writer.drain()
            await asyncio.sleep(0)

    async def _converse(self) -> None:
        for offer, answer_bytes in (
            (rfb.VERSION, 12),
            (rfb.OFFER_NO_PASSWORD, 1),
            (rfb.SUCCESS, 1),
        ):
            await self._socket.send_bytes(offer)
            await self._incoming.readexactly(answer_bytes)
        self._channel.writer.write(rfb.SHARED)
        await first_of(self._send_pixels(), self._pass_on_messages())

    async def _send_pixels(self) -> None:
        while data := await self._channel.reader.read(4 * CHUNK_BYTES):
            await self._socket.send_bytes(data)

    async def _pass_on_messages(self) -> None:
        async for message in rfb.allowed_messages(self._incoming, self._grant.control):
            self._channel.writer.write(message)
