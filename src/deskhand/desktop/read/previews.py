"""Pictures of a window for the people who watch: live previews, and those kept with steps."""

import asyncio
import base64
import io
from contextlib import suppress

from deskhand.backend.types import NoTree, ReadScope, Window
from deskhand.desktop.context import Context
from deskhand.desktop.read.screenshot import masked
from deskhand.desktop.target import modal_dialog
from deskhand.errors import ToolError
from deskhand.ipc.results import StepPicture
from deskhand.reply import Preview
from deskhand.tree.naming import name_nodes
from deskhand.tree.node import Node

_LARGEST = (1440, 1000)
_LARGEST_KEPT = (960, 600)
_STEP_PICTURE_SECONDS = 3


async def preview_target(context: Context, since: str | None) -> Preview:
    return await _picture(context, _worked_on(context), since)


def _worked_on(context: Context) -> Window | None:
    """Never the frontmost window, which may be the person's own."""
    is_open = {window.stable_id: window for window in context.guard.windows()}
    tracked = (is_open.get(window.stable_id) for window in context.conversation.tracked)
    return next(filter(None, tracked), None)


async def step_picture(context: Context) -> StepPicture | None:
    """None if it could show a later step, or a password that cannot be painted over."""
    if not (window := _worked_on(context)):
        return None
    context.guard.check(window)
    window, desktop = modal_dialog(context, window) or window, context.desktop
    inputs = desktop.owners.inputs[window.number]
    _, seen = context.conversation.seen.get(window.number, ("", []))
    is_revealed = any("revealed" in line.node.states for line in seen)
    is_wary = is_revealed or desktop.passwords.may_show_in(window)

    async def read() -> list[Node]:
        # Not a look, which would change the conversation's IDs.
        if root := await (await context.guard.tree(window)).read(ReadScope.VIEW):
            name_nodes(root)
            return [root]
        raise NoTree

    try:
        async with asyncio.timeout(_STEP_PICTURE_SECONDS), desktop.input_lock:
            if desktop.owners.inputs[window.number] != inputs:
                return None
            roots = await read() if is_wary else []
            picture = await context.guard.capture(window)
            roots += await read() if is_wary else []
    except (NoTree, TimeoutError):
        return None
    png = (await masked(picture, window, roots)).png
    image = await asyncio.to_thread(_as_jpeg, png, _LARGEST_KEPT, 65)
    return StepPicture(image, window.title or window.app.name)


async def preview_browser(context: Context, since: str | None) -> Preview:
    browsers = (w for w in context.guard.windows() if w.app.is_agents_browser and not w.dialog)
    return await _picture(context, next(browsers, None), since)


async def _picture(context: Context, window: Window | None, since: str | None) -> Preview:
    if not window:
        return Preview("none")
    apps = context.apps
    try:
        with apps.failures_explained():
            context.guard.check(window)
            window = modal_dialog(context, window) or window
            version = f"{window.number}-{apps.activity(window)}-{apps.fingerprint(window)}"
            if version == since:
                return Preview("same")
            address = await _address(context, window) if window.app.is_agents_browser else None
            picture = await context.guard.capture(window)
    except ToolError as error:
        return Preview("none", reason=error.message)
    image = await asyncio.to_thread(_as_jpeg, picture.png)
    return Preview("new", None, version, image, window.app.name, window.title, address or None)


async def _address(context: Context, window: Window) -> str | None:
    with suppress(NoTree):
        tree = await context.guard.tree(window)
        root = await tree.read(ReadScope.VIEW)
        return await tree.page_address(root) if root else None
    return None


def _as_jpeg(png: bytes, largest: tuple[int, int] = _LARGEST, quality: int = 80) -> str:
    from PIL import Image

    image, jpeg = Image.open(io.BytesIO(png)), io.BytesIO()
    image.thumbnail(largest)
    image.save(jpeg, "JPEG", quality=quality)
    return base64.b64encode(jpeg.getvalue()).decode()
