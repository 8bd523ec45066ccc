"""Makes Word files and PDFs, and reads a Word file's facts."""

import io
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from docx import Document
from docx.shared import Pt

from evals.osworld.judging import Facts


def document(paragraphs: Sequence[str]) -> Any:
    """A paragraph that starts with `# ` is a heading, and what is between stars is italic."""
    made = Document()
    normal = made.styles["Normal"]
    normal.font.name, normal.font.size = "Liberation Serif", Pt(12)
    normal.paragraph_format.line_spacing = 1.0
    for text in paragraphs:
        paragraph = made.add_paragraph(style="Heading 1" if text.startswith("# ") else None)
        for index, part in enumerate(text.removeprefix("# ").split("*")):
            paragraph.add_run(part).italic = bool(index % 2) or None
    return made


def opened(content: bytes) -> Any:
    return Document(io.BytesIO(content))


def lines(content: bytes) -> Facts:
    """Only the words, for a goal that leaves their look open."""
    texts = filter(None, (each.text.strip() for each in opened(content).paragraphs))
    return {f"line {number}": text for number, text in enumerate(texts, 1)}


def facts(content: bytes) -> Facts:
    found: Facts = {}
    for number, paragraph in enumerate(opened(content).paragraphs, 1):
        layouts = [each.paragraph_format for each in (paragraph, *_styles(paragraph.style))]
        letters = [(c, _look(run, paragraph)) for run in paragraph.runs for c in run.text]
        stretches = groupby((each for each in letters if each[0].strip()), lambda each: each[1])
        found[f"paragraph {number} text"] = paragraph.text.rstrip()
        found[f"paragraph {number} is a heading"] = paragraph.style.name.startswith("Heading")
        found[f"paragraph {number} spacing"] = _first(layouts, "line_spacing")
        found[f"paragraph {number} alignment"] = int(_first(layouts, "alignment") or 0)
        found[f"paragraph {number} look"] = [
            ("".join(letter for letter, _ in stretch), look) for look, stretch in stretches
        ]
    return found


def _look(run: Any, paragraph: Any) -> tuple[object, ...]:
    fonts = [each.font for each in (run, *_styles(run.style), *_styles(paragraph.style))]
    marks = ("bold", "italic", "underline", "subscript", "superscript")
    return (_first(fonts, "size").pt, *(mark for mark in marks if _first(fonts, mark)))


def _styles(style: Any) -> list[Any]:
    return [] if style is None else [style, *_styles(style.base_style)]


def _first(holders: Sequence[Any], name: str) -> Any:
    return next((v for each in holders if (v := getattr(each, name)) is not None), None)


def pdf(rows: Sequence[str]) -> bytes:
    """One page, in a font whose columns line up. The rows hold no brackets."""
    drawing = "BT /F 13 Tf 20 TL 60 780 Td " + " ".join(f"({row}) '" for row in rows) + " ET"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        (
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R"
            f"/Resources<</Font<</F {font}>>>>>>"
        ),
        f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + trailer).encode("ascii")
