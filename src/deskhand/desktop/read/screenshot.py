"""Pictures of one window: a screenshot for the model, and previews for the people who watch."""

import asyncio
import base64
import io
from contextlib import suppress

from deskhand.backend.types import NoTree, Picture, ReadScope, Window
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.policy import blocklist
from deskhand.desktop.target import modal_dialog, target
from deskhand.errors import Code, ToolError
from deskhand.ipc.protocol import Frame
from deskhand.reply import Reply
from deskhand.text import brief, quote

_LARGEST = (1440, 1000)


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


async def of_target(conversation: Conversation, since: str | None) -> Frame:
    """Never the frontmost window, which may be the person's own."""
    is_open = {window.stable_id: window for window in conversation.windows()}
    tracked = (is_open.get(window.stable_id) for window in conversation.tracked)
    return await _picture(conversation, next(filter(None, tracked), None), since)


async def of_browser(conversation: Conversation, since: str | None) -> Frame:
    browsers = (w for w in conversation.windows() if w.app.is_agents_browser and not w.dialog)
    return await _picture(conversation, next(browsers, None), since)


async def _picture(conversation: Conversation, window: Window | None, since: str | None) -> Frame:
    if not window:
        return {"state": "none"}
    backend = conversation.backend
    try:
        with backend.failures_explained():
            blocklist.check_window(window, conversation.settings)
            window = modal_dialog(conversation, window) or window
            version = f"{window.number}-{backend.activity(window)}-{backend.fingerprint(window)}"
            if version == since:
                return {"state": "same"}
            address = await _address(conversation, window) if window.app.is_agents_browser else None
            picture = await backend.capture(window)
    except ToolError as error:
        return {"state": "none", "reason": error.message}
    return {
        "state": "new",
        "version": version,
        "image": await asyncio.to_thread(_as_jpeg, picture.png),
        "app": window.app.name,
        "title": window.title,
        **({"address": conversation.desktop.secrets.scrub(address)} if address else {}),
    }


async def _address(conversation: Conversation, window: Window) -> str | None:
    with suppress(NoTree):
        elements = await conversation.backend.elements(window)
        root = await elements.read(ReadScope.VIEW)
        blocklist.check_pages(window, root)
        return await elements.page_address(root) if root else None
    return None


def _as_jpeg(png: bytes) -> str:
    from PIL import Image

    image, jpeg = Image.open(io.BytesIO(png)), io.BytesIO()
    image.thumbnail(_LARGEST)
    image.save(jpeg, "JPEG", quality=80)
    return base64.b64encode(jpeg.getvalue()).decode()
