import pytest
from PIL import Image, ImageDraw

from deskhand.backend.looks import Noise, differ
from deskhand.tree.geometry import Rect

WINDOW = Rect(100, 50, 300, 200)
NOISE = Noise(ignored=[Rect(300, 200, 60, 20)], controls=[Rect(120, 70, 30, 30)])
BUTTON = (20, 20, 49, 49)
GREY = (200, 200, 200)


def drawn(*shapes):
    image = Image.new("RGB", WINDOW[2:], GREY)
    for box, style in shapes:
        ImageDraw.Draw(image).rectangle(box, **style)
    return image


TINT = BUTTON, {"fill": (225, 225, 225)}
RING = BUTTON, {"outline": "blue", "width": 2}
MARK = (34, 32, 35, 35), {"fill": "black"}


@pytest.mark.parametrize(
    ("shapes", "counts"),
    [
        pytest.param([], False, id="nothing"),
        pytest.param([TINT, RING], False, id="hover and focus"),
        pytest.param([(BUTTON, {"fill": "blue"})], False, id="a page's hover colour"),
        pytest.param([((150, 20, 150, 36), {"fill": "black"})], False, id="a caret"),
        pytest.param([((205, 152, 240, 165), {"fill": "black"})], False, id="a clock"),
        pytest.param([MARK], True, id="a tiny mark on an icon"),
        pytest.param([TINT, RING, MARK], True, id="the same with hover and focus"),
        pytest.param([((90, 90, 130, 120), {"fill": (200, 200, 90)})], True, id="a shape"),
    ],
)
def test_only_more_than_hover_and_focus_counts(shapes, counts):
    assert differ(drawn(), drawn(*shapes), WINDOW, NOISE) is counts
