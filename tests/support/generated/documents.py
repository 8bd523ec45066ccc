"""Word documents and decks from a seed, and what such a file holds, by libraries not our own."""

import io
import itertools
import random

import docx
import pptx
from docx.table import Table
from PIL import Image
from pptx.util import Cm

_WORDS = (
    "pen invoice total draft river in stock Müller naïve 東京 😀 2.50 007 1/2 teh (c) -- a_b "
    '"quoted" <tag> a|b back\\slash $1.* http://example.org'
)
_STYLES = ("Normal",) * 4 + ("Heading 1", "Heading 2", "List Bullet", "List Number", "Quote")
_TITLE_AND_CONTENT, _TITLE_ONLY = 1, 5


class Words:
    """No two of its texts are equal."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self._numbers = itertools.count(1)

    def text(self, most=8):
        words = self.random.choices(_WORDS.split(), k=self.random.randint(1, most))
        words.insert(self.random.randint(0, len(words)), f"w{next(self._numbers)}x")
        return " ".join(words)

    def table(self, make, may_cover_a_line=True):
        rows, columns = self.random.randint(2, 7), self.random.randint(2, 5)
        table, covered = make(rows, columns), set()
        if self.random.random() < 0.6:
            top, left = self.random.randrange(rows - 1), self.random.randrange(columns - 1)
            down, across = self.random.choice(((0, 1), (1, 0), (1, 1)))
            down = down if may_cover_a_line or across + 1 < columns else 0
            across = across if may_cover_a_line or down + 1 < rows else 0
            table.cell(top, left).merge(table.cell(top + down, left + across))
            covered = {(top + down, left), (top, left + across), (top + down, left + across)}
            covered.discard((top, left))
        for place in itertools.product(range(rows), range(columns)):
            if place not in covered and self.random.random() < 0.7:
                table.cell(*place).text = self.text(2)


def write_document(path, seed, blocks=None):
    words, document = Words(seed), docx.Document()
    document.sections[0].header.paragraphs[0].text = words.text(3)
    document.sections[0].footer.paragraphs[0].text = words.text(3)
    for _ in range(blocks or words.random.choice((12, 60, 200))):
        style = words.random.choice(_STYLES)
        paragraph = document.add_paragraph(words.text(60 if style == "Normal" else 6), style)
        chance = words.random.random()
        if chance < 0.1:
            words.table(document.add_table)
        elif chance < 0.3:
            paragraph.add_run(f" {words.text(2)}").bold = True
        elif chance < 0.35:
            paragraph.add_run(words.random.choice("\t\n") + words.text(2))
        elif chance < 0.4:
            document.add_paragraph()
        elif chance < 0.45:
            paragraph.paragraph_format.page_break_before = True
    document.add_paragraph(words.text())
    document.save(path)


def document_content(path):
    """In order, each paragraph's style and text, and each row's texts by column."""
    content = []
    for block in docx.Document(path).iter_inner_content():
        if not isinstance(block, Table):
            content.append((block.style.name, block.text))
            continue
        seen, rows = [], []
        for row in block.rows:
            rows.append({})
            for column, cell in enumerate(row.cells):
                if cell._tc not in seen:
                    seen.append(cell._tc)
                    rows[-1][column] = cell.text
        # A row or a column in which no cell starts does not show.
        letters = dict(zip(sorted({c for row in rows for c in row}), "ABCDE", strict=False))
        content += [("row", {letters[c]: text for c, text in e.items()}) for e in rows if e]
    return content


def write_deck(path, seed, slides=None):
    words, deck = Words(seed), pptx.Presentation()
    for _ in range(slides or words.random.choice((2, 6, 25))):
        layout = words.random.choice((_TITLE_AND_CONTENT, _TITLE_ONLY))
        slide = deck.slides.add_slide(deck.slide_layouts[layout])
        slide.shapes.title.text = words.text(3)
        if layout == _TITLE_AND_CONTENT:
            frame = slide.placeholders[1].text_frame
            frame.text = words.text(4)
            for _ in range(words.random.randint(0, 4)):
                bullet = frame.add_paragraph()
                bullet.text, bullet.level = words.text(4), words.random.randint(0, 2)
        else:
            _add_shapes(slide.shapes, words)
        if words.random.random() < 0.4:
            slide.notes_slide.notes_text_frame.text = words.text()
    deck.save(path)


def _add_shapes(shapes, words):
    place = Cm(1), Cm(5), Cm(22), Cm(8)
    # Impress itself misplaces the cells where a merged one covers a whole row or column.
    words.table(lambda *size: shapes.add_table(*size, *place).table, may_cover_a_line=False)
    holder = shapes.add_group_shape().shapes if words.random.random() < 0.3 else shapes
    holder.add_textbox(Cm(1), Cm(17), Cm(12), Cm(1)).text_frame.text = words.text(3)
    shapes.add_picture(picture(), Cm(20), Cm(15), Cm(3), Cm(2))


def picture():
    Image.new("RGB", (30, 20), "teal").save(data := io.BytesIO(), "PNG")
    return data


def deck_content(path):
    """For each slide, in order: each paragraph's text, each row's texts by column, its notes."""
    slides = []
    for slide in pptx.Presentation(path).slides:
        slides.append(list(_texts_in(slide.shapes)))
        notes = slide.has_notes_slide and slide.notes_slide.notes_text_frame
        slides[-1] += [notes.text] if notes and notes.text else []
    return slides


def _texts_in(shapes):
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _texts_in(shape.shapes)
        elif getattr(shape, "has_table", False):
            for row in shape.table.rows:
                cells = enumerate(row.cells)
                texts = {"ABCDE"[i]: cell.text for i, cell in cells if not cell.is_spanned}
                yield from filter(None, [texts])
        elif shape.has_text_frame:
            yield from (each.text for each in shape.text_frame.paragraphs if each.text)
