"""One request to the model, with bounded retries and failures in plain words."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Protocol
from urllib.parse import urlsplit

from pydantic_ai import exceptions as failures
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.messages import (
    ModelMessage,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from deskhand import logs
from deskhand.agent.model import ollama, refusals
from deskhand.agent.model.providers import Endpoint
from deskhand.agent.outcome import Ended, Stop, Usage

ATTEMPTS = 5
REQUEST_SECONDS = 300
LONGEST_PAUSE_SECONDS = 120

_PASSING = (
    failures.ModelRateLimitError,
    failures.ModelUnavailableError,
    failures.ModelServerError,
    failures.ModelConnectionError,
    failures.ModelRequestTimeout,
    failures.ModelEmptyResponseError,
)


class ContextFull(Ended):
    """Ends the task, unless the history can be made shorter."""


class KeyRefused(Ended):
    pass


class Offer(Protocol):
    """A tool, as the model sees it."""

    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str: ...

    @property
    def schema(self) -> dict[str, Any]: ...


class ModelClient:
    def __init__(
        self,
        endpoint: Endpoint,
        tools: Iterable[Offer],
        report: Callable[[str], Awaitable[None]] | None,
        on_text: Callable[[str], None] | None = None,
    ) -> None:
        """With `on_text`, answers are streamed.

        `report` tells of a retry, and voids the text that came before. Without it there is none.
        """
        definitions = [
            # Strict mode would have the model spell out every optional argument.
            ToolDefinition(
                name=tool.name,
                description=tool.description,
                parameters_json_schema=tool.schema,
                strict=False,
            )
            for tool in tools
        ]
        self.usage = Usage()
        self._endpoint = endpoint
        self._parameters = ModelRequestParameters(function_tools=definitions)
        self._on_text = on_text
        self._report = report
        self._has_answered = False
        self._context_length: int | None = None
        self._server = urlsplit(endpoint.model.base_url or "").netloc.rpartition("@")[2]

    async def request(self, messages: Sequence[ModelMessage]) -> ModelResponse:
        """Raises Ended."""
        self._check_room(messages)
        response = await self._persist(messages)
        self.usage += self.usage_of(response)
        if self._endpoint.is_ollama and not self._has_answered:
            self._context_length = await ollama.context_length(self._endpoint)
        self._has_answered = True
        self._check_room(messages)
        if response.finish_reason == "content_filter":
            details = response.provider_details or {}
            said = details.get("refusal") or details.get("block_reason") or response.text
            said = refusals.one_line(str(said or details.get("finish_reason") or ""))
            cause = "The model or its provider's content filter refused the task"
            raise Ended(Stop.MODEL_FAILED, self._explain(cause, said))
        return response

    def usage_of(self, response: ModelResponse) -> Usage:
        usage, cost = response.usage, response.usage.cost
        if cost is None:
            if self._endpoint.has_own_address:
                response = replace(response, provider_name="unknown")
            with suppress(LookupError, ValueError, AssertionError):
                cost = response.cost().total_price if usage.input_tokens else None
        return Usage(usage.input_tokens, usage.output_tokens, None if cost is None else float(cost))

    def _check_room(self, messages: Sequence[ModelMessage]) -> None:
        if not (length := self._context_length):
            return
        cause = (
            f"Ollama gives this model a context of {length:,} tokens, and drops the rest unseen."
        )
        if length < ollama.LEAST_TOKENS:
            raise Ended(Stop.MODEL_FAILED, f"{cause} That is too little to work in.", ollama.ADVICE)
        if (needed := ollama.tokens_needed(messages, self._parameters.function_tools)) > length:
            cause += f" This request needs about {round(needed, -2):,}."
            raise ContextFull(Stop.MODEL_FAILED, cause, ollama.ADVICE)

    async def _persist(self, messages: Sequence[ModelMessage]) -> ModelResponse:
        attempt = 1
        while True:
            try:
                return await self._attempt(messages)
            except Exception as error:  # A cloud's SDK raises its own, as for missing credentials.
                cause = self._cause(error)
                logs.warn("model.failed", cause=cause, kind=type(error).__name__, attempt=attempt)
                pause = self._pause_after(error, attempt)
            attempt += 1
            assert self._report
            await self._report(f"{cause}. Try {attempt} of {ATTEMPTS} in {pause:.0f} s")
            await asyncio.sleep(pause)

    async def _attempt(self, messages: Sequence[ModelMessage]) -> ModelResponse:
        model = self._endpoint.model
        settings = self._endpoint.options | {"request_timeout": REQUEST_SECONDS}
        if "max_retries" not in model.unsupported_settings:
            settings["max_retries"] = 0  # The SDKs' own retries would multiply ours, unseen.
        options: dict[str, Any] = {
            "model_settings": settings,
            "model_request_parameters": self._parameters,
            "instrument": False,  # Traces would hold the passwords in tool calls.
        }
        if not self._on_text:
            return await model_request(model, messages, **options)
        async with model_request_stream(model, messages, **options) as stream:
            async for event in stream:
                match event:
                    case PartStartEvent(part=TextPart(content=text)):
                        self._on_text(text)
                    case PartDeltaEvent(delta=TextPartDelta(content_delta=text)):
                        self._on_text(text)
            return stream.get()

    def _pause_after(self, error: Exception, attempt: int) -> float:
        """Raises Ended if there is to be no other attempt."""
        said = refusals.reason(error)
        cause = self._explain(self._cause(error), said)
        if refusals.is_context_full(error):
            advice = "Give the model a context of 32,000 tokens or more."
            raise ContextFull(Stop.MODEL_FAILED, cause, advice)
        # A server that was never there is a wrong address, which waiting does not mend.
        is_absent = not self._has_answered and getattr(error, "phase", None) == "connect"
        if is_absent or not self._report or not isinstance(error, _PASSING):
            # A 403 may be about the model or the region, with a good key.
            is_key = getattr(error, "status_code", None) != 403 and isinstance(
                error, failures.ModelAuthenticationError
            )
            advice = refusals.advice(error, said, self._endpoint.key_advice)
            raise (KeyRefused if is_key else Ended)(Stop.MODEL_FAILED, cause, advice)
        if attempt == ATTEMPTS:
            advice = f"It failed {ATTEMPTS} times in a row. Try again later."
            raise Ended(Stop.MODEL_FAILED, cause, advice)
        if error.retry_after is None:
            return 2.0 ** (attempt - 1) * random.uniform(1, 1.25)
        if error.retry_after > LONGEST_PAUSE_SECONDS:
            advice = f"Try again in {error.retry_after:.0f} s, as it asks."
            raise Ended(Stop.MODEL_FAILED, cause, advice)
        return error.retry_after

    def _cause(self, error: Exception) -> str:
        server = f"The model server at {self._server}"
        if isinstance(error, failures.ModelHTTPError):
            return f"{server} answered HTTP {error.status_code}"
        if isinstance(error, failures.ModelRequestTimeout):
            return f"{server} did not answer in {REQUEST_SECONDS} s"
        if isinstance(error, failures.ModelConnectionError):
            return f"{server} {'cannot be reached' if error.phase == 'connect' else 'hung up'}"
        return f"{server} gave no usable answer"

    def _explain(self, cause: str, said: str) -> str:
        if self._endpoint.key:
            said = said.replace(self._endpoint.key, "[key]")
        return f"{cause} ({said.rstrip('.')})." if said else f"{cause}."
