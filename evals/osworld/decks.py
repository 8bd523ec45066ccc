"""Makes PowerPoint files, and reads their facts."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Cm, Pt

from evals.osworld.judging import Facts, about

_TITLE_AND_CONTENT, _TITLE_ONLY = 1, 5
_INK = "333F50"


def deck(slides: Sequence[Sequence[str]]) -> Any:
    """Each slide is its title and then its content, if it has any. It is 25.4 by 19.05 cm."""
    made = Presentation()
    for title, *content in slides:
        layout = made.slide_layouts[_TITLE_AND_CONTENT if content else _TITLE_ONLY]
        slide = made.slides.add_slide(layout)
        _write(slide.shapes.title, [title], 36)
        if content:
            _write(slide.placeholders[1], content, 24)
    return made


def add_box(slide: Any, text: str, top: float) -> Any:
    box = slide.shapes.add_textbox(Cm(2), Cm(top), Cm(20), Cm(2.5))
    box.text_frame.word_wrap = True
    _write(box, [text], 24)
    return box


def _write(shape: Any, lines: Sequence[str], size: int) -> None:
    """Nothing is inherited, since LibreOffice spells out what is when it saves."""
    shape.text_frame.text = "\n".join(lines)
    shape.text_frame.auto_size = MSO_AUTO_SIZE.NONE
    align(shape, "LEFT")
    style(shape, size=size, colour=_INK)


def align(shape: Any, side: str) -> None:
    for paragraph in shape.text_frame.paragraphs:
        paragraph.alignment = getattr(PP_ALIGN, side)


def style(shape: Any, size: int = 0, colour: str = "") -> None:
    for run in _runs(shape):
        if size:
            run.font.size = Pt(size)
        if colour:
            run.font.color.rgb = _rgb(colour)


def paint(slide: Any, colour: str) -> None:
    slide.background.fill.solid()
    slide.background.fill.fore_color.rgb = _rgb(colour)


def _rgb(colour: str) -> Any:
    return RGBColor.from_string(colour)  # type: ignore[no-untyped-call]


def opened(content: bytes) -> Any:
    return Presentation(io.BytesIO(content))


def facts(content: bytes) -> Facts:
    read = opened(content)
    found: Facts = {"slides": len(read.slides), "upright": read.slide_height > read.slide_width}
    for number, slide in enumerate(read.slides, 1):
        effects = slide.element.xpath(".//p:transition/*")
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        found[f"slide {number} background"] = _background(slide)
        found[f"slide {number} transition"] = {each.tag.partition("}")[2] for each in effects}
        found[f"slide {number} notes"] = notes.text.strip() if notes else ""
        for index, shape in enumerate(slide.shapes, 1):
            for key, value in _shape_facts(shape):
                found[f"slide {number} shape {index} {key}"] = value
    return found


def _shape_facts(shape: Any) -> Iterator[tuple[str, object]]:
    for side in ("left", "top", *(() if shape.has_text_frame else ("width", "height"))):
        yield side, about(getattr(shape, side) / Cm(1), 0.1)
    if shape.has_text_frame:
        paragraphs = [each for each in shape.text_frame.paragraphs if each.text.strip()]
        fonts = [run.font for run in _runs(shape)]
        yield "text", [each.text.strip() for each in paragraphs]
        yield "alignment", {(each.alignment or PP_ALIGN.LEFT).name for each in paragraphs}
        yield "size", {font.size and font.size.pt for font in fonts}
        yield "colour", {str(getattr(font.color, "rgb", None)) for font in fonts}
        yield "emphasis", {(bool(f.bold), bool(f.italic), bool(f.underline)) for f in fonts}


def _runs(shape: Any) -> list[Any]:
    return [run for each in shape.text_frame.paragraphs for run in each.runs if run.text.strip()]


def _background(slide: Any) -> str:
    for page in (slide, slide.slide_layout, slide.slide_layout.slide_master):
        if colours := page.element.xpath("p:cSld/p:bg//a:srgbClr/@val"):
            return str(colours[0]).upper()
    return "FFFFFF"
