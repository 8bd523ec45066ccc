"""A picture of one window."""

from deskhand.backend.protocols import Picture, Window
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.windows.target import modal_dialog, target
from deskhand.errors import Code, ToolError
from deskhand.reply import Reply
from deskhand.text import brief, quote


async def screenshot(conversation: Conversation, window_id: str | None) -> Reply:
    asked_for = target(conversation, window_id)
    window = modal_dialog(conversation, asked_for) or asked_for
    picture = await capture(conversation, window)
    conversation.track(window)
    lines = [
        f"app: {quote(window.app.name)}",
        f"title: {quote(window.title)}",
        f"windowID: {window.stable_id}",
        f"dimensions: {picture.width}x{picture.height}",
    ]
    if window is not asked_for:
        lines.append(holding(asked_for))
    return Reply("\n".join(lines), picture.png, f"Took a screenshot of {brief(window.title)}")


async def capture(conversation: Conversation, window: Window) -> Picture:
    if window.minimised or window.elsewhere:
        state = "minimised" if window.minimised else "on another workspace"
        raise ToolError(
            Code.CAPTURE_FAILED,
            f"Window {window.stable_id} is {state}, so it has no pixels. Use read_screen_ax.",
        )
    # A frozen app's pixels are old ones.
    await conversation.backend.check_responding(window)
    return await conversation.backend.capture(window)


def holding(held: Window) -> str:
    return f"This dialog holds window {held.stable_id} until it is answered."
