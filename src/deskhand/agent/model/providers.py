"""The model that the person named. pydantic-ai imports a provider's SDK only if it is the one."""

import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass, field
from importlib.metadata import version
from importlib.util import find_spec
from inspect import signature
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx2
from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.providers import Provider, infer_provider_class

from deskhand.agent.model.connection import http_client, keep_openai_account_out, speak_plainly
from deskhand.config import outer_machine
from deskhand.config.advice import is_for_control_ui, where
from deskhand.config.settings import Settings
from deskhand.errors import Code, ToolError, Unavailable

SERVER_KEY = "DESKHAND_MODEL_KEY"

_ALIASES = {"vertex": "google-cloud"}
# pydantic-ai lists the other providers' variables. These can do without a key, or check for it.
_OPTIONAL_KEYS = {
    "azure": "AZURE_OPENAI_API_KEY",
    "azure-responses": "AZURE_OPENAI_API_KEY",
    "bedrock": "AWS_BEARER_TOKEN_BEDROCK",
    "ollama": "OLLAMA_API_KEY",
}
# Their histories and caches need more than the common API, also when they are given by address.
_BY_HOST = {"openrouter.ai": "openrouter", "api.deepseek.com": "deepseek"}
# Their SDKs refuse a client of httpx2, so pydantic-ai makes theirs.
_WITH_OWN_CLIENT = {"cohere", "groq", "huggingface"}
_OLLAMA_PORT = 11434
_CLOUD_ADVICE = "Check this machine's credentials for that cloud, and their access to the model."


@dataclass(frozen=True)
class Endpoint:
    model: Model
    http: httpx2.AsyncClient
    options: dict[str, Any]
    """pydantic-ai's model settings."""

    key_variable: str
    key: str = field(repr=False)
    has_own_address: bool
    """Then the model's name alone does not tell its price."""

    is_ollama: bool

    @property
    def key_advice(self) -> str:
        if not (self.key or self.has_own_address):
            return _CLOUD_ADVICE
        if is_for_control_ui() and not os.environ.get(self.key_variable, "").strip():
            return "Save a key that it accepts in Settings."
        return f"Set {self.key_variable} to a key that it accepts."

    def sees_images(self, settings: Settings) -> bool:
        return not settings.text_only and self.model.profile.get("supports_image_input", True)

    @property
    def takes_cache_points(self) -> bool:
        return "cache" in self.options and self.model.profile.get("supports_cache", False)


def endpoint_for(settings: Settings) -> Endpoint:
    """Sends nothing to the model. Raises ToolError if the settings cannot work."""
    kind, name, url = _route(settings)
    try:
        provider_class = infer_provider_class(kind)
    except ValueError:
        raise _unknown(settings.model) from None
    except ImportError as error:
        raise _not_installed(kind, error) from None
    variable, key = _key(settings, kind, provider_class)
    http = http_client(url)
    if url:
        speak_plainly(http, key)
    elif not kind.startswith("openai"):
        keep_openai_account_out(http, key)
    # Without a key of ours, OpenAI's SDK would take that of the person's OpenAI account.
    given: dict[str, Any] = {"api_key": key or (url and "none"), "base_url": url}
    if kind not in _WITH_OWN_CLIENT:
        given["http_client"] = http
    takes = signature(provider_class).parameters
    try:
        provider = provider_class(
            **{n: value for n, value in given.items() if value and n in takes}
        )
        model, options = _model(kind, name, provider)
    except ImportError as error:
        raise _not_installed(kind, error) from None
    except Exception as error:  # Each cloud's SDK has its own for missing credentials.
        cause = f"{settings.model} cannot be set up: {str(error).rstrip('.')}."
        advice = "" if isinstance(error, UserError) else _CLOUD_ADVICE
        raise Unavailable(cause.replace(key, "[key]") if key else cause, advice) from None
    if kind != "openai-chat":
        options["cache"] = True
    is_ollama = kind == "ollama" or urlsplit(url).port == _OLLAMA_PORT
    return Endpoint(model, http, options, variable, key, bool(url), is_ollama)


def _route(settings: Settings) -> tuple[str, str, str]:
    """The provider as pydantic-ai calls it, the model's name, and any address of the person's."""
    if settings.model_url:
        kind = _BY_HOST.get(_host(settings.model_url, "--model-url"), "openai-chat")
        return (
            kind,
            settings.model,
            settings.model_url.rstrip("/").removesuffix("/chat/completions"),
        )
    kind, _, name = settings.model.partition(":")
    if not name or "/" in kind:
        raise _unknown(settings.model)
    url = ""
    if kind == "ollama":
        url = os.environ.get("OLLAMA_BASE_URL", "").strip() or f"http://localhost:{_OLLAMA_PORT}"
        _host(url, "OLLAMA_BASE_URL")
        url = f"{url.rstrip('/').removesuffix('/v1')}/v1"
    return _ALIASES.get(kind, kind), name, url


def _model(kind: str, name: str, provider: Provider[Any]) -> tuple[Model, dict[str, Any]]:
    model = infer_model(f"{kind}:{name}", lambda _: provider)
    if type(model).__name__ == "OpenAIChatModel" and _needs_responses(name):
        model = infer_model(f"openai-responses:{name}", lambda _: provider)
    if type(model).__name__ == "OpenAIResponsesModel":
        # By default that API keeps every request, and so all that was on the screen.
        return model, {"openai_store": False}
    return model, {"max_tokens": 16_000} if kind == "anthropic" else {}


def _needs_responses(name: str) -> bool:
    """The newer GPT models cannot both reason and call tools over chat completions."""
    profile: Any = infer_provider_class("openai").model_profile(name) or {}
    flags = ("openai_chat_function_tools_require_reasoning_off", "thinking_enabled_by_default")
    return all(map(profile.get, flags))


def _key(settings: Settings, kind: str, provider_class: type[Provider[Any]]) -> tuple[str, str]:
    """Its variable and its value. As with every setting, a variable beats config.toml."""
    needed = () if settings.model_url else provider_class.credential_env_vars
    variables = (*needed, *filter(None, [_OPTIONAL_KEYS.get(kind)]))
    keys = [(name, os.environ.get(name, "").strip()) for name in variables]
    variable, key = next((each for each in keys if each[1]), (SERVER_KEY, settings.model_key))
    if needed and not key:
        advice = f"Set {' or '.join(needed)}, or save one in the Control UI's Settings."
        advice = "Save one in Settings." if is_for_control_ui() else advice
        if settings.model_key_for:
            advice += f" The saved one is only for {settings.model_key_for} (model_key_for)."
        raise Unavailable(f"{settings.model} needs a key.", advice)
    if not (key.isascii() and key.isprintable()):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"{variable} holds a character that no key has.",
            "Copy it again.",
        )
    return variable, key


def _host(url: str, source: str) -> str:
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and parts.port != 0 and url.isprintable()
        if is_whole and parts.hostname and "@" not in parts.netloc:
            return parts.hostname
    except ValueError:
        pass
    raise ToolError(
        Code.INVALID_ARGUMENT,
        f"{source} must be a whole http:// or https:// address, such as http://localhost:11434/v1.",
        f"A key goes in {'a field of its own' if is_for_control_ui() else SERVER_KEY}.",
    )


def _unknown(model: str) -> ToolError:
    return ToolError(
        Code.INVALID_ARGUMENT,
        f"The model {model!r} is not provider:name with a known provider, such as anthropic, "
        "openai, google, azure, bedrock, vertex, openrouter or ollama.",
        f"For any other, give the address of an OpenAI-compatible server {where('model_url')}.",
    )


def _not_installed(kind: str, error: ImportError) -> ToolError:
    extra = re.search(r"pydantic-ai-slim\[[\w,-]+\]", str(error))
    package = extra[0] if extra else f"pydantic-ai-slim[{kind}]"
    cause = f"The provider {kind} needs a package that is not installed."
    if outer_machine.is_in_container():
        return Unavailable(cause, outer_machine.how_to_add(package, "requirements.txt"))
    package += f"=={version('pydantic-ai-slim')}"
    # An environment that uv made has no pip, and scripts/setup keeps its own uv beside it.
    uv = shutil.which("uv") or shutil.which("uv", path=Path(sys.prefix).parent / ".uv/bin")
    command = [sys.executable, "-m", "pip", "install"]
    if not find_spec("pip"):
        command = [uv or "uv", "pip", "install", "--python", sys.executable]
    return Unavailable(cause, f"Run: {shlex.join([*command, package])}")
