"""Keeps other sites' pages out, by the Host and Origin of each request."""

import ipaddress
from urllib.parse import SplitResult, urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from deskhand.config.settings import Settings
from deskhand.errors import Code, ToolError


def public_origin(settings: Settings) -> str | None:
    if not settings.public_url:
        return None
    url = _split(settings.public_url.lower())
    if url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/"):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            "--public-url must be an http:// or https:// address with no path, such as "
            "https://deskhand.example.org.",
        )
    default_port = ":443" if url.scheme == "https" else ":80"
    return f"{url.scheme}://{url.netloc.removesuffix(default_port)}"


def host_name(headers: Headers) -> str:
    """By which the client reached us, as it stands in a URL."""
    name = _split(f"//{headers.get('host', '')}").hostname or ""
    return f"[{name}]" if ":" in name else name


class SameOrigin:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._public = public_origin(settings)
        self._names = {"localhost", settings.host.lower(), _split(self._public or "").hostname}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and (problem := self._problem(Headers(scope=scope))):
            await PlainTextResponse(problem, 403)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _problem(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name = _split(f"//{host}").hostname
        # Any other name may be one that a foreign site has pointed at this machine.
        if not name or not (name in self._names or _is_address(name)):
            return "This Gateway does not answer to that host name. Start it with --public-url."
        if origin is not None and origin not in (f"http://{host}", f"https://{host}", self._public):
            return "Pages from other origins cannot use this Gateway."
        return None


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        return urlsplit("")


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
