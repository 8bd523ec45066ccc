"""Ollama drops what does not fit its context, and says nothing. So we ask how much does fit."""

from collections.abc import Sequence
from contextlib import suppress

import httpx2
from pydantic_ai.messages import BinaryContent, ModelMessage, ToolCallPart
from pydantic_ai.tools import ToolDefinition

from deskhand.agent.model.providers import Endpoint

ADVICE = (
    "Raise the context length in Ollama's settings, or start it with "
    "`OLLAMA_CONTEXT_LENGTH=32768 ollama serve`."
)

LEAST_TOKENS = 8000
"""Less may hold the tools, but not a window's read beside them."""

_CHARACTERS_IN_A_TOKEN = 3.5
_PICTURE_TOKENS = 1000
_ANSWER_TOKENS = 500


async def context_length(endpoint: Endpoint) -> int | None:
    """It tells only once a request has loaded the model, and not for one in its cloud."""
    name = endpoint.model.model_name.casefold()
    origin = (endpoint.model.base_url or "").rstrip("/").removesuffix("/v1")
    with suppress(httpx2.HTTPError, ValueError, LookupError, TypeError):
        answer = await endpoint.http.get(f"{origin}/api/ps", timeout=5)
        for loaded in answer.json()["models"]:
            if str(loaded["name"]).casefold() in (name, f"{name}:latest"):
                return int(loaded["context_length"])
    return None


def tokens_needed(messages: Sequence[ModelMessage], tools: Sequence[ToolDefinition]) -> int:
    """An estimate."""
    items: list[object] = [getattr(messages[-1], "instructions", None) or ""]
    items += [(tool.name, tool.description, tool.parameters_json_schema) for tool in tools]
    for part in (part for message in messages for part in message.parts):
        content = part.args if isinstance(part, ToolCallPart) else getattr(part, "content", "")
        items += content if isinstance(content, list) else [content]
    return _ANSWER_TOKENS + round(
        sum(
            _PICTURE_TOKENS
            if isinstance(item, BinaryContent)
            else len(str(item)) / _CHARACTERS_IN_A_TOKEN
            for item in items
        )
    )
