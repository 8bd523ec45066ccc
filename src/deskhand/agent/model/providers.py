"""The model that the person named. Each provider's SDK is imported only if it is the one."""

import os
import ssl
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urlsplit

import httpx2
from pydantic_ai.models import Model

from deskhand.agent.model import pacing
from deskhand.config.settings import Settings
from deskhand.errors import Code, ToolError, Unavailable

_SERVER_KEY = "DESKHAND_MODEL_KEY"
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length"}
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR")


@dataclass(frozen=True)
class Endpoint:
    model: Model
    http: httpx2.AsyncClient
    key_variable: str
    key: str = field(repr=False)

    def sees_images(self, settings: Settings) -> bool:
        return not settings.text_only and self.model.profile.get("supports_image_input", True)


def endpoint_for(settings: Settings) -> Endpoint:
    """Sends nothing. Raises ToolError if the settings cannot work."""
    if settings.model_url:
        return _compatible_server(settings)
    provider, _, name = settings.model.partition(":")
    if provider not in _PROVIDERS or not name:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"The model {settings.model!r} is not provider:name with a known provider "
            f"({', '.join(_PROVIDERS)}).",
            "For any other, add --model-url with the address of an OpenAI-compatible server.",
        )
    variables, build = _PROVIDERS[provider]
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            _check_key(key, variable)
            http = _http_client()
            return Endpoint(build(name, key, http), http, variable, key)
    raise Unavailable(f"{settings.model} needs a key.", f"Set {' or '.join(variables)}.")


def _anthropic(name: str, key: str, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    provider = AnthropicProvider(api_key=key, http_client=http)
    return AnthropicModel(name, provider=provider, settings={"max_tokens": 16_000, "cache": True})


def _openai(name: str, key: str, http: httpx2.AsyncClient) -> Model:
    # Its newer models cannot both reason and call tools over chat completions.
    from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(api_key=key, http_client=http)
    # By default that API keeps every request, and so all that was on the screen.
    settings = OpenAIResponsesModelSettings(cache=True, openai_store=False)
    return OpenAIResponsesModel(name, provider=provider, settings=settings)


def _google(name: str, key: str, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    return GoogleModel(name, provider=GoogleProvider(api_key=key, http_client=http))


_PROVIDERS: dict[str, tuple[tuple[str, ...], Callable[[str, str, httpx2.AsyncClient], Model]]] = {
    "anthropic": (("ANTHROPIC_API_KEY",), _anthropic),
    "openai": (("OPENAI_API_KEY",), _openai),
    "google": (("GOOGLE_API_KEY", "GEMINI_API_KEY"), _google),
}


def _compatible_server(settings: Settings) -> Endpoint:
    host, key = _host(settings.model_url), settings.model_key
    _check_key(key, _SERVER_KEY)

    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    async def keep_openai_account_out(request: httpx2.Request) -> None:
        # The SDK adds headers from OPENAI_* variables, which are not this server's to see.
        for name, value in list(request.headers.items()):
            if name not in _PLAIN_HEADERS and (name, value) != ("authorization", f"Bearer {key}"):
                del request.headers[name]
        request.headers["user-agent"] = "deskhand"

    # A proxy cannot reach this machine's loopback, and should not see the screen on its way there.
    http = _http_client(trust_env=host not in ("localhost", "::1") and not host.startswith("127."))
    http.event_hooks["request"].append(keep_openai_account_out)
    base_url = settings.model_url.rstrip("/").removesuffix("/chat/completions")
    provider = OpenAIProvider(base_url=base_url, api_key=key or "none", http_client=http)
    return Endpoint(OpenAIChatModel(settings.model, provider=provider), http, _SERVER_KEY, key)


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and parts.port != 0 and url.isprintable()
        if is_whole and parts.hostname and "@" not in parts.netloc:
            return parts.hostname
    except ValueError:
        pass
    raise ToolError(
        Code.INVALID_ARGUMENT,
        "--model-url must be a whole http:// or https:// address, such as "
        "http://localhost:11434/v1.",
        f"A key goes in {_SERVER_KEY}.",
    )


def _check_key(key: str, variable: str) -> None:
    if not (key.isascii() and key.isprintable()):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"{variable} holds a character that no key has.",
            "Copy it again.",
        )


@cache
def _certificates(trust_env: bool, *_variables: str | None) -> ssl.SSLContext:
    """Shared, because one takes most of a megabyte, and a closed client is collected late."""
    return httpx2.create_ssl_context(trust_env=trust_env)


def _http_client(trust_env: bool = True) -> httpx2.AsyncClient:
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
