"""One client's WebSocket: requests in, answers and events out."""

import asyncio
import sqlite3
from contextlib import suppress

from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from deskhand.gateway.concurrency import first_of
from deskhand.gateway.connections import Connection
from deskhand.gateway.http import handshake, limits
from deskhand.gateway.http.origins import host_name
from deskhand.gateway.methods import METHODS
from deskhand.gateway.protocol import frames
from deskhand.gateway.protocol.frames import (
    BadFrame,
    Fault,
    Payload,
    RpcError,
    RpcRequest,
    explain,
)
from deskhand.gateway.state import Gateway
from deskhand.text import brief

GREETING_SECONDS = 10
STALL_SECONDS = 30
_CLOSING_SECONDS = 1
_MOST_IN_FLIGHT = 64


async def serve_socket(gateway: Gateway, socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect):
        await socket.accept()
        await socket.send_text(handshake.challenge())
        if connection := await _sign_in(gateway, socket):
            await _converse(gateway, connection, socket)


async def _sign_in(gateway: Gateway, socket: WebSocket) -> Connection | None:
    request_id = frames.NO_ID
    try:
        async with asyncio.timeout(GREETING_SECONDS):
            request = frames.parse_request(await _receive(socket))
        request_id = request.id
        connection, hello = handshake.greet(gateway, request, getattr(socket.client, "host", ""))
    except TimeoutError:
        await _close(socket, f"No connect request came in {GREETING_SECONDS} s.")
    except WebSocketDisconnect:
        raise
    except Exception as failure:
        error = explain(failure)
        await socket.send_text(frames.response(getattr(error, "request_id", request_id), error))
        await _close(socket, error.fault)
    else:
        connection.host = host_name(socket.headers)
        limits.allow_big_frames(socket)
        connection.send(frames.response(request_id, hello))
        return connection
    return None


async def _converse(gateway: Gateway, connection: Connection, socket: WebSocket) -> None:
    gateway.connections.add(connection)
    try:
        await first_of(
            _read(gateway, connection, socket),
            _write(gateway, connection, socket),
            connection.closed.wait(),
        )
    finally:
        gateway.connections.remove(connection)
    if connection.why_closed:
        await _close(socket, connection.why_closed)


async def _read(gateway: Gateway, connection: Connection, socket: WebSocket) -> None:
    """When the client leaves, its calls are cancelled. Its turns go on."""
    room = asyncio.Semaphore(_MOST_IN_FLIGHT)
    async with asyncio.TaskGroup() as calls:
        while True:
            try:
                request = frames.parse_request(await _receive(socket))
            except BadFrame as error:
                connection.send(frames.response(error.request_id, error))
            else:
                await room.acquire()
                call = calls.create_task(_answer(gateway, connection, request))
                call.add_done_callback(lambda _: room.release())
            await asyncio.sleep(0)  # Requests start in order, and a flood holds up nobody else.


async def _answer(gateway: Gateway, connection: Connection, request: RpcRequest) -> None:
    outcome: Payload | RpcError
    try:
        if request.method not in METHODS:
            raise RpcError(Fault.INVALID_REQUEST, f"unknown method: {brief(request.method)}")
        async with connection.cancellable(request.id):
            outcome = await METHODS[request.method].call(gateway, connection, request.params)
    except Exception as error:
        outcome = explain(error)
    connection.send(frames.response(request.id, outcome))


async def _write(gateway: Gateway, connection: Connection, socket: WebSocket) -> None:
    try:
        while True:
            await connection.has_mail.wait()
            connection.has_mail.clear()
            waiting = len(connection.outbox)
            await gateway.journal.synced()  # Nobody hears of what a power cut could undo.
            for _ in range(waiting):
                async with asyncio.timeout(STALL_SECONDS):
                    await socket.send_text(connection.take())
            if not connection.outbox:
                connection.caught_up.set()
    except TimeoutError:
        connection.close("This client cannot keep up.")
    except sqlite3.Error as error:
        connection.close(explain(error).message)


async def _receive(socket: WebSocket) -> str | None:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    text: str | None = message.get("text")
    return text


async def _close(socket: WebSocket, why: str) -> None:
    try:
        async with asyncio.timeout(_CLOSING_SECONDS):
            await socket.close(WS_1008_POLICY_VIOLATION, why)
    except TimeoutError:
        limits.drop(socket)
    except RuntimeError:
        pass  # The client closed it first.
