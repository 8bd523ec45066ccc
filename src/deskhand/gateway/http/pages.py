"""The Control UI's files, with the headers that confine the page."""

from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from deskhand.gateway.http.origins import host_name

BUNDLE = Path(__file__).parent.with_name("static")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self'; connect-src 'self'; frame-ancestors 'none'; "
    "base-uri 'none'; form-action 'none'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Pages(StaticFiles):
    def __init__(self, portal_wildcard: str | None) -> None:
        self._portal_wildcard = portal_wildcard
        super().__init__(directory=BUNDLE, html=True, check_dir=False)

    async def check_config(self) -> None:
        """A missing bundle is explained to whoever asks for it."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        if not BUNDLE.is_dir():
            return PlainTextResponse("The Control UI is not built. Run scripts/setup.", 503)
        response = await super().get_response(path, scope)
        host = host_name(Headers(scope=scope))
        # A policy cannot name an IPv6 address.
        portals = self._portal_wildcard or ("http:" if ":" in host else f"http://{host}:*")
        response.headers.update(_HEADERS)
        response.headers["Content-Security-Policy"] = f"{_POLICY}; frame-src {portals}"
        return response
