"""What a provider said when it refused, and what that means."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from pydantic_ai import exceptions as failures

from deskhand.config.advice import where

_LONGEST_REASON = 2000
# The words of llama.cpp, LM Studio, and OpenRouter with those behind it, which pydantic-ai misses.
_CONTEXT_FULL = re.compile(
    r"exceed_context_size|context_length_exceeded|prompt is too long|n_keep.*n_ctx"
    r"|exceeds? (the )?(available |maximum |model's )*context"
    r"|context (size|length|window) (has been |was |is )?exceeded"
    r"|(larger|greater than the|reached|maximum|than the model's) context length"
    r"|maximum prompt length|maximum allowed input length|exceeded model token limit",
    re.IGNORECASE,
)


def is_context_full(error: Exception) -> bool:
    if isinstance(error, failures.ModelContextWindowExceededError):
        return True
    return bool(_CONTEXT_FULL.search(f"{getattr(error, 'body', '')} {error}"))


def reason(error: Exception) -> str:
    if isinstance(error, failures.ModelConnectionError) and error.__cause__:
        return one_line(str(error.__cause__.__cause__ or error))
    if isinstance(error, failures.ModelRequestTimeout):
        return ""
    body = getattr(error, "body", None)
    if body or isinstance(error, failures.ModelHTTPError):
        return one_line(*_messages(body))
    return one_line(getattr(error, "message", None) or str(error))


def one_line(*texts: str) -> str:
    """A line is left out, never cut: half of a password that it echoes would escape redaction."""
    lines = dict.fromkeys(line.strip() for text in texts for line in text.splitlines())
    kept = ""
    for line in filter(None, lines):
        if len(kept) + len(line) > _LONGEST_REASON:
            return f"{kept} …".lstrip()
        kept = f"{kept} {line}".lstrip()
    return kept


def advice(error: Exception, said: str, key_advice: str) -> str:
    status = getattr(error, "status_code", None)
    if isinstance(error, failures.ModelQuotaExceededError):
        return "Check the account's credit and limits."
    if isinstance(error, failures.ModelAuthenticationError):
        return key_advice
    if isinstance(error, failures.ModelConnectionError):
        return "Check the address, the network, and that the server is running."
    if re.search(r"\b(images?|image_url|vision|multi-?modal|mmproj)\b", said, re.IGNORECASE):
        return f"If the model takes no images, say so {where('text_only')}."
    if re.search(r"support.*\btool|\btool.*(support|requires)", said, re.IGNORECASE):
        return "Name a model that supports tool calls, and turn them on in its server."
    if isinstance(error, failures.ModelNotFoundError):
        return f"Check the model's name, and any address {where('model_url')}: most end in /v1."
    if status or not isinstance(error, failures.AgentRunError):
        return ""
    return "Check that the address is that of a model API: most end in /v1."


def _messages(body: object) -> Iterator[str]:
    match body:
        case str():
            # A router passes on the body that it got, as a text.
            with suppress(ValueError, RecursionError):
                if isinstance(inner := json.loads(body), dict | list):
                    yield from _messages(inner)
                    return
            title = re.search(r"(?is)<title>(.*?)</title>", body)
            yield title[1] if title else body
        case list():
            for each in body:
                yield from _messages(each)
        case {"loc": [*place], "msg": problem}:
            yield f"{'.'.join(map(str, place))}: {problem}."
        case dict():
            for name in ("error", "Error", "message", "Message", "detail", "metadata", "raw"):
                yield from _messages(body.get(name))
