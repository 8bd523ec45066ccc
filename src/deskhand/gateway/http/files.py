"""The route that moves a file to or from a workspace."""

from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import quote

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.types import Receive, Send
from starlette.types import Scope as AsgiScope

from deskhand.errors import AlreadyThere, Code, ToolError
from deskhand.gateway.auth.people import Actor
from deskhand.gateway.environments.grants import FileGrant
from deskhand.gateway.state import Gateway
from deskhand.ipc.messages import Download, Upload
from deskhand.ipc.relay import CHUNK_BYTES
from deskhand.text import legible_name

MAX_UPLOAD_BYTES = 2 * 2**30
# A file is never shown as a page of the Control UI's origin.
_INERT = {"X-Content-Type-Options": "nosniff", "Content-Security-Policy": "sandbox"}


class FileRoute:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway

    async def __call__(self, scope: AsgiScope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        grant = self._gateway.file_tickets.redeem(request.path_params["ticket"])
        self._gateway.people.refresh()
        if not (grant and grant.method == request.method and self._is_allowed(grant)):
            await _plain("The ticket is used or expired.", 403)(scope, receive, send)
            return
        # A transfer outlasts the tab that began it, but not its person's access.
        people, began = self._gateway.people, grant.connection.actor
        with suppress(ToolError):
            async with self._gateway.access.as_long_as(
                lambda: self._check(grant, people.actor(began.id, began.scopes))
            ):
                await self._transfer(grant, request, send)

    def _check(self, grant: FileGrant, actor: Actor) -> None:
        if grant.check:
            grant.check(actor)
        else:
            self._gateway.access.require_work_in(actor, grant.environment.id)

    def _is_allowed(self, grant: FileGrant) -> bool:
        with suppress(ToolError):
            self._check(grant, grant.connection.actor)
            return True
        return False

    async def _transfer(self, grant: FileGrant, request: Request, send: Send) -> None:
        try:
            if grant.method == "PUT":
                response = await _upload(grant, request)
            else:
                await _download(grant, request, send)
                return
        except ToolError as error:
            is_callers = error.code is Code.INVALID_ARGUMENT
            status = 409 if isinstance(error, AlreadyThere) else 400 if is_callers else 503
            response = _plain(error.message, status)
        except ClientDisconnect:
            return
        await response(request.scope, request.receive, send)


async def _download(grant: FileGrant, request: Request, send: Send) -> None:
    async with grant.environment.stream(Download(grant.path, grant.version)) as (channel, size):

        async def chunks() -> AsyncIterator[bytes]:
            while data := await channel.reader.read(4 * CHUNK_BYTES):
                yield data

        name = quote(legible_name(PurePosixPath(grant.path).name), safe="")
        headers = _INERT | {
            "Content-Length": str(size),
            "Content-Disposition": f"attachment; filename*=UTF-8''{name}",
            "Cache-Control": "no-store",
        }
        response = StreamingResponse(chunks(), 200, headers, "application/octet-stream")
        await response(request.scope, request.receive, send)


async def _upload(grant: FileGrant, request: Request) -> Response:
    if not (size := request.headers.get("content-length", "")).isdecimal():
        return _plain("An upload needs a Content-Length.", 411)
    if int(size) > MAX_UPLOAD_BYTES:
        return _plain(f"A file can have {MAX_UPLOAD_BYTES // 2**30} GiB at most.", 413)
    upload = Upload(grant.path, grant.replace, int(size))
    body = request.stream()
    try:
        async with grant.environment.stream(upload) as (channel, _):
            with suppress(OSError):  # The answer says why it took no more.
                async for chunk in body:
                    channel.writer.write(chunk)
                    await channel.writer.drain()
            await channel.answer()
    except ToolError:
        # Behind a proxy, a refusal that comes while the browser still sends is lost.
        async for _chunk in body:
            pass
        raise
    return Response(status_code=204)


def _plain(message: str, status: int) -> Response:
    return PlainTextResponse(message, status, _INERT)
