"""One small request to the model, of the kind that a task sends."""

import asyncio
import io
import sys

from PIL import Image
from pydantic_ai.messages import BinaryContent, ModelRequest, UserContent, UserPromptPart

from deskhand.agent.model.providers import endpoint_for
from deskhand.agent.model.request import ModelClient
from deskhand.agent.outcome import Ended
from deskhand.backend.doctor import CheckFailed
from deskhand.config.settings import Settings
from deskhand.errors import ToolError
from deskhand.reply import Reply
from deskhand.tools.declaration import Arguments, Tool


async def _ready(_context: object, _arguments: Arguments) -> Reply:
    return Reply("")


_TOOL = Tool("ready", "Say that you are ready.", Arguments, _ready)


def tool_call(settings: Settings) -> str:
    if not settings.model:
        raise CheckFailed("A model server is named, but no model.", "Add --model NAME.")
    try:
        called = asyncio.run(_tools_called(settings))
    except (ToolError, Ended) as error:
        raise CheckFailed(error.cause, error.advice or "Correct that setting.") from None
    if _TOOL.name not in called:
        raise CheckFailed(
            f"{settings.model} answered, but did not call the tool that it was told to.",
            "Name a model that supports tool calls, and turn them on in its server.",
        )
    return f"{settings.model} {'' if settings.text_only else 'took an image and '}called a tool"


async def _tools_called(settings: Settings) -> list[str]:
    async def report(progress: str) -> None:
        print(progress, file=sys.stderr)

    prompt: list[UserContent] = [f"This is a connection test. Call the {_TOOL.name} tool now."]
    if not settings.text_only:
        picture = io.BytesIO()
        Image.new("RGB", (64, 64), "white").save(picture, "PNG")
        prompt.append(BinaryContent(picture.getvalue(), media_type="image/png"))
    endpoint = endpoint_for(settings)
    async with endpoint.http:
        requester = ModelClient(endpoint, [_TOOL], report)
        response = await requester.request([ModelRequest([UserPromptPart(prompt)])])
    return [call.tool_name for call in response.tool_calls]
