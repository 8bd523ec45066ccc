"""One request to the model, with bounded retries and failures in plain words."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any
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
from pydantic_ai.usage import RunUsage

from deskhand import logs
from deskhand.agent.model.providers import Endpoint
from deskhand.agent.outcome import Ended, Stop
from deskhand.tools.declaration import AnyTool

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


class ModelClient:
    def __init__(
        self,
        endpoint: Endpoint,
        tools: Iterable[AnyTool],
        report: Callable[[str], Awaitable[None]],
        on_text: Callable[[str], None] | None = None,
    ) -> None:
        """With `on_text`, answers are streamed. A `report` voids the text that came before it."""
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
        self.usage = RunUsage()
        self._endpoint = endpoint
        self._parameters = ModelRequestParameters(function_tools=definitions)
        self._on_text = on_text
        self._report = report
        self._has_answered = False
        self._server = urlsplit(endpoint.model.base_url or "").netloc.rpartition("@")[2]

    async def request(self, messages: Sequence[ModelMessage]) -> ModelResponse:
        """Raises Ended."""
        attempt = 1
        while True:
            try:
                return await self._attempt(messages)
            except (failures.AgentRunError, failures.UserError) as error:
                cause = self._cause(error)
                logs.warn("model.failed", cause=cause, attempt=attempt)
                pause = self._pause_after(error, attempt)
            attempt += 1
            await self._report(f"{cause}. Try {attempt} of {ATTEMPTS} in {pause:.0f} s")
            await asyncio.sleep(pause)

    async def _attempt(self, messages: Sequence[ModelMessage]) -> ModelResponse:
        options: dict[str, Any] = {
            # The SDKs' own retries would multiply ours, unseen.
            "model_settings": {"max_retries": 0, "request_timeout": REQUEST_SECONDS},
            "model_request_parameters": self._parameters,
            "instrument": False,  # Traces would hold the passwords in tool calls.
        }
        if self._on_text:
            async with model_request_stream(self._endpoint.model, messages, **options) as stream:
                async for event in stream:
                    match event:
                        case PartStartEvent(part=TextPart(content=text)):
                            self._on_text(text)
                        case PartDeltaEvent(delta=TextPartDelta(content_delta=text)):
                            self._on_text(text)
                response = stream.get()
        else:
            response = await model_request(self._endpoint.model, messages, **options)
        self._has_answered = True
        self.usage.incr(response.usage)
        if response.finish_reason == "content_filter":
            raise Ended(Stop.MODEL_FAILED, "The provider's content filter refused the task.")
        return response

    def _pause_after(self, error: Exception, attempt: int) -> float:
        """Raises Ended if there is to be no other attempt."""
        # A server that was never there is a wrong address, which waiting does not mend.
        is_absent = not self._has_answered and getattr(error, "phase", None) == "connect"
        if isinstance(error, failures.ModelContextWindowExceededError):
            advice = "Give the model a context of 32,000 tokens or more."
            raise ContextFull(Stop.MODEL_FAILED, self._explain(error), advice)
        if is_absent or not isinstance(error, _PASSING):
            raise Ended(Stop.MODEL_FAILED, self._explain(error), self._advice(error))
        if attempt == ATTEMPTS:
            advice = f"It failed {ATTEMPTS} times in a row. Try again later."
            raise Ended(Stop.MODEL_FAILED, self._explain(error), advice)
        if error.retry_after is None:
            return 2.0 ** (attempt - 1) * random.uniform(1, 1.25)
        if error.retry_after > LONGEST_PAUSE_SECONDS:
            advice = f"Try again in {error.retry_after:.0f} s, as it asks."
            raise Ended(Stop.MODEL_FAILED, self._explain(error), advice)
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

    def _advice(self, error: Exception) -> str:
        status = getattr(error, "status_code", None)
        if isinstance(error, failures.ModelQuotaExceededError):
            return "Check the account's credit and limits."
        if isinstance(error, failures.ModelAuthenticationError) or status in (401, 403):
            return f"Set {self._endpoint.key_variable} to a key that it accepts."
        if isinstance(error, failures.ModelConnectionError):
            return "Check the address, the network, and that the server is running."
        if isinstance(error, failures.ModelNotFoundError) or status == 404:
            return "Check the model's name, and any --model-url: most end in /v1."
        if status:
            return "The model must support tool calls. If it takes no images, add --text-only."
        return "Check that the address is that of a model API: most end in /v1."

    def _explain(self, error: Exception) -> str:
        said = _message_in(getattr(error, "body", None))
        if not said and isinstance(error, failures.ModelConnectionError | failures.UserError):
            said = str(error.__cause__.__cause__ or error) if error.__cause__ else str(error)
        if self._endpoint.key:
            said = said.replace(self._endpoint.key, "[key]")
        # Left out rather than cut: half of a password that it echoes would escape redaction.
        is_one_line = 0 < len(said) <= 500 and "\n" not in said
        detail = f" ({said.rstrip('.')})" if is_one_line else ""
        return f"{self._cause(error)}{detail}."


def _message_in(body: object) -> str:
    while isinstance(body, dict):
        body = body.get("error") or body.get("message") or body.get("detail")
    return body.strip() if isinstance(body, str) else ""
