"""A sequence that begins by opening its app or file."""

from collections.abc import Awaitable, Callable, Sequence

from deskhand.desktop.context import Context
from deskhand.desktop.response import AppGuidance, Part, Read, Response, Unfinished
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
        if _windows_read(later) and not window.app.is_agents_browser:
            # It may be outdated, and the steps stand in a window that is read in full.
            _forget(context, _windows_read(opened.parts) - _windows_read(later))
            parts = [*later, *(each for each in opened.parts if isinstance(each, AppGuidance))]
        cause = f"{opened.summary}. {error.cause}"
        raise Unfinished(error.code, cause, error.advice, parts) from None
    if window.app.is_agents_browser:
        return Response([*opened.parts, *done.parts], done.summary)
    _forget(context, _windows_read(opened.parts) - _windows_read(done.parts))
    conversation.guided -= unsent
    heading = f"{opened.summary} in window {window.stable_id}."
    # What was said of a dialog is past.
    remarks = [each for each in opened.parts if isinstance(each, str) and not window.dialog]
    return Response([heading, *remarks, *done.parts], done.summary)


def _forget(context: Context, windows: set[int]) -> None:
    """So that the next reply about them is a whole read."""
    for number in windows:
        context.conversation.seen.pop(number, None)
        context.conversation.pages.pop(number, None)


def _windows_read(parts: Sequence[Part]) -> set[int]:
    return {part.window.number for part in parts if isinstance(part, Read)}
