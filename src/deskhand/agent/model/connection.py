"""The HTTP client that a provider's SDK is given."""

import os
import ssl
from functools import cache
from urllib.parse import urlsplit

import httpx2

from deskhand.agent.model import pacing
from deskhand.errors import Unavailable

_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length"}
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR")


def http_client(url: str) -> httpx2.AsyncClient:
    """`url` is empty for a provider's own address."""
    # A proxy cannot reach this machine's loopback, and should not see the screen on its way there.
    host = urlsplit(url).hostname or ""
    trust_env = host not in ("localhost", "::1") and not host.startswith("127.")
    try:
        return httpx2.AsyncClient(
            timeout=httpx2.Timeout(600, connect=10),
            trust_env=trust_env,
            verify=_certificates(trust_env, *map(os.environ.get, _CERTIFICATE_VARIABLES)),
            event_hooks={"response": [pacing.pass_through]},
        )
    except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
        raise Unavailable(
            f"The proxy or certificate variables cannot be used ({type(error).__name__}).",
            "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE.",
        ) from None


def keep_openai_account_out(http: httpx2.AsyncClient, key: str) -> None:
    """OpenAI's SDK speaks to many others too, and adds headers from the OPENAI_* variables."""
    lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
    custom = [(name.strip(), value.strip()) for name, _, value in (e.partition(":") for e in lines)]

    async def remove(request: httpx2.Request) -> None:
        headers = request.headers
        has_bearer = "authorization" in headers
        theirs = [name for name, value in custom if name and headers.get(name) == value]
        for name in ("openai-organization", "openai-project", *theirs):
            headers.pop(name, None)
        if key and has_bearer:
            headers.setdefault("authorization", f"Bearer {key}")

    http.event_hooks["request"].append(remove)


def speak_plainly(http: httpx2.AsyncClient, key: str) -> None:
    """A server of the person's own gets its key, and none of the SDK's headers."""

    async def remove(request: httpx2.Request) -> None:
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        request.headers["user-agent"] = "deskhand"
        if key:
            request.headers["authorization"] = f"Bearer {key}"

    http.event_hooks["request"].append(remove)


@cache
def _certificates(trust_env: bool, *_variables: str | None) -> ssl.SSLContext:
    """Shared, because one takes most of a megabyte, and a closed client is collected late."""
    return httpx2.create_ssl_context(trust_env=trust_env)
