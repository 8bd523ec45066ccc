"""One request to the model, with every tool that a task or a chat sends."""

import asyncio
import sys

from deskhand.agent.model.request import Offer
from deskhand.agent.model.trial import try_tools
from deskhand.agent.outcome import Ended
from deskhand.agent.task import prompt
from deskhand.backend.doctor import CheckFailed
from deskhand.config.settings import Settings
from deskhand.errors import ToolError
from deskhand.gateway.tools.toolset import chat_tools
from deskhand.tools.reads import SCREENSHOT


def tool_call(settings: Settings) -> str:
    if not settings.model:
        raise CheckFailed("A model server is named, but no model.", "Add --model NAME.")
    offers: list[Offer] = [
        *chat_tools(has_screen=True),
        *prompt.with_notes(prompt.task_tools(True)),
    ]
    tools = {tool.name: tool for tool in offers}
    if settings.text_only:
        del tools[SCREENSHOT.name]
    try:
        took_image, has_called = asyncio.run(try_tools(settings, tools.values(), _report))
    except (ToolError, Ended) as error:
        raise CheckFailed(error.cause, error.advice or "Correct what it names.") from None
    if not has_called:
        raise CheckFailed(
            f"{settings.model} answered, but did not call the tool that it was told to.",
            "Name a model that supports tool calls, and turn them on in its server.",
        )
    return f"{settings.model} {'took an image and ' if took_image else ''}called a tool"


async def _report(progress: str) -> None:
    print(progress, file=sys.stderr)
