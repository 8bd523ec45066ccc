"""The routes on the Gateway's port."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute

from deskhand.gateway.http.files import FileRoute
from deskhand.gateway.http.mcp import McpRoute
from deskhand.gateway.http.origins import SameOrigin
from deskhand.gateway.http.pages import Pages
from deskhand.gateway.http.screens import serve_screen
from deskhand.gateway.protocol.websocket import serve_socket
from deskhand.gateway.state import Gateway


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
