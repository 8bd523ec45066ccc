"""Pictures for the people who watch, and the clipboard of the one in control."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from deskhand.backend.protocols import Hands
from deskhand.daemon.handlers.table import Incoming, handler
from deskhand.desktop.read import previews
from deskhand.errors import Code, ToolError
from deskhand.ipc import messages, results
from deskhand.reply import Preview


@handler
async def _take_step_picture(
    request: Incoming, message: results.TakeStepPicture
) -> results.StepPicture | None:
    async with request.context.desktop.takeover.giving_way():
        return await previews.step_picture(request.context)


@handler
async def _take_preview(request: Incoming, message: messages.TakePreview) -> Preview:
    take = previews.preview_browser if message.of == "browser" else previews.preview_target
    async with request.context.desktop.takeover.giving_way():
        return await take(request.context, message.since)


@asynccontextmanager
async def _persons_hands(request: Incoming) -> AsyncIterator[Hands]:
    backend, desktop = request.services.backend, request.context.desktop
    if not (window := next((each for each in backend.windows() if each.active), None)):
        raise ToolError(Code.NOT_DELIVERED, "No window has the keyboard.", "Click in one first.")
    async with desktop.takeover.in_control(), desktop.input_lock, backend.hands(window) as hands:
        yield hands


@handler
async def _paste(request: Incoming, message: messages.Paste) -> None:
    text = message.text.replace("\r\n", "\n")
    async with _persons_hands(request) as hands:
        if message.as_keys:
            await hands.type(text)
        elif not await hands.paste(text):
            raise ToolError(
                Code.NOT_DELIVERED,
                "The app did not take the paste.",
                "Click where the text goes, or have it typed with Ctrl+Shift+V.",
            )


@handler
async def _copy(request: Incoming, message: messages.CopySelection) -> messages.CopiedText:
    async with _persons_hands(request) as hands:
        return messages.CopiedText(await hands.copy())
