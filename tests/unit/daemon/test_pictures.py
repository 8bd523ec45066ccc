"""Image files as people really have them, and as a model gets them."""

import base64
import io
import random

import pytest
from PIL import Image

from deskhand.daemon.workspace.pictures import picture_in
from deskhand.errors import ToolError


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def shown(content):
    picture = picture_in(io.BytesIO(content), "a.dat")
    return picture.description, Image.open(io.BytesIO(base64.b64decode(picture.image)))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"])
def test_each_format_keeps_its_colours(kind):
    words, image = shown(saved(Image.new("RGB", (30, 20), "red"), kind))
    assert (words, image.format) == ("A picture of 30x20 pixels.", "PNG")
    assert image.getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=3)


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "seen"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", (255, 255, 255)),
        ("I;16", 0x8000, "PNG", (128, 128, 128)),
        ("CMYK", (255, 0, 255, 0), "JPEG", (0, 255, 0)),
    ],
)
def test_other_modes_look_as_they_do_in_a_viewer(mode, colour, kind, seen):
    _, image = shown(saved(Image.new(mode, (8, 8), colour), kind))
    assert image.getpixel((4, 4)) == pytest.approx(seen, abs=3)


def test_a_phones_photograph_comes_upright_and_small():
    noise = Image.frombytes("RGB", (1700, 400), random.Random(1).randbytes(1700 * 400 * 3))
    exif = Image.Exif()
    exif[0x0112] = 6
    words, image = shown(saved(noise, "JPEG", exif=exif))
    assert words == "A picture of 400x1700 pixels, shown at 369x1568."
    assert (image.format, image.size, dict(image.getexif())) == ("JPEG", (369, 1568), {})


def test_an_animation_says_that_it_has_more():
    first, second = (Image.new("RGB", (8, 8), colour) for colour in ("red", "blue"))
    words, _ = shown(saved(first, "GIF", save_all=True, append_images=[second]))
    assert "only its first frame" in words


@pytest.mark.parametrize("text", [b"", b"BMW,320i,2019\n" * 20, b"GIF89a is a format.\n" * 9])
def test_a_text_is_no_picture(text):
    assert picture_in(io.BytesIO(text), "a.png") is None


def test_a_cut_or_huge_one_is_refused(monkeypatch):
    whole = saved(Image.effect_noise((90, 90), 50), "PNG")
    with pytest.raises(ToolError, match="cannot be read: image file is truncated"):
        shown(whole[:2000])
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 8000)
    with pytest.raises(ToolError, match="too many pixels"):
        shown(whole)
