"""A program that takes a PNG on standard input, and gives its text as JSON on standard output.

A process for each picture, because recognition takes seconds and hundreds of megabytes. Arguments
are the rectangles to paint over first, as x,y,width,height.
"""

import io
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image

from deskhand.tree.geometry import Rect

# In heights of the line. A space is about a third of that.
_GAP_BETWEEN_LABELS = 0.8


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
            yield from _labels(text, [(word, _around(corners)) for word, _, corners in words])


def _labels(line: str, words: list[tuple[str, Rect]]) -> Iterator[tuple[str, Rect]]:
    """Buttons and menus side by side come as one line, and each needs a point of its own."""
    start = end = 0
    first = words[0][1]
    for (word, box), following in zip(words, [*words[1:], None], strict=True):
        end = line.find(word, end) + len(word)
        if not following or following[1].x - box.right > _GAP_BETWEEN_LABELS * box.height:
            yield line[start:end].strip(), first._replace(width=box.right - first.x)
            start, first = end, following[1] if following else box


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
