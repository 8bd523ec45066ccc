"""Writer and Impress as documents, on one start of the real app. The saved file is the judge."""

import json
import re
import secrets
import shutil
import zipfile
from itertools import zip_longest
from pathlib import Path

import docx
import openpyxl
import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.oxml import parse_xml
from pptx.util import Cm
from support import calc
from support.driver import element
from support.generated import documents
from support.generated.seeds import check_seeds
from support.locales import said_by_office as said
from support.matrix import APPS, PYTHON
from support.prose import besides_content, everything, first_read, open_document
from support.waiting import eventually

from deskhand.linux.office import link

REPORT = Path(documents.__file__).with_name("report.fodt")


@pytest.fixture
def office(shared_home, connect):
    desktop = connect()
    if not (desktop.home / calc.PROFILE).exists():
        calc.set_up_profile(desktop)
    return desktop


def select_text(desktop, text, around=None):
    return desktop.do("select_text", text=text, **{"in": around})


def has_line(reply, start):
    return any(line.lstrip("+~ ").startswith(start) for line in reply.splitlines())


def saved_with(path, text):
    return eventually(lambda: "</office:document>" in (t := path.read_text()) and text in t and t)


def test_writer_is_read_and_edited_as_a_document(office):
    path = Path(shutil.copy(REPORT, office.home))
    read = open_document(office, path.name)
    for line in (
        'header "Acme Ltd"',
        'heading "Yearly report" (level 1) (caret at its start) [focused]@',
        'footnote "Before tax." (marked "1", after "Sales 😀 rose")',
        'paragraph "Pay" (numbered "2.")',
        'paragraph "By post" (bullet, level 2)',
        'row 2 A="Pen" B="" C="2.50"',
        'row 3 A="Total" C="9.00"',
        'paragraph "We meet on Friday."',
        'comment "Is the room free?" (by "Bob"',
        'deleted "Monday" (tracked, by "Ann"',
        'paragraph "Boxed words"',
        "Left out: what is out of view below.",
    ):
        assert has_line(read, line), read
    assert "zebra" not in read
    assert len(besides_content(read)) <= 1000
    assert '{"spring" bold}' in office.read(details=True)

    moved = office.do("shortcut", shortcut="ctrl+shift+down*2")
    assert re.findall(r"^~ (heading|paragraph) .*selected\]", moved, re.M) == [
        "heading",
        "paragraph",
    ]
    step = {"action": "select_text", "text": "rose"}
    assert "2 times" in office.fails("AMBIGUOUS_ELEMENT", "perform", **step)
    assert '(selected "rose")' in select_text(office, "rose", "rose again")
    assert '"rose" italic' in office.do("shortcut", shortcut="ctrl+i")

    sales = element(read, "Sales 😀 rose in spring, and rose again in autumn.")
    office.do("fill", sales, text="Wrong\nand wrong")
    assert "in spring, and rose again" in office.do("shortcut", shortcut="ctrl+z")
    sales = element(office.read(), "Sales 😀 rose in spring, and rose again in autumn.")
    zebra = element(office.read(query="zebra"), "The zebra is on page ten.")
    steps = [
        {"action": "fill", "elementID": sales, "text": "Sales 😀 rose in May, and rose again."},
        {"action": "type", "elementID": sales, "text": " Good"},
        {"action": "fill", "elementID": "Prices.C3", "text": "007"},
        {"action": "fill", "elementID": element(read, "A fine year"), "text": "teh 1/2 (c)"},
        {"action": "fill", "elementID": zebra, "text": "Far away"},
        {"action": "fill", "elementID": element(read, "Before tax."), "text": "After tax."},
        {"shortcut": "ctrl+s"},
    ]
    office.call("perform_sequence", steps=steps)
    saved = saved_with(path, "Far away")
    assert re.search(r"After tax\.</text:p>.*</text:note> in <text:span[^>]*>May<", saved, re.S)
    assert " again. Good<" in re.sub("</?text:span[^>]*>", "", saved)
    assert re.search(r"covered-table-cell/>\s*<table:table-cell[^>]*>\s*<text:p[^>]*>007<", saved)
    kept = r'paragraph "teh 1/2 \(c\)" {style "(.*)", centred, left indent 1 cm, italic'
    style = re.search(kept, office.read(query="teh", details=True))[1]
    assert style in (said("Quotations"), said("Block Quotation"))  # Renamed in later versions.

    select_text(office, "Order\nBy post\nPay")
    office.do("shortcut", shortcut="delete")
    office.fails("STALE_ELEMENT", "perform", elementID=element(read, "By post"))
    office.do("shortcut", shortcut="ctrl+alt+c")
    assert 'entry "Comment" = "Why?"' in office.do("type", text="Why?")
    assert 'comment "Why?"' in office.do("type", element(read, "Yearly report"), text="s")
    assert "menuitem" in office.do("right_click", element(office.read(), "Yearly reports"))
    office.do("shortcut", shortcut="escape")


def test_words_are_formatted_by_the_toolbars_lists_in_one_call(office):
    document = docx.Document()
    document.add_paragraph("Plain words")
    document.save(path := office.home / "plain.docx")
    open_document(office, path.name)
    colour = said("Font Color", "commands")
    steps = [
        {"action": "select_text", "text": "words"},
        {"action": "select", "target": said("Font Size"), "text": "20"},
        {"action": "select", "target": colour, "text": said("Red")},
        {"shortcut": "ctrl+s"},
        {"target": "*Word 2007*", "optional": True},
    ]
    assert "not read back" not in office.call("perform_sequence", steps=steps)
    _, run = eventually(lambda: (runs := docx.Document(path).paragraphs[0].runs)[1:] and runs)
    assert (run.font.size.pt, str(run.font.color.rgb)) == (20, "FF0000")

    palette = office.call("perform", target=f"{colour} arrow")
    assert "(120; use target)" in palette
    assert element(palette, said("Custom Color…"), "button")
    office.do("shortcut", shortcut="escape")


def test_a_fill_in_writer_keeps_what_hangs_on_the_text_and_obeys_protection(office):
    path = Path(shutil.copy(REPORT.with_name("contract.fodt"), office.home))
    read = open_document(office, path.name)
    assert 'paragraph "Not agreed" (hidden)' in read
    for text in ("Locked text", "Locked note", "Locked frame"):
        step = {"action": "fill", "elementID": element(read, text), "text": "x"}
        assert "protected" in office.fails("NOT_ACTIONABLE", "perform", **step)
    letter = element(read, "Dear NAME, the fee is ten pounds, as our old site says.")
    texts = {
        letter: "Dear Ann, the fee is nine pounds, as our old page says.",
        element(read, "Page 1", "header"): "Seite 1",
        "Sums.A1": "7",
        "Sums.B1": "none",
    }
    steps = [{"action": "fill", "elementID": id_, "text": text} for id_, text in texts.items()]
    office.call("perform_sequence", steps=[*steps, {"shortcut": "ctrl+z"}, {"shortcut": "ctrl+s"}])
    saved = saved_with(path, "Ann<")
    assert ">Ann</text:text-input>" in saved
    assert 'text:name="fee"/>nine<text:bookmark-end' in saved
    assert ">our old page</text:a>" in saved
    assert "Seite <text:page-number" in saved
    assert re.findall(r'office:value="(\d+)"', saved) == ["7", "6", "13"]


@pytest.mark.slow
def test_a_tables_id_does_not_hide_another_windows_sheet_of_that_name(office):
    shutil.copy(REPORT, office.home / "table.fodt")
    assert element(open_document(office, "table.fodt"), "Prices", "table") == "Prices"
    book = openpyxl.Workbook()
    book.active.title = "Prices"
    book.save(path := office.home / "sheet.xlsx")
    calc.open_file(office, path.name)
    office.do("fill", "Prices.A1:B1", text="a\tb")
    calc.save(office, path)
    assert [*openpyxl.load_workbook(path).active.values] == [("a", "b")]


@pytest.mark.slow
def test_an_open_dialog_and_a_second_document_repeat_no_buttons(office):
    for name in ("one.fodt", "two.fodt"):
        shutil.copy(REPORT, office.home / name)
    open_document(office, "one.fodt")
    dialog = office.follow(office.do("shortcut", shortcut="ctrl+o"), "is now your target")
    assert "Don't walk through folders" in dialog
    assert len(besides_content(dialog)) <= 1000
    office.do("type", text=f"{office.home / 'two.fodt'}\n")
    around = besides_content(first_read(office, "two.fodt"))
    assert len(around) <= 1000
    assert len(re.findall(r"@\w+$", around, re.MULTILINE)) < 10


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


def test_a_comment_tells_its_words_and_a_label_wins_over_a_button(office):
    document = docx.Document()
    paragraph = document.add_paragraph("Pay within ")
    document.add_comment(paragraph.add_run("30 days"), "Why not 45?", author="Bob")
    document.save(office.home / "terms.docx")
    assert '(by "Bob", on "30 days")' in open_document(office, "terms.docx")
    steps = [
        {"action": "select", "text": said("Edit > Find and Replace...", "commands")},
        {"action": "fill", "target": said("Find:", "svx"), "text": "Pay"},
        {"action": "fill", "target": said("Replace:", "svx"), "text": "Settle"},
        {"target": said("Replace All", "svx")},
        {"target": f'button "{said("Close", "svx")}"'},
    ]
    office.call("perform_sequence", steps=steps)
    assert 'paragraph "Settle within 30 days"' in office.read()


def test_a_sequence_tells_of_a_comment_that_it_wrote_and_left(office):
    shutil.copy(REPORT, office.home / "left.fodt")
    open_document(office, "left.fodt")
    steps = [
        {"action": "select_text", "text": "spring"},
        {"shortcut": "ctrl+alt+c"},
        {"action": "type", "text": "Which month?"},
        {"shortcut": "escape"},
        {"action": "select_text", "text": "zebra"},
    ]
    assert 'comment "Which month?"' in office.call("perform_sequence", steps=steps)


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


def test_without_the_link_replies_say_what_they_could_not_see(log_in, connect):
    person, host = log_in(), connect("host")
    calc.set_up_profile(host, person.home)
    shutil.copy(REPORT, person.home)
    person.open("bwrap", "--dev-bind", "/", "/", "lowriter", "--nologo", REPORT.name)
    first_read(host, REPORT.name)
    found = host.read(query="zebra")
    assert "No match in what could be searched" in found
    assert "Not searched: the pages out of view" in found


@pytest.mark.slow
def test_the_persons_documents_are_worked_in_the_background(log_in, connect):
    person, host = log_in(), connect("host")
    calc.set_up_profile(host, person.home)
    documents.write_document(letter := person.home / "letter.docx", 2, blocks=60)
    documents.write_deck(deck := person.home / "deck.pptx", 3, slides=6)
    # Both now: a window of an app that the agent has just worked would stay behind theirs.
    for path in (letter, deck):
        person.open("soffice", "--nologo", path.name)
        first_read(host, path.name)
        person.come_back()
    for path, roles in ((letter, ("paragraph", "heading")), (deck, ("title", "paragraph"))):
        first_read(host, path.name)
        before = person.surroundings()
        found = parts(host, roles)
        expected = fill_a_text_and_a_cell(host, documents.Words(0), found)
        last = max(index for index, text in enumerate(expected) if isinstance(text, str))
        host.do("type", found[last][0], text=" z9")
        select_text(host, "z9")
        host.do("type", text="y8")
        expected[last] += " y8"
        check_same([text for _, text in parts(host, roles)], expected)
        assert person.surroundings() == before


def parts(office, roles):
    """The document's texts and rows: an address or an ID for each text, and what it says."""
    found, table = [], None
    for each, cells in everything(office):
        table = each.id if each.role == "table" else table
        if cells:
            found.append(({c: f"{table}.{c}{each.name}" for c in cells}, cells))
        elif each.role in roles:
            found.append((each.id, each.name))
    return found


def fill_a_text_and_a_cell(office, words, found):
    """Gives what the file should then hold."""
    content = [text for _, text in found]
    for kind in (str, dict):
        indexes = [index for index, text in enumerate(content) if isinstance(text, kind)]
        for index in words.random.sample(indexes, min(len(indexes), 1)):
            place, text = found[index][0], words.text()
            if kind is dict:
                column = words.random.choice(list(place))
                place, content[index] = place[column], content[index] | {column: text}
            else:
                content[index] = text
            office.do("fill", place, text=text)
    return content


def check_same(found, expected):
    for one, other in zip_longest(found, expected):
        assert one == other, f"{one!r} instead of {other!r}"


def close(office, name):
    office.do("shortcut", shortcut="ctrl+w")
    eventually(lambda: name not in office.call("list_windows"))


def test_generated_documents(office):
    def check(seed):
        documents.write_document(path := office.home / f"seed-{seed}.docx", seed)
        section, before = docx.Document(path).sections[0], documents.document_content(path)
        open_document(office, path.name)
        header, *found, footer = parts(office, ("header", "paragraph", "heading", "footer"))
        margins = [each.paragraphs[0].text for each in (section.header, section.footer)]
        check_same([header[1], footer[1]], margins)
        check_same([text for _, text in found], [text for _, text in before])
        expected = fill_a_text_and_a_cell(office, documents.Words(-seed), found)
        calc.save(office, path)
        styles = [style for style, _ in before]
        check_same(documents.document_content(path), zip(styles, expected, strict=True))
        close(office, path.name)

    check_seeds(check, "1 1")


def test_generated_decks(office):
    def check(seed):
        documents.write_deck(path := office.home / f"seed-{seed}.pptx", seed)

        def content():
            return [text for slide in documents.deck_content(path) for text in slide]

        open_document(office, path.name)
        found = [e for e in parts(office, ("title", "paragraph", "notes")) if e[1]]
        check_same([text for _, text in found], content())
        expected = fill_a_text_and_a_cell(office, documents.Words(-seed), found)
        calc.save(office, path)
        check_same(content(), expected)
        close(office, path.name)

    check_seeds(check, "1 1")
