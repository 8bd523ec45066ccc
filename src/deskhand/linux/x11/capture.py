"""A window's own pixels, through the Composite extension."""

import struct
import zlib
from typing import Any

import xcffib.composite
from xcffib import xproto

from deskhand.linux.x11.display import Display
from deskhand.linux.x11.windows import bounds_of, top_level
from deskhand.tree.geometry import Rect

Layer = tuple[Rect, int, bytes]
"""Where some pixels lie on the screen, their depth, and the pixels."""


class _ImageReply:
    """xcffib's own makes a Python number of every byte."""

    def __init__(self, unpacker: Any) -> None:
        self.depth, words = unpacker.unpack("xB2xI24x")
        self.pixels = xcffib.ffi.buffer(unpacker.cdata, 32 + 4 * words)[32:]


def keep_all_pixels(display: Display) -> None:
    """From now on each window draws into a buffer of its own, covered or not."""
    display.composite.QueryVersion(0, 4).reply()
    automatic = xcffib.composite.Redirect.Automatic
    display.composite.RedirectSubwindowsChecked(display.root, automatic).check()


def let_draw(display: Display, window: int) -> bool:
    """GTK draws only once its last frame was shown, which Mutter puts off while it is covered.

    False for an app that does not wait so.
    """
    if waits := len(display.numbers(window, "_NET_WM_SYNC_REQUEST_COUNTER")) > 1:
        display.send_message(window, window, "_NET_WM_FRAME_DRAWN")
    return waits


def keep_pixels(display: Display, frame: int, keep: bool) -> None:
    """For one window. Its app then also takes itself for uncovered, and goes on updating."""
    display.composite.QueryVersion(0, 4).reply()
    change = (
        display.composite.RedirectWindowChecked
        if keep
        else display.composite.UnredirectWindowChecked
    )
    change(frame, xcffib.composite.Redirect.Automatic).check()


def grab(display: Display, window: int) -> Layer:
    frame = top_level(display, window)
    border = display.core.GetGeometry(frame).reply().border_width
    outer, inner = bounds_of(display, frame), bounds_of(display, window)
    pixmap = display.connection.generate_id()
    display.composite.NameWindowPixmapChecked(frame, pixmap).check()
    try:
        cookie = display.core.GetImage(
            xproto.ImageFormat.ZPixmap,
            pixmap,
            inner.x - outer.x + border,
            inner.y - outer.y + border,
            inner.width,
            inner.height,
            0xFFFFFFFF,
        )
        cookie.reply_type = _ImageReply
        image = cookie.reply()
    finally:
        display.core.FreePixmapChecked(pixmap).check()
    return inner, image.depth, image.pixels


def grab_popup(display: Display, popup: int) -> Layer:
    """Nothing covers a popup, so a buffer made now starts with the right pixels."""
    keep_pixels(display, popup, True)
    try:
        return grab(display, popup)
    finally:
        keep_pixels(display, popup, False)


def checksum(layer: Layer) -> int:
    return zlib.crc32(layer[2])


def compose(window: Layer, popups: list[Layer]) -> tuple[bytes, int, int]:
    """A PNG and its size. It grows right and down for popups, so (0, 0) stays the window's."""
    from PIL import Image  # Only a screenshot pays for this import.

    origin = window[0]
    layers = [window, *popups]
    width = max(bounds.right for bounds, *_ in layers) - origin.x
    height = max(bounds.bottom for bounds, *_ in layers) - origin.y
    canvas = Image.new("RGB", (width, height), "gray")
    for layer in layers:
        bounds, depth, pixels = layer
        size, corner = (bounds.width, bounds.height), (bounds.x - origin.x, bounds.y - origin.y)
        if depth == 32 and layer is not window:
            image = Image.frombytes("RGBA", size, pixels, "raw", "BGRa")
            canvas.paste(image, corner, image)
        else:
            canvas.paste(Image.frombytes("RGB", size, pixels, "raw", "BGRX"), corner)
    return _png(canvas.tobytes("raw", "RGB", 3 * width + 1), width, height), width, height


def _png(rows: bytes, width: int, height: int) -> bytes:
    """Pillow always tries filters on each row, which takes twice as long and gains screens nothing.

    Each row ends in a spare zero, which here becomes the next one's "no filter".
    """
    header = b"IHDR" + struct.pack(">IIBB3x", width, height, 8, 2)
    chunks = header, b"IDAT" + zlib.compress(b"\0" + rows[:-1], 1), b"IEND"
    framed = ((len(each) - 4).to_bytes(4) + each + zlib.crc32(each).to_bytes(4) for each in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
