"""A read, with the text that only the window's pixels show."""

import asyncio
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec

from deskhand.desktop.context import Context
from deskhand.desktop.conversation import Listing
from deskhand.desktop.read import paging, read, screenshot
from deskhand.desktop.read.look import look
from deskhand.desktop.response import Part, PixelText, Response
from deskhand.desktop.snapshot import Snapshot
from deskhand.desktop.target import modal_dialog, not_found, target
from deskhand.errors import Code, ToolError, Unavailable
from deskhand.text import brief, fold, quote
from deskhand.tree.geometry import Rect
from deskhand.tree.node import PRESSABLE, Node

# A button's icon is read as a few characters.
_LONGEST_ICON = 3
_HEADINGS = 40
_LOOK_ALIKES = str.maketrans("i1o", "ll0")
_NAMED_BY_DESCRIPTION = ("window", "document", "canvas", "image")
_HOW_TO_INSTALL = (
    "Text in the pixels was not read: that needs Deskhand's ocr extra. The person can install it "
    "in Deskhand's folder, with `scripts/setup --ocr` or `pip install '.[ocr]'`. The container "
    "has none."
)


async def read_with_pixels(context: Context, window_id: str | None) -> Response:
    asked_for = target(context, window_id)
    window = modal_dialog(context, asked_for) or asked_for
    context.track(window)
    snapshot = await look(context, window)
    if not (find_spec("rapidocr") and find_spec("onnxruntime")):
        addition: Part = _HOW_TO_INSTALL
    else:
        try:
            snapshot, addition = await _recognised(context, snapshot)
        except ToolError as error:
            if error.code is not Code.CAPTURE_FAILED:
                raise
            addition = f"Text in the pixels was not read: {error.message}"
    parts = [*await read.present(context, snapshot), addition]
    if window is not asked_for:
        parts.append(screenshot.holding(asked_for))
    return Response(parts, f"Looked at {brief(window.title)}")


async def _recognised(context: Context, before: Snapshot) -> tuple[Snapshot, Part]:
    desktop = context.desktop
    await context.apps.check_responding(before.window)
    # No other call may type, scroll or reveal between the picture and the looks around it.
    async with desktop.input_lock:
        before = await _look_afresh(context, before)
        picture = await screenshot.capture(context, before.window)
        snapshot = await _look_afresh(context, before)
    hidden = {*_password_fields(before), *_password_fields(snapshot)}
    async with desktop.recognition_lock:
        found = await _recognise(picture.png, hidden)
    origin, scale = before.window.bounds, context.conversation.scales.get(before.window.number, 1)
    nodes = list(snapshot.root.walk())
    masker = desktop.passwords.in_window(snapshot.window)
    lines = [
        f"text {quote(masker.recognised(text))} "
        f"x={round(box.centre.x * scale)} y={round(box.centre.y * scale)}"
        for text, box in found
        if not is_told(text, box.moved(origin.x, origin.y), nodes)
    ]
    if not lines:
        return snapshot, "The pixels show no other text."
    shown, rest = await paging.page(context, Listing(snapshot.window, tuple(lines)))
    return snapshot, PixelText([*shown, *rest])


async def _look_afresh(context: Context, snapshot: Snapshot) -> Snapshot:
    if not (window := context.guard.window(snapshot.window.number)):
        raise not_found(snapshot.window.stable_id)
    return await look(context, window)


def _password_fields(snapshot: Snapshot) -> list[Rect]:
    origin = snapshot.window.bounds
    fields = (node.bounds for node in snapshot.root.walk() if node.role == "password")
    return [bounds.moved(-origin.x, -origin.y) for bounds in fields if bounds]


async def _recognise(png: bytes, hidden: set[Rect]) -> list[tuple[str, Rect]]:
    rectangles = (",".join(map(str, each)) for each in hidden)
    command = [sys.executable, "-P", "-m", "deskhand.desktop.read.ocr_engine", *rectangles]
    # Not asyncio's subprocess, which must be the one to reap its child.
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    try:
        output, _ = await asyncio.to_thread(process.communicate, png)
    finally:
        process.kill()
    if not output:
        raise Unavailable(
            "Text recognition failed, and the desktop's log says why.",
            "Use read_screen_ax.",
        )
    return [(text, Rect(*box)) for text, box in json.loads(output)]


def is_told(text: str, box: Rect, nodes: list[Node]) -> bool:
    """By place too: a drawn "OK" is not the OK button elsewhere in the window."""
    there = [node for node in nodes if node.bounds and node.bounds.overlap(box)]
    if len(text) <= _LONGEST_ICON and any(node.role in PRESSABLE and node.name for node in there):
        return True
    if any(node.role == "sheet" and _is_heading(text, box, node) for node in nodes):
        return True
    told = _letters(" ".join(part for node in there for part in _texts(node)))
    return all(_letters(word) in told for word in re.split(r"\s+|\.{2,}|…", text))


def _is_heading(text: str, box: Rect, sheet: Node) -> bool:
    """Column letters lie just above a sheet, and row numbers just to its left."""
    if not (view := sheet.bounds):
        return False
    x, y = box.centre
    if view.y - _HEADINGS <= y < view.y and view.x <= x < view.right:
        return all(word.isalpha() and len(word) <= _LONGEST_ICON for word in text.split())
    return view.x - _HEADINGS <= x < view.x and view.y <= y < view.bottom and text.isdigit()


def _letters(text: str) -> str:
    """Recognition loses spaces and signs, and mixes up what looks alike."""
    return "".join(filter(str.isalnum, fold(text))).translate(_LOOK_ALIKES).replace("rn", "m")


def _texts(node: Node) -> Iterator[str]:
    """With those of the parts that have no place of their own, such as a sheet's rows."""
    if node.role not in _NAMED_BY_DESCRIPTION:
        yield from (node.name, node.value or "", node.hint, *(node.cells or {}).values())
    if node.role != "window":
        for child in node.children:
            yield from () if child.bounds or "unopened" in child.states else _texts(child)
