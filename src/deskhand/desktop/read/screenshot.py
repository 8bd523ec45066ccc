"""A window's screenshot for the model, and painting over the passwords in a picture."""

import asyncio
import io
from collections.abc import Awaitable
from dataclasses import replace
from math import ceil, prod

from deskhand.backend.types import Picture, ReadScope, Window
from deskhand.desktop.context import Context
from deskhand.desktop.policy.masking import MASK
from deskhand.desktop.read.look import binding_in, look, look_into
from deskhand.desktop.read.tables import id_for
from deskhand.desktop.response import Part, Response, Screenshot, Unfinished
from deskhand.desktop.sheets import block_named, cell_in_view
from deskhand.desktop.target import modal_dialog, target
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.geometry import Rect
from deskhand.tree.node import Node

# A private desktop's screen, whose pixels programs count on. Current models take it as it is.
_UNSCALED = (1440, 900)
# The most that every Claude model takes as it is, in squares of pixels.
_LONGEST_SIDE, _PATCH_SIDE, _MOST_PATCHES = 1568, 28, 1568


async def screenshot(context: Context, window_id: str | None, element_id: str | None) -> Response:
    asked_for = target(context, window_id, element_id)
    window = (None if element_id else modal_dialog(context, asked_for)) or asked_for
    box = await _box_of(context, window, element_id) if element_id else None
    parts = await _pictured(context, window, box)
    context.track(window)
    if window is not asked_for:
        parts.append(holding(asked_for))
    return Response(parts, f"Took a screenshot of {brief(window.title)}")


async def with_screenshot(context: Context, call: Awaitable[Response]) -> Response:
    """Adds the window in which the call ends. Its result stands, whatever goes wrong with that."""

    async def picture() -> list[Part]:
        try:
            with context.apps.failures_explained():
                window = target(context, None)
                return await _pictured(context, modal_dialog(context, window) or window, None)
        except ToolError as error:
            return [f"No screenshot: {error.cause}"]

    try:
        response = await call
    except Unfinished as error:
        if error.code is not Code.NOT_RESPONDING:
            error.parts = [*error.parts, *await picture()]
        raise
    return replace(response, parts=[*response.parts, *await picture()])


async def _pictured(context: Context, window: Window, box: Rect | None) -> list[Part]:
    """`box` is a part of the window, in its own pixels."""
    if window.pid in context.desktop.passwords.pids_with_secrets:
        whole = await _without_passwords(context, window)
    else:
        whole = await capture(context, window)
    everything, scales = Rect(0, 0, whole.width, whole.height), context.conversation.scales
    if not box:
        picture = await asyncio.to_thread(_fitted, whole, everything)
        scales[window.number] = picture.width / whole.width
        return [Screenshot(window, picture)]
    if not (box := box.overlap(everything)):
        raise _out_of_view()
    picture, scale = await asyncio.to_thread(_fitted, whole, box), scales.get(window.number, 1)
    left, top, right, bottom = (round(e * scale) for e in (box.x, box.y, box.right, box.bottom))
    where = f"For perform, this part goes from x={left} y={top} to x={right} y={bottom}."
    return [Screenshot(window, picture), where]


def fitting_size(width: int, height: int) -> tuple[int, int]:
    """A provider would scale anything larger unasked, and the model's x and y would miss."""
    if width <= _UNSCALED[0] and height <= _UNSCALED[1]:
        return width, height
    longest = max(width, height)
    sizes = (
        (max(round(width * side / longest), 1), max(round(height * side / longest), 1))
        for side in range(min(longest, _LONGEST_SIDE), 0, -1)
    )
    return next(s for s in sizes if prod(ceil(n / _PATCH_SIDE) for n in s) <= _MOST_PATCHES)


def _fitted(whole: Picture, box: Rect) -> Picture:
    size = fitting_size(box.width, box.height)
    if size == (whole.width, whole.height):
        return whole
    from PIL import Image

    part = Image.open(io.BytesIO(whole.png)).crop((box.x, box.y, box.right, box.bottom))
    part.resize(size, Image.Resampling.LANCZOS).save(png := io.BytesIO(), "PNG")
    return Picture(png.getvalue(), *size)


async def _box_of(context: Context, window: Window, element_id: str) -> Rect:
    snapshot = await look(context, window)
    element_id = await id_for(context, snapshot, element_id)
    if block := block_named(context, snapshot, element_id):
        last = block._replace(rows=block.rows[-1:], columns=block.columns[-1:])
        corners = [await cell_in_view(snapshot, each) for each in (block, last)]
    elif node := snapshot.with_id(element_id):
        # A row's own place may be that of one of its cells.
        corners = [*node.walk()] if node.role == "row" else [node]
        corners = [each for each in corners if each and each.bounds]
    else:
        await look_into(context, snapshot, binding_in(context, window, element_id), ReadScope.VIEW)
        raise _out_of_view()
    boxes = [each.bounds for each in corners if each and each.bounds]
    if not boxes or len(boxes) < len(corners):
        raise _out_of_view()
    left, top = min(each.x for each in boxes), min(each.y for each in boxes)
    width, height = max(e.right for e in boxes) - left, max(e.bottom for e in boxes) - top
    origin = snapshot.window.bounds
    return Rect(left - origin.x, top - origin.y, width, height)


def _out_of_view() -> ToolError:
    return ToolError(
        Code.CAPTURE_FAILED,
        "That element is out of view, or its app does not say where it is.",
        "Hover over it, which brings it into view, or leave out elementID.",
    )


async def _without_passwords(context: Context, window: Window) -> Picture:
    # No other call may reveal or scroll between the picture and the looks around it.
    await context.apps.check_responding(window)
    async with context.desktop.input_lock:
        before = await look(context, window)
        picture = await capture(context, window)
        after = await look(context, window)
    return await masked(picture, window, [before.root, after.root])


async def masked(picture: Picture, window: Window, roots: list[Node]) -> Picture:
    showing = (node for each in roots for node in each.walk() if _shows_one(node))
    boxes = {box.moved(-window.bounds.x, -window.bounds.y) for n in showing if (box := _box(n))}
    if not boxes:
        return picture
    png = await asyncio.to_thread(_painted_over, picture.png, boxes)
    return Picture(png, picture.width, picture.height)


def _shows_one(node: Node) -> bool:
    if node.role in ("window", "document"):
        return False  # Their names are titles, which they do not draw.
    texts = node.name, node.value or "", *(node.cells or {}).values()
    return "revealed" in node.states or any(MASK in text for text in texts)


def _box(node: Node) -> Rect | None:
    """A run of text may have no place of its own."""
    return next((each.bounds for each in (node, *node.ancestors()) if each.bounds), None)


def _painted_over(png: bytes, boxes: set[Rect]) -> bytes:
    from PIL import Image

    image, painted = Image.open(io.BytesIO(png)).convert("RGB"), io.BytesIO()
    for box in boxes:
        image.paste("gray", (box.x, box.y, box.right, box.bottom))
    image.save(painted, "PNG")
    return painted.getvalue()


async def capture(context: Context, window: Window) -> Picture:
    if window.minimised or window.elsewhere:
        state = "minimised" if window.minimised else "on another workspace"
        raise ToolError(
            Code.CAPTURE_FAILED,
            f"Window {window.stable_id} is {state}, so it has no pixels.",
            "Use read_screen_ax.",
        )
    # A frozen app's pixels are old ones.
    await context.apps.check_responding(window)
    return await context.guard.capture(window)


def holding(held: Window) -> str:
    return f"This dialog holds window {held.stable_id} until it is answered."
