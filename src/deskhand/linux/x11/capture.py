"""A window's own pixels, through the Composite extension."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import xcffib.composite
from xcffib import xproto

from deskhand.backend import looks
from deskhand.backend.looks import Noise
from deskhand.linux.x11.display import Display
from deskhand.linux.x11.windows import bounds_of, top_level
from deskhand.tree.geometry import Point, Rect

if TYPE_CHECKING:
    from PIL.Image import Image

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
    with _buffer(display, window) as (pixmap, corner, bounds):
        return _fetch(display, pixmap, corner, bounds)


@contextmanager
def _buffer(display: Display, window: int) -> Iterator[tuple[int, Point, Rect]]:
    """Its frame's pixmap, where the window begins in that, and where it lies on the screen."""
    frame = top_level(display, window)
    border = display.core.GetGeometry(frame).reply().border_width
    outer, inner = bounds_of(display, frame), bounds_of(display, window)
    pixmap = display.connection.generate_id()
    display.composite.NameWindowPixmapChecked(frame, pixmap).check()
    try:
        yield pixmap, Point(inner.x - outer.x + border, inner.y - outer.y + border), inner
    finally:
        display.core.FreePixmapChecked(pixmap).check()


def _fetch(display: Display, pixmap: int, corner: Point, bounds: Rect) -> Layer:
    cookie = display.core.GetImage(
        xproto.ImageFormat.ZPixmap, pixmap, *corner, bounds.width, bounds.height, 0xFFFFFFFF
    )
    cookie.reply_type = _ImageReply
    image = cookie.reply()
    return bounds, image.depth, image.pixels


class KeptPixels:
    """Copies that stay in the X server, since most are never looked at."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._copies: dict[int, tuple[int, Rect]] = {}

    def keep(self, window: int) -> None:
        display, core = self._display, self._display.core
        others = set(display.numbers(display.root, "_NET_CLIENT_LIST")) - {window}
        for number in self._copies.keys() - others:
            core.FreePixmapChecked(self._copies.pop(number)[0]).check()
        with _buffer(display, window) as (source, corner, bounds):
            copy, context = (display.connection.generate_id() for _ in range(2))
            size = bounds.width, bounds.height
            depth = core.GetGeometry(source).reply().depth
            core.CreatePixmapChecked(depth, copy, source, *size).check()
            self._copies[window] = copy, bounds
            core.CreateGC(context, copy, xproto.GC.GraphicsExposures, [0])
            core.CopyArea(source, copy, context, *corner, 0, 0, *size)
            core.FreeGC(context)

    def fetch(self, window: int) -> Layer | None:
        if window not in self._copies:
            return None
        copy, bounds = self._copies[window]
        return _fetch(self._display, copy, Point(0, 0), bounds)


def differ(before: Layer, after: Layer, noise: Noise) -> bool:
    if before[0][2:] != after[0][2:]:
        return True
    return before[2] != after[2] and looks.differ(_image(before), _image(after), after[0], noise)


def _image(layer: Layer) -> "Image":
    from PIL import Image

    return Image.frombytes("RGB", (layer[0].width, layer[0].height), layer[2], "raw", "BGRX")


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
            canvas.paste(_image(layer), corner)
    return _png(canvas.tobytes("raw", "RGB", 3 * width + 1), width, height), width, height


def _png(rows: bytes, width: int, height: int) -> bytes:
    """Pillow always tries filters on each row, which takes twice as long and gains screens nothing.

    Each row ends in a spare zero, which here becomes the next one's "no filter".
    """
    header = b"IHDR" + struct.pack(">IIBB3x", width, height, 8, 2)
    chunks = header, b"IDAT" + zlib.compress(b"\0" + rows[:-1], 1), b"IEND"
    framed = ((len(each) - 4).to_bytes(4) + each + zlib.crc32(each).to_bytes(4) for each in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
