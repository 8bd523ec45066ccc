"""Whether a window looks different, beyond what the pointer and the focus do to any window."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from deskhand.tree.geometry import Rect

if TYPE_CHECKING:
    from PIL.Image import Image

_TINT = 48
"""The most, out of 255, by which themes shade what is under the pointer."""

_RING = 4
_THIN, _LONG = 3, 10
_RECOLOURED = 0.6


class Noise(NamedTuple):
    """Where on the screen pixels change without telling of an effect."""

    ignored: Sequence[Rect] = ()
    controls: Sequence[Rect] = ()
    """Each may get or lose a ring, or be recoloured as a whole."""


def differ(before: "Image", after: "Image", bounds: Rect, noise: Noise) -> bool:
    """For two RGB pictures of the window at `bounds`."""
    from PIL import ImageChops  # Only an action that leaves the tree alone pays for this import.

    def box(rect: Rect, margin: int) -> tuple[int, int, int, int]:
        rect = rect.moved(-bounds.x, -bounds.y)
        return rect.x - margin, rect.y - margin, rect.right + margin, rect.bottom + margin

    strong = [0] * (_TINT + 1) + [255] * (255 - _TINT)
    changed = ImageChops.difference(before, after).point(strong * 3).convert("L")
    if not changed.getbbox():
        return False
    left = changed.copy()
    for rect in filter(None, (each.overlap(bounds) for each in noise.controls)):
        inside = box(rect, -min(_RING, rect.width // 6, rect.height // 6))
        face = left.crop(inside)
        left.paste(0, box(rect, _RING))
        if 1 - changed.crop(inside).histogram()[0] / (face.width * face.height) < _RECOLOURED:
            left.paste(face, inside)
    for rect in noise.ignored:
        left.paste(0, box(rect, _RING))
    breadth, length = sorted(map(sum, left.getprojection()))
    is_line = breadth <= _THIN and length >= _LONG  # A caret, an underline or a scroll bar.
    return bool(length) and not is_line
