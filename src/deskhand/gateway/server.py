"""The Gateway process from its start to its end, and the routes on its port."""

import asyncio
import itertools
import logging
import os
import signal
import socket
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager, suppress
from functools import partial
from types import FrameType
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute

from deskhand import logs
from deskhand.config import advice
from deskhand.config.paths import database_file, gateway_lock, gateway_log
from deskhand.config.settings import load_settings
from deskhand.errors import Unavailable
from deskhand.gateway.agent.scheduled import start_due
from deskhand.gateway.agent.turn import chat
from deskhand.gateway.database import now, open_database
from deskhand.gateway.http.files import FileRoute
from deskhand.gateway.http.handshake import TICK_SECONDS
from deskhand.gateway.http.limits import LimitedProtocol
from deskhand.gateway.http.mcp import McpRoute
from deskhand.gateway.http.origins import SameOrigin, public_origin
from deskhand.gateway.http.pages import Pages
from deskhand.gateway.http.screens import serve_screen
from deskhand.gateway.http.websocket import serve_socket
from deskhand.gateway.listener import listen
from deskhand.gateway.protocol import frames
from deskhand.gateway.protocol.events import ShuttingDown, Tick
from deskhand.gateway.state import Gateway
from deskhand.locks import exclusive

_SHUTDOWN_SECONDS = 2


async def serve(flags: Mapping[str, Any], on_ready: Callable[[str, str], None]) -> None:
    """`on_ready` gets the Gateway's address, and the owner's sign-in link."""
    advice.address_control_ui(flags)
    settings = load_settings(**flags)
    origin = public_origin(settings)
    with (
        closing(open_database(database_file())) as database,
        _only_gateway(),
        listen(settings.host, settings.port, "--host or --port") as listener,
    ):
        _start_log()
        logs.note("gateway.started", pid=os.getpid(), address=_address(listener))
        gateway = Gateway(database, flags, chat)
        await gateway.portals.start(listener.getsockname()[1], gateway.environments)
        gateway.environments.get(settings.desktop).start()
        await asyncio.gather(*(each.recall() for each in gateway.environments))
        config = uvicorn.Config(
            build_app(gateway),
            ws=LimitedProtocol,
            ws_max_size=frames.MAX_FRAME_BYTES,
            ws_per_message_deflate=False,
            proxy_headers=origin is not None,
            access_log=False,  # Some URLs hold tickets.
            log_config=None,
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        address = origin or _address(listener)
        link, store_link = gateway.sign_in.owners_first_link(address)
        with suppress(sqlite3.Error):  # On a full disk, it works once there is room.
            gateway.turns.store(store_link)
        on_ready(address, link)
        ticking = asyncio.create_task(_tick(gateway))
        sweeping = asyncio.create_task(gateway.environments.keep_removing_orphans())
        try:
            await _Server(config, gateway).serve([listener])
        finally:
            ticking.cancel()
            sweeping.cancel()


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, gateway: Gateway) -> None:
        super().__init__(config)
        self._gateway = gateway

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        logs.note("gateway.stopping", cause=signal.Signals(sig).name)
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """While the sockets are still open, so that people hear how their turns ended."""
        await self._gateway.turns.close()
        self._gateway.connections.publish(ShuttingDown(reason="The Gateway is stopping."))
        await asyncio.sleep(0.05)
        await super().shutdown(sockets)


async def _tick(gateway: Gateway) -> None:
    for second in itertools.count(1):
        await asyncio.sleep(1)
        await keep_up(gateway)
        if second % TICK_SECONDS == 0:
            payload = frames.encode(Tick(ts=now()))
            for connection in gateway.connections:
                connection.emit(Tick.NAME, payload)


async def keep_up(gateway: Gateway) -> None:
    """Never raises, or schedules would stop for good. What failed is tried again next time."""
    try:
        with suppress(sqlite3.Error):
            gateway.people.refresh()  # Or a removed person's idle connection would stay open.
            gateway.turns.store_held_up()
            start_due(gateway, now())
            await gateway.journal.synced()  # What nobody was there to hear of.
    except Exception as error:
        logs.unexpected(error)


def _start_log() -> None:
    """Errors also go to the terminal."""
    path = gateway_log()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        logs.write_to(os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600))
    except OSError as error:
        raise Unavailable(f"{path} cannot be opened: {error.strerror}.") from None
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.ERROR)
    terminal.setFormatter(logs.JsonLines())
    logging.getLogger().addHandler(terminal)


@contextmanager
def _only_gateway() -> Iterator[None]:
    """A second one would take the first one's turns for cut off."""
    path = database_file()
    with ExitStack() as held:
        try:
            held.enter_context(exclusive(gateway_lock(), 0))
        except BlockingIOError:
            raise Unavailable(
                f"Another Gateway is using {path}.",
                "Stop it, or use another DESKHAND_HOME.",
            ) from None
        yield


def _address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def build_app(gateway: Gateway) -> Starlette:
    mcp = McpRoute(gateway)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with mcp.manager.run():
            yield

    return Starlette(
        routes=[
            WebSocketRoute("/", partial(serve_socket, gateway)),
            WebSocketRoute("/desktop/{ticket}", partial(serve_screen, gateway)),
            Route("/files/{ticket}", FileRoute(gateway)),
            Route("/healthz", _healthz),
            Route("/mcp", mcp),
            Route("/{path:path}", Pages(gateway.portals.wildcard)),
        ],
        middleware=[Middleware(SameOrigin, gateway.settings())],
        lifespan=lifespan,
    )


async def _healthz(_: Request) -> JSONResponse:
    return JSONResponse({"ok": True})
