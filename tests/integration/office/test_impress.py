"""Impress as a document, in the real app. The saved file is the judge."""

import json
import re
import secrets
import shutil
import zipfile
from pathlib import Path

import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.oxml import parse_xml
from pptx.util import Cm
from support import calc
from support.driver import element
from support.generated import documents
from support.locales import said_by_office as said
from support.matrix import APPS, PYTHON
from support.prose import (
    REPORT,
    besides_content,
    first_read,
    has_line,
    open_document,
    select_text,
)

from deskhand.linux.office import link


def write_talk(path):
    deck = pptx.Presentation()
    for number in range(1, 7):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = f"Topic {number}"
        slide.placeholders[1].text = f"first of {number}\nsecond of {number}\nthird"
    deck.slides[1].shapes.add_picture(documents.picture(), 7_200_000, 5_400_000, 1_080_000)
    deck.save(path)


def status(slide):
    text = said("Slide %1 of %2").replace("%1", str(slide)).replace("%2", "6")
    return f'text "{text}"'


def test_impress_is_read_and_edited_as_a_document(office):
    write_talk(path := office.home / "talk.pptx")
    read = open_document(office, path.name)
    assert has_line(read, 'slide "Topic 1" (1 of 6, layout "Title, Content") [selected]@')
    assert has_line(read, 'paragraph "second of 1" (bullet)@')
    assert "acting on an ID goes to its slide" in read
    assert len(besides_content(read)) <= 1000

    title = element(office.read(query="Topic 5"), "Topic 5", "title")
    assert status(5) in office.do("fill", title, text="Costs 1/2")
    assert 'title "Topic 5"' in office.do("shortcut", shortcut="ctrl+z")
    assert "reached the end" in (passed := office.call("scroll", pages=3))
    assert passed.startswith("Scrolled down 1.0 views")
    assert "second of 6" in passed

    assert status(2) in select_text(office, "of 2", "second of 2")
    struck = office.do("select", text=said("Format > Text > Strikethrough", "commands"))
    assert '"of 2" struck through' in struck
    assert f'toggle "{said("Strikethrough", "commands")}" [checked]' in struck
    slide = office.read(details=True)
    assert '"image.png" {at x 20 y 15, 3 × 2 cm}' in slide
    turned = office.do("click", element(slide, "Topic 1", "slide"))
    assert status(1) in turned
    assert has_line(turned, 'paragraph "second of 1"')
    notes = element(slide, "", "notes")
    assert has_line(office.do("fill", notes, text="Speak up"), 'notes "Speak up"')
    assert "notes view" not in office.read()
    office.do("fill", notes, text="Wrong")
    assert has_line(office.do("shortcut", shortcut="ctrl+z"), 'notes "Speak up"')
    assert "notes view" not in office.read()
    body = element(office.read(query="first of 3"), "Content Placeholder 2")
    assert "sorter view" in office.do("select", text=said("View > Slide Sorter"))
    office.do("fill", body, text="one\ntwo")
    two = element(office.read(), "two")
    assert "master view" in office.do("select", text=said("View > Master Slide", "commands"))
    office.do("type", two, text=" more")

    calc.save(office, path)
    assert documents.deck_content(path)[1:3] == [
        ["Topic 2", "first of 2", "second of 2", "third", "Speak up"],
        ["Topic 3", "one", "two more"],
    ]
    runs = pptx.Presentation(path).slides[1].shapes[1].text_frame.paragraphs[1].runs
    assert [e.text for e in runs if e.font._element.get("strike") == "sngStrike"] == ["of 2"]


def test_a_fill_in_impress_reaches_the_shape_that_was_meant_and_keeps_its_fields(office):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for left, text in ((1, "under"), (1, "over"), (40, "aside"), (12, "Slide ")):
        box = shapes.add_textbox(Cm(left), Cm(5), Cm(8), Cm(1))
        box.name, box.text_frame.text, box.text_frame.word_wrap = "Box", text, True
    field = (
        '<fld xmlns="http://schemas.openxmlformats.org/drawingml/2006/main" type="slidenum" '
        'id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}"><t>1</t></fld>'
    )
    box.text_frame.paragraphs[0]._p.append(parse_xml(field))
    deck.save(path := office.home / "boxes.pptx")
    read = open_document(office, path.name)
    under, _, aside, number = re.findall(r"paragraph .*@(\w+)", read)
    field_name = json.loads(re.search(r'paragraph ("Slide .+")', read)[1]).removeprefix("Slide ")
    texts = {under: "lowest", aside: "off the slide", number: f"Folie {field_name} hier"}
    steps = [{"action": "fill", "elementID": id_, "text": text} for id_, text in texts.items()]
    office.call("perform_sequence", steps=steps)
    calc.save(office, path)
    *plain, numbered = documents.deck_content(path)[0]
    assert plain == ["lowest", "over", "off the slide"]
    assert re.fullmatch(r"Folie \S+ hier", numbered)
    assert b'type="slidenum"' in zipfile.ZipFile(path).read("ppt/slides/slide1.xml")


def test_a_slide_that_is_dragged_onto_another_takes_its_place(office):
    write_talk(path := office.home / "order.pptx")
    open_document(office, path.name)
    for moved, onto in ((4, 1), (2, 6)):
        ends = {"target": f'slide "Topic {moved}"', "toTarget": f'slide "Topic {onto}"'}
        reply = office.call("perform", action="drag", **ends)
        assert f'slide "Topic {moved}" ({onto} of 6' in reply
    calc.save(office, path)
    assert [each[0][-1] for each in documents.deck_content(path)] == list("413562")


def test_what_a_slide_has_from_its_master_is_read_and_found(office):
    shutil.copy(REPORT.with_name("footers.fodp"), office.home)
    read = open_document(office, "footers.fodp")
    assert 'text "Acme Ltd" (from its master)' in read
    assert "Confidential" not in read
    assert "Click to" not in read
    found = office.read(query="Confidential")
    assert re.findall(r'slide "(\w+)"', found) == ["Costs"]
    assert 'text "Confidential" (footer)' in found
    assert 'comment "Too dear?" (by "Bob")' in office.read(query="dear")
    assert 'text "2" (slide number)' in office.call("scroll")
    assert re.search(r'slide "Costs" .*\[selected\]', office.read())
    assert "Scrolled up 1.0 views" in office.call("scroll", direction="up")


def test_a_search_says_that_it_cannot_look_into_a_chart(office):
    deck, data = pptx.Presentation(), CategoryChartData()
    data.categories = ["Walrus"]
    data.add_series("Seen", [3])
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    shapes.add_chart(XL_CHART_TYPE.PIE, Cm(1), Cm(1), Cm(9), Cm(9), data)
    deck.save(office.home / "chart.pptx")
    open_document(office, "chart.pptx")
    assert "Not searched: what its charts" in office.read(query="Walrus")


def test_each_button_of_the_sidebar_and_the_toolbars_is_its_own(office):
    write_talk(office.home / "picture.pptx")
    open_document(office, "picture.pptx")
    orientation, portrait, title_only = (
        said(each, "sd") for each in ("Orientation:", "Portrait", "Title Only")
    )
    found = office.read(query=(orientation := orientation.rstrip(":")))
    assert "unseen until opened" in found
    chosen = office.do("select", element(found, orientation, "combobox"), text=portrait)
    assert re.search(rf'combobox "{orientation}[^"]*" = "{portrait}"', chosen)
    layout = element(office.read(query=title_only), title_only, "item")
    assert 'layout "Title Only"' in office.do("click", layout)

    office.do("click", element(office.read(query="image.png"), "Picture 3"))
    colour = said("Fill Color", "commands")
    arrow = element(office.read(query=colour), f"{colour} arrow")
    assert element(office.do("click", arrow), said("Custom Color…"), "button")
    office.do("shortcut", shortcut="escape")
    panels = office.read(scope="all")
    buttons = re.findall(rf'toggle "(.*)" .*\n *button "{said("More Options")}"@(\w+)', panels)
    assert len(set(dict(buttons).values())) == panels.count(f'"{said("More Options")}"') > 2
    opened = office.do("click", dict(buttons)[said("Position and Size", "commands")])
    title = said("Position and Size")
    assert re.search(rf'^LibreOffice.* "{title}" windowID', opened, re.MULTILINE)
    office.do("shortcut", shortcut="escape")


def test_looking_at_impress_while_it_turns_slides_does_not_freeze_it(log_in, connect):
    person, host = log_in(), connect("host")
    calc.set_up_profile(host, person.home)
    write_talk(person.home / "turned.pptx")
    pipe = f"turned{secrets.token_hex(4)}"
    person.open("soffice", "--nologo", f"--accept=pipe,name={pipe};urp;", "turned.pptx")
    first_read(host, "turned.pptx")
    python = ("env", f"PYTHONPATH={Path(link.__file__).parent}", *PYTHON)
    turner = person.start(*python, str(APPS / "turn_slides.py"), pipe, "61")
    assert turner.wait(timeout=120) == 0
    assert has_line(host.read(), 'paragraph "first of 2"')
