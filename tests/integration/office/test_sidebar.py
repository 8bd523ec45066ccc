"""LibreOffice's toolbars, and its sidebar, which is all that Impress has to format text with."""

import docx
import pptx
import pytest
from support import calc
from support.locales import said_by_office as said
from support.waiting import eventually


@pytest.mark.slow
def test_a_slides_text_is_formatted_and_saved_in_one_call(shared_home, connect):
    desktop = connect()
    if not (desktop.home / calc.PROFILE).exists():
        calc.set_up_profile(desktop)
    deck = pptx.Presentation()
    for title in ("First", "Second"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "Words"
    deck.save(path := desktop.workspace / "two.pptx")
    steps = [
        {"action": "fill", "target": "notes", "in": "2 of *", "text": "Slowly"},
        {"target": "textbox", "in": "Second"},
        {"action": "select", "target": "Font Size", "text": "14"},
        {
            "action": "select",
            "target": said("Font Color", "commands"),
            "text": said("Orange", "svx"),
        },
        {"target": "title", "in": "First"},
        {"action": "fill", "target": "notes", "in": "First", "text": "Loudly"},
        {"shortcut": "ctrl+s"},
        {"target": "*PowerPoint 2007*", "optional": True},
    ]
    reply = desktop.call("perform_sequence", path=path.name, steps=steps)
    in_view, _, left = reply.partition("no longer in view")
    assert "14 pt, colour #FF8000" in left
    assert ("Loudly" in in_view, "Loudly" in left) == (True, False)

    def font():
        shapes = pptx.Presentation(path).slides[1].shapes
        font = shapes[1].text_frame.paragraphs[0].runs[0].font
        return font.size and font

    saved = eventually(font)
    assert (saved.size.pt, str(saved.color.rgb)) == (14, "FF8000")
    assert pptx.Presentation(path).slides[1].notes_slide.notes_text_frame.text == "Slowly"


@pytest.mark.slow
def test_the_toolbars_have_caught_up_when_a_dialog_has_closed(shared_home, connect):
    desktop = connect()
    desktop.call("list_windows")
    document = docx.Document()
    document.add_heading("Budget")
    document.add_paragraph("Plain words")
    document.save(desktop.workspace / "budget.docx")
    steps = [{"action": "select_text", "text": "words"}]
    desktop.call("perform_sequence", path="budget.docx", steps=steps)
    steps = [{"shortcut": "ctrl+home"}, {"action": "select", "text": said("File > Save As")}]
    desktop.call("perform_sequence", steps=steps)
    closed = desktop.call("perform", shortcut="escape")
    assert f'"{said("Paragraph Style")}" = "{said("Heading 1", "sw")}"' in closed
