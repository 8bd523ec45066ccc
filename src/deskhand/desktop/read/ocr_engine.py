"""A program that takes a PNG on standard input, and gives its text as JSON on standard output.

A process for each picture, because recognition takes seconds and hundreds of megabytes. Arguments
are the rectangles to paint over first, as x,y,width,height.
"""

import io
import itertools
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy
from PIL import Image

from deskhand.tree.geometry import Rect

# In widths of the line's letters. Spaces measured 0.6 to 1.1, or up to 1.6 in a font of fixed
# width, and the gaps in menu bars 1.8 or more.
_WIDEST_SPACE = 1.35
_WIDEST_FIXED_SPACE = 1.75
_FIXED_WIDTH_SLACK = 0.7
_CONTRAST = 40


def recognise(picture: Image.Image) -> Iterator[tuple[str, Rect]]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read as ONNX Runtime loads.
    import rapidocr
    from rapidocr.utils.output import RapidOCROutput

    models = Path(rapidocr.__file__).with_name("models")
    engine = rapidocr.RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,
            "Global.text_score": 0.7,
            # Given no path, it downloads a model that it misses.
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Det.limit_side_len": 320,
            "Rec.rec_batch_num": 1,
        }
    )
    found = engine(picture, return_word_box=True)
    if isinstance(found, RapidOCROutput) and found.txts:
        lines: Any = found.word_results
        for text, words in zip(found.txts, lines, strict=True):
            yield from labels(text, [(word, _around(box)) for word, _, box in words], picture)


def labels(
    line: str, words: list[tuple[str, Rect]], picture: Image.Image
) -> Iterator[tuple[str, Rect]]:
    """Buttons and menus side by side come as one line, and each needs a point of its own."""
    inked = _as_inked(words, picture)
    letter = sum(box.width for box in inked) / sum(len(word) for word, _ in words)
    is_fixed = all(
        abs(box.width - len(word) * letter) < _FIXED_WIDTH_SLACK * letter
        for (word, _), box in zip(words, inked, strict=True)
    )
    widest_space = letter * (_WIDEST_FIXED_SPACE if is_fixed else _WIDEST_SPACE)
    start = end = 0
    first = inked[0]
    for (word, _), box, following in zip(words, inked, [*inked[1:], None], strict=True):
        end = line.find(word, end) + len(word)
        if not following or following.x - box.right > widest_space:
            yield line[start:end].strip(), first._replace(width=box.right - first.x)
            start, first = end, following or box


def _as_inked(words: list[tuple[str, Rect]], picture: Image.Image) -> list[Rect]:
    """The engine's boxes are too rough to tell a space from the gap between two menus."""
    boxes = [box for _, box in words]
    top, bottom = min(box.y for box in boxes), max(box.bottom for box in boxes)
    strip = numpy.asarray(picture.crop((0, top, picture.width, bottom)).convert("L"), dtype=int)
    share = (abs(numpy.diff(strip, axis=1)) > _CONTRAST).mean(axis=0)
    # An edge that runs through the whole line is a border.
    edges = (numpy.flatnonzero((share > 0) & (share < 1)) + 1).tolist()
    inside = [x for x in edges if boxes[0].x <= x <= boxes[-1].right] or [boxes[0].x]
    ends = [inside[0]]
    for one, other in itertools.pairwise(boxes):
        between = [x for x in edges if one.centre.x <= x <= other.centre.x]
        gaps = itertools.pairwise([one.centre.x, *between, other.centre.x])
        widest = max(gaps, key=lambda gap: gap[1] - gap[0])
        # Over a photograph there are edges everywhere.
        is_far = other.x - one.right > max(one.height, widest[1] - widest[0])
        ends += (one.right, other.x) if is_far else widest
    ends.append(inside[-1])
    spans = zip(boxes, ends[::2], ends[1::2], strict=True)
    return [box._replace(x=left, width=max(right - left, 1)) for box, left, right in spans]


def _around(corners: list[list[float]]) -> Rect:
    xs, ys = ([int(corner[axis]) for corner in corners] for axis in (0, 1))
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def main() -> None:
    picture = Image.open(io.BytesIO(sys.stdin.buffer.read()))
    for argument in sys.argv[1:]:
        hidden = Rect(*map(int, argument.split(",")))
        picture.paste("gray", (hidden.x, hidden.y, hidden.right, hidden.bottom))
    json.dump(list(recognise(picture)), sys.stdout)


if __name__ == "__main__":
    main()
