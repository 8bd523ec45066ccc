"""Writer as a document, in the real app. The saved file is the judge."""

import re
import shutil
from pathlib import Path

import docx
import openpyxl
import pytest
from support import calc
from support.driver import element
from support.locales import said_by_office as said
from support.prose import (
    REPORT,
    besides_content,
    first_read,
    has_line,
    open_document,
    saved_with,
    select_text,
)
from support.waiting import eventually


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


@pytest.mark.slow
def test_the_text_is_worked_from_a_comment_that_a_dialog_interrupted(office):
    document = docx.Document()
    document.add_paragraph("Pay within a month")
    document.add_paragraph("See the list")
    document.save(office.home / "aside.docx")
    see = element(open_document(office, "aside.docx"), "See the list")

    def leave_caret_in_a_comment(words, text):
        select_text(office, words)
        office.do("shortcut", shortcut="ctrl+alt+c")
        typed = office.do("type", text=text)
        assert f'entry "Comment" = "{text}"' in typed
        assert "cannot be seen" not in typed
        assert 'in entry "Comment"' in select_text(office, text[:-1])
        dialog = office.do("shortcut", shortcut="ctrl+o")
        office.follow(dialog, "is now your target")
        assert "mixed" not in typed + office.do("shortcut", shortcut="escape")

    leave_caret_in_a_comment("Pay", "Who?")
    assert '(selected "list")' in select_text(office, "list")
    leave_caret_in_a_comment("month", "When?")
    assert 'paragraph "See the lists"' in office.do("type", see, text="s")
    assert 'comment "When?"' in office.read()
    leave_caret_in_a_comment("within", "Why?")
    clicked = office.do("click", see)
    assert "(caret at its end)" in clicked
    assert "mixed" not in clicked


def test_typing_in_a_paragraph_leaves_a_shapes_text(office):
    document = docx.Document()
    document.add_paragraph("Body")
    document.save(office.home / "drawn.docx")
    body = element(open_document(office, "drawn.docx"), "Body")
    tool = office.do("select", text=said("Insert > Text Box", "commands"))
    assert "comment" not in tool
    office.do("drag", x=500, y=400, toX=750, toY=470)
    assert '= "Boxed"' in office.do("type", text="Boxed")
    assert 'paragraph "Body text"' in office.do("type", body, text=" text")
    assert '= "Boxed"@' in office.read()


def test_without_the_link_replies_say_what_they_could_not_see(log_in, connect):
    person, host = log_in(), connect("host")
    calc.set_up_profile(host, person.home)
    shutil.copy(REPORT, person.home)
    person.open("bwrap", "--dev-bind", "/", "/", "lowriter", "--nologo", REPORT.name)
    first_read(host, REPORT.name)
    found = host.read(query="zebra")
    assert "No match in what could be searched" in found
    assert "Not searched: the pages out of view" in found


def test_a_paragraph_is_not_in_view_by_the_space_above_it(office):
    document = docx.Document()
    document.add_paragraph("Near")
    document.add_paragraph("Far").paragraph_format.space_before = docx.shared.Pt(590)
    document.save(office.home / "spaced.docx")
    read = open_document(office, "spaced.docx")
    assert has_line(read, 'paragraph "Near"')
    assert '"Far"' not in read
    assert "out of view below" in read
