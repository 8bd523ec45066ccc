"""Pictures for the people who watch. Taking one changes nothing that a conversation remembers."""

import asyncio
import base64
import io
from contextlib import suppress

from deskhand.backend.protocols import NoTree, Scope, Window
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.policy import blocklist
from deskhand.desktop.windows import target
from deskhand.errors import ToolError
from deskhand.ipc.protocol import Frame

_LARGEST = (1440, 1000)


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
            window = target.modal_dialog(conversation, window) or window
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
        root = await elements.read(Scope.VIEW)
        blocklist.check_pages(window, root)
        return await elements.page_address(root) if root else None
    return None


def _as_jpeg(png: bytes) -> str:
    from PIL import Image

    image, jpeg = Image.open(io.BytesIO(png)), io.BytesIO()
    image.thumbnail(_LARGEST)
    image.save(jpeg, "JPEG", quality=80)
    return base64.b64encode(jpeg.getvalue()).decode()
