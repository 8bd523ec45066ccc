"""An image file as a model takes it: upright, opaque and not too large.

Decoding can take any memory and time, so only the process of `glimpses.py` does it.
"""

import base64
import io
import warnings
from typing import BinaryIO

from PIL import Image, ImageOps, UnidentifiedImageError

from deskhand.errors import Code, ToolError
from deskhand.ipc.messages import FilePicture
from deskhand.text import brief

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_LARGEST = (1568, 1568)
# Past this it is a photograph, and providers limit an image's bytes.
_MOST_PNG_BYTES = 2**20


def picture_in(file: BinaryIO, path: str) -> FilePicture | None:
    """None if it is no image. Its content tells, and not its name."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > (Image.MAX_IMAGE_PIXELS or 0):
                raise Image.DecompressionBombError("it has too many pixels")
            has_more = getattr(image, "is_animated", False)
            ImageOps.exif_transpose(image, in_place=True)
    except UnidentifiedImageError:
        return None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        file.seek(0)
        if b"\0" not in file.read(1024):
            return None  # A text that begins as an image does, as with "BMW".
        raise ToolError(
            Code.INVALID_ARGUMENT, f"The picture {brief(path, 200)} cannot be read: {error}."
        ) from None
    shown = _opaque(image)
    shown.thumbnail(_LARGEST)
    facts = [f"A picture of {image.width}x{image.height} pixels"]
    facts += [f"shown at {shown.width}x{shown.height}"] * (shown.size != image.size)
    facts += ["only its first frame or page"] * has_more
    encoded = _encoded(shown, "PNG")
    if len(encoded) > _MOST_PNG_BYTES:
        encoded = _encoded(shown, "JPEG")
    return FilePicture(f"{', '.join(facts)}.", base64.b64encode(encoded).decode())


def _opaque(image: Image.Image) -> Image.Image:
    """On white, since a provider may put dark lines on black."""
    if image.mode.startswith("I;16"):  # Converting would clip it.
        image = image.convert("I").point(lambda level: level / 256)
    paper, layer = Image.new("RGB", image.size, "white"), image.convert("RGBA")
    paper.paste(layer, mask=layer)
    return paper


def _encoded(image: Image.Image, kind: str) -> bytes:
    image.save(encoded := io.BytesIO(), kind, quality=85)
    return encoded.getvalue()
