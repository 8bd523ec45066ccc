"""What a client can ask of a desktop."""

import asyncio
from collections.abc import Awaitable, Callable

from deskhand import wire
from deskhand.desktop import previews, targeting
from deskhand.desktop.conversation import Conversation
from deskhand.errors import Code, ToolError
from deskhand.settings import DESKTOP_VARIABLES, load_settings
from deskhand.tools import TOOLS
from deskhand.tree.text import brief
from deskhand.wire import Frame


async def call(conversation: Conversation, params: Frame) -> Frame:
    tool = TOOLS.get(params["tool"])
    if not tool:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"There is no tool {brief(params['tool'])}. The tools are {', '.join(TOOLS)}.",
        )
    arguments = tool.parse(params["arguments"])
    _apply_settings(conversation, params)
    conversation.allowed_apps = None if conversation.desktop.is_confined else params.get("allowed")
    try:
        async with asyncio.timeout(tool.deadline_seconds):
            return wire.reply_frame(await tool.run(conversation, arguments))
    except TimeoutError:
        raise ToolError(
            Code.NOT_RESPONDING,
            f"{tool.name} was stopped after {tool.deadline_seconds:g} s and may have run in part. "
            "Read the window to see how far it got.",
        ) from None


async def begin_task(conversation: Conversation, _: Frame) -> Frame:
    """Pins the window that calls with no target go to."""
    conversation.preview = targeting.frontmost(conversation.windows())
    conversation.guided.clear()  # Each task's model starts with an empty history.
    return {}


async def end_task(conversation: Conversation, _: Frame) -> Frame:
    conversation.preview = None
    return {}


async def redact(conversation: Conversation, params: Frame) -> Frame:
    secrets = conversation.desktop.secrets
    return {"texts": [secrets.scrub(text) for text in params["texts"]], "count": secrets.count}


async def picture(conversation: Conversation, params: Frame) -> Frame:
    _apply_settings(conversation, params)
    take = previews.of_browser if params["of"] == "browser" else previews.of_target
    return await take(conversation, params["since"])


def _apply_settings(conversation: Conversation, params: Frame) -> None:
    variables = {k: v for k, v in params["variables"].items() if k in DESKTOP_VARIABLES}
    conversation.settings = load_settings(variables)


METHODS: dict[str, Callable[[Conversation, Frame], Awaitable[Frame]]] = {
    method.__name__: method for method in (call, begin_task, end_task, redact, picture)
}
