"""A sequence that begins by opening its app or file."""

from collections.abc import Awaitable, Callable

from deskhand.desktop.context import Context
from deskhand.desktop.response import Read, Response, Unfinished
from deskhand.desktop.steps.model import ToolStep
from deskhand.desktop.steps.sequence import perform
from deskhand.desktop.target import target
from deskhand.errors import Code, ToolError


async def open_and_perform(
    context: Context, opening: Callable[[Context], Awaitable[Response]], steps: list[ToolStep]
) -> Response:
    """The first read is sent only if a step fails, or if later replies will build on it."""
    conversation = context.conversation
    guided = set(conversation.guided)
    opened = await opening(context)
    window, unsent = target(context, None), conversation.guided - guided
    try:
        _, lines = conversation.seen[window.number]
        is_asking = window.dialog or any(line.node.role == "dialog" for line in lines)
        if is_asking and not steps[0].element:
            cause = "A dialog came up, which no target foresaw."
            raise ToolError(Code.NOT_DELIVERED, cause, "No step ran.")
        done = await perform(context, None, steps, numbered=True)
    except ToolError as error:
        later = error.parts if isinstance(error, Unfinished) else ()
        parts = [*opened.parts, *(["Changed since:", *later] if later else ())]
        cause = f"{opened.summary}. {error.cause}"
        raise Unfinished(error.code, cause, error.advice, parts) from None
    if window.app.is_agents_browser:
        return Response([*opened.parts, *done.parts], done.summary)
    for number in _windows_read(opened) - _windows_read(done):
        conversation.seen.pop(number, None)
        conversation.pages.pop(number, None)
    conversation.guided -= unsent
    heading = f"{opened.summary} in window {window.stable_id}."
    # What was said of a dialog is past.
    remarks = [each for each in opened.parts if isinstance(each, str) and not window.dialog]
    return Response([heading, *remarks, *done.parts], done.summary)


def _windows_read(response: Response) -> set[int]:
    return {part.window.number for part in response.parts if isinstance(part, Read)}
