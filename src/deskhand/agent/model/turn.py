"""One turn of a model, for both agents: its response, and a result for each of its calls."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelResponse,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
)

from deskhand.agent.model.request import ContextFull, ModelClient
from deskhand.errors import Code, ToolError
from deskhand.tools.declaration import AnyTool

BUDGET = 72_000
"""Characters in the turns that a history keeps whole."""

IMAGE_CHARACTERS = 12_000


@dataclass
class Result:
    call: ToolCallPart
    text: str
    image: bytes | None = None
    failed: bool = False
    summary: str = ""
    guidance: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return len(self.text) + (IMAGE_CHARACTERS if self.image else 0)

    def part(self) -> ToolReturnPart:
        content = [self.text, as_content(self.image)] if self.image else self.text
        # An error's code marks it. Marked as failed, its lines would be escaped into one string.
        return ToolReturnPart(self.call.tool_name, content, self.call.tool_call_id)


def as_content(image: bytes) -> BinaryContent:
    kind = "jpeg" if image.startswith(b"\xff\xd8") else "png"
    return BinaryContent(image, media_type=f"image/{kind}")


@dataclass
class Turn:
    response: ModelResponse
    results: list[Result] = field(default_factory=list)
    remark: str = ""
    """Follows the results, in the person's role. Never screen text."""

    is_read_afresh: bool = False

    @property
    def size(self) -> int:
        said = sum(len(str(getattr(part, "content", ""))) for part in self.response.parts)
        calls = sum(len(call.args_as_json_str()) for call in self.response.tool_calls)
        return said + calls + sum(result.size for result in self.results)

    def forget_bound_thinking(self) -> None:
        """Claude refuses its thinking once anything before it has changed. Others need theirs."""
        if "claude" in (self.response.model_name or ""):
            parts = [part for part in self.response.parts if not isinstance(part, ThinkingPart)]
            self.response = replace(self.response, parts=parts)


async def next_turn(
    model: ModelClient,
    messages: Callable[[], Awaitable[list[ModelMessage]]],
    shrink: Callable[[], Awaitable[bool]],
) -> Turn:
    """While the model's context is full, `shrink` makes the history shorter if it can."""
    while True:
        try:
            return Turn(await model.request(await messages()))
        except ContextFull:
            if not await shrink():
                raise


async def answer_calls(
    turn: Turn,
    result_of: Callable[[ToolCallPart], Awaitable[Result]],
    why_stop: Callable[[Result], str] = lambda _: "",
) -> None:
    """In order. None runs after one that failed, or for which `why_stop` gave a reason."""
    obstacle = ""
    for call in turn.response.tool_calls:
        if obstacle:
            turn.results.append(Result(call, f"Not run: {obstacle}.", failed=True))
            continue
        turn.results.append(result := await result_of(call))
        obstacle = "an earlier call in this turn failed" if result.failed else why_stop(result)


def understand(call: ToolCallPart, tools: Mapping[str, AnyTool]) -> tuple[AnyTool, dict[str, Any]]:
    """Raises ToolError, with a correction for the model."""
    if call.tool_name not in tools:
        near = get_close_matches(call.tool_name, tools, n=1)
        raise ToolError(
            Code.INVALID_ARGUMENT,
            "There is no such tool.",
            f"{f'Did you mean {near[0]}? ' if near else ''}The tools are {', '.join(tools)}.",
        )
    try:
        return tools[call.tool_name], call.args_as_dict(raise_if_invalid=True)
    except (ValueError, AssertionError):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            'The arguments must be one whole JSON object: {"name": "value"}.',
            "Call it again.",
        ) from None
