"""Single requests that try the model's settings."""

import asyncio
import io
from collections.abc import Awaitable, Callable, Iterable

from PIL import Image
from pydantic_ai.messages import BinaryContent, ModelRequest, UserContent, UserPromptPart

from deskhand.agent.model.providers import SERVER_KEY, Endpoint, endpoint_for
from deskhand.agent.model.request import KeyRefused, ModelClient, Offer
from deskhand.agent.outcome import Ended
from deskhand.config.settings import Settings
from deskhand.errors import Code, ToolError

_KEY_SECONDS = 20


async def try_tools(
    settings: Settings, tools: Iterable[Offer], report: Callable[[str], Awaitable[None]]
) -> tuple[bool, bool]:
    """Whether it took a picture, and whether it called a tool. Raises ToolError or Ended."""
    endpoint = endpoint_for(settings)
    prompt: list[UserContent] = ["This is a connection test. Call the list_windows tool now."]
    if sees_images := endpoint.sees_images(settings):
        picture = io.BytesIO()
        Image.new("RGB", (64, 64), "white").save(picture, "PNG")
        prompt.append(BinaryContent(picture.getvalue(), media_type="image/png"))
    async with endpoint.http:
        model = ModelClient(endpoint, tools, report)
        response = await model.request([ModelRequest([UserPromptPart(prompt)])])
    return sees_images, bool(response.tool_calls)


async def try_key(settings: Settings) -> str | None:
    """Raises ToolError if `model_key` is refused. Else gives any reason why it was not tried."""
    try:
        endpoint = await asyncio.to_thread(endpoint_for, settings)
    except ToolError as error:
        return error.message
    async with endpoint.http:
        if endpoint.key_variable != SERVER_KEY:
            return f"{endpoint.key_variable} is set, and is used in place of this key."
        problem = await _greet(endpoint)
    return problem and f"The key could not be checked. {problem}"


async def try_model(settings: Settings) -> str | None:
    """With whichever key it has, or none. Gives why it did not answer, or raises ToolError."""
    endpoint = await asyncio.to_thread(endpoint_for, settings)
    async with endpoint.http:
        return await _greet(endpoint)


async def _greet(endpoint: Endpoint) -> str | None:
    try:
        async with asyncio.timeout(_KEY_SECONDS):
            greeting = ModelRequest([UserPromptPart("This is a connection test. Say OK.")])
            await ModelClient(endpoint, [], None).request([greeting])
    except KeyRefused as refusal:
        raise ToolError(Code.INVALID_ARGUMENT, refusal.cause, "Nothing was saved.") from None
    except Ended as ended:
        return ended.summary
    except TimeoutError:
        return f"The model did not answer in {_KEY_SECONDS} s."
    return None
