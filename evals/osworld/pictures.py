"""Makes pictures, and writes and reads the layers of GIMP's XCF files."""

import io
import struct
from collections.abc import Mapping, Sequence

from PIL import Image, ImageChops, ImageDraw, ImageStat

from evals.osworld.judging import Facts, about, require

_TILE = 64
_RGBA = 1


def landscape(width: int = 640, height: int = 480) -> Image.Image:
    """Dull, with many colours, and unlike itself when flipped."""
    ramp = Image.linear_gradient("L").point(lambda value: 90 + value // 3)
    picture = Image.merge("RGB", (ramp, ramp.rotate(90), ramp.rotate(180))).resize((640, 480))
    draw = ImageDraw.Draw(picture)
    draw.ellipse((60, 50, 180, 170), (190, 180, 110))
    draw.polygon([(250, 480), (470, 170), (640, 480)], (70, 100, 80))
    return picture.resize((width, height))


def xcf(layers: Mapping[str, Image.Image]) -> bytes:
    """The top layer first. The last gives the size. Tiles are not compressed."""
    head = b"gimp xcf file\0" + _words(*[*layers.values()][-1].size, 0, 0, 0)
    start, body, pointers = len(head) + 4 * (len(layers) + 2), b"", []
    for name, picture in layers.items():
        pointers.append(start + len(body))
        width, height = picture.size
        tiles = [
            picture.crop((x, y, min(x + _TILE, width), min(y + _TILE, height))).convert("RGBA")
            for y in range(0, height, _TILE)
            for x in range(0, width, _TILE)
        ]
        body += _words(width, height, _RGBA, len(name) + 1) + name.encode() + b"\0" + _words(0, 0)
        body += _words(start + len(body) + 8, 0)
        body += _words(width, height, 4, start + len(body) + 20, 0) + _words(width, height)
        place = start + len(body) + 4 * (len(tiles) + 1)
        for tile in tiles:
            body += _words(place)
            place += 4 * tile.width * tile.height
        body += _words(0) + b"".join(tile.tobytes() for tile in tiles)
    return head + _words(*pointers, 0, 0) + body


def _words(*numbers: int) -> bytes:
    return struct.pack(f">{len(numbers)}I", *numbers)


def xcf_facts(content: bytes) -> Facts:
    """The sizes of the canvas and of each layer."""
    stream = io.BytesIO(content)
    tag = stream.read(14)[10:13]
    version = int(tag) if tag.isdigit() else 0

    def number(size: int = 4) -> int:
        return int.from_bytes(stream.read(size))

    found: Facts = {"canvas": (number(), number())}
    stream.read(8 if version >= 4 else 4)
    while number():  # The properties, up to one of type 0.
        stream.read(number())
    number()
    for pointer in list(iter(lambda: number(8 if version >= 11 else 4), 0)):
        stream.seek(pointer)
        width, height, _ = number(), number(), number()
        name = stream.read(number())[:-1].decode()
        found |= {f"{name}'s width": about(width, 1), f"{name}'s height": height}
    return found


def opened(content: bytes) -> Image.Image:
    return Image.open(io.BytesIO(content))


def require_alike(found: Image.Image, wanted: Image.Image, margin: float) -> None:
    """`margin` is the mean difference that is allowed, of 255."""
    require(found.size == wanted.size, f"The picture's size is {found.size}.")
    difference = ImageChops.difference(found.convert("RGB"), wanted.convert("RGB"))
    require(max(ImageStat.Stat(difference).mean) <= margin, "The picture is not the one wanted.")


def lettered(lines: Sequence[str]) -> Image.Image:
    picture = Image.new("RGB", (480, 360), "ivory")
    ImageDraw.Draw(picture).text((30, 30), "\n".join(lines), "black", font_size=28, spacing=14)
    return picture
