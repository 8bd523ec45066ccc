"""LibreOffice's dialogs and popups, beside what else has gone on in the real app."""

import re
import shutil

import docx
import openpyxl
import pytest
from support import calc
from support.driver import window_id
from support.locales import said_by_office as said
from support.prose import REPORT, open_document, saved_with


def open_sales(office, name):
    book = openpyxl.Workbook()
    book.active.append(["Region", "Units"])
    for number in range(12):
        book.active.append([("North", "South", "West")[number % 3], number])
    book.create_sheet("Old")
    book.save(office.home / name)
    return calc.open_file(office, name)


def test_a_filter_tells_which_rows_are_left(office):
    assert re.search(r'^entry ".+" = "A1"@', open_sales(office, "filter.xlsx"), re.MULTILINE)
    steps = [{"elementID": "A1"}, {"shortcut": "ctrl+shift+l"}, {"shortcut": "alt+down"}]
    office.call("perform_sequence", steps=steps)
    office.do("type", text="North")
    office.call("wait", gone="South")
    reply = office.call("perform", target=f'button "{said("OK")}"')
    assert "- 8 rows of the sheet; the filled rows in view are now 1-2, 5, 8, 11\n" in f"{reply}\n"


@pytest.mark.slow
def test_a_message_box_is_read_after_a_drag(office):
    open_sales(office, "drag.xlsx")
    rows = said("Row Fields:", "sc")[:-1]
    steps = [
        {"action": "select", "text": said("Insert > Pivot Table...", "commands")},
        {"target": f'button "{said("OK")}"'},
        {"action": "drag", "target": 'row "Region"', "toTarget": f'tree "{rows}*"'},
        {"target": f'button "{said("OK")}"', "expect": "closed"},
        {"action": "select", "text": said("Sheet > Delete Sheet...", "commands")},
    ]
    assert "\nbutton " in office.call("perform_sequence", steps=steps)
    office.do("shortcut", shortcut="escape")


def test_a_dialog_acts_on_its_own_document_after_another_had_the_focus(office):
    path = shutil.copy(REPORT, office.home / "marked.fodt")
    open_document(office, path.name)
    dialog = window_id(office.do("select", text=said("Format > Watermark...", "commands")))
    open_sales(office, "other.xlsx")
    office.do("click", "B2")
    steps = [
        {"action": "type", "text": "DRAFT"},
        {"target": f'button "{said("OK")}"', "expect": "closed"},
        {"shortcut": "ctrl+s"},
    ]
    office.call("perform_sequence", steps=steps, windowID=dialog)
    saved_with(path, "DRAFT")


def test_a_click_on_a_cell_leaves_a_note_and_keeps_its_text(office):
    open_sales(office, "noted.xlsx")
    steps = [{"elementID": "B2"}, {"shortcut": "ctrl+alt+c"}, {"action": "type", "text": "Why?"}]
    assert "a note or a shape is being edited" in office.call("perform_sequence", steps=steps)
    assert "(B3 selected)" in office.do("click", "B3")
    assert 'note "Why?"' in office.read(elementID="B2")


def test_a_dialog_that_points_at_cells_holds_every_workbook(office):
    path = shutil.copy(REPORT, office.home / "beside.fodt")
    text = window_id(open_document(office, path.name))
    other, own = (window_id(open_sales(office, name)) for name in ("held.xlsx", "seek.xlsx"))
    office.do("click", "B4")
    dialog = window_id(office.do("select", text=said("Tools > Goal Seek...", "commands")))
    menu = {"action": "select", "text": said("Format > Cells...", "commands")}
    for window in (other, own):
        for step in ({"elementID": "A1"}, {"elementID": "A90"}, menu):
            assert dialog in office.fails("NOT_ACTIONABLE", "perform", windowID=window, **step)
    office.do("shortcut", shortcut="end", windowID=text)
    office.fails("NOT_ACTIONABLE", "perform", windowID=other, elementID="A1")
    assert dialog in office.fails("NOT_ACTIONABLE", "perform", windowID=own, elementID="A1")
    assert '= "$B$4"' in office.read(windowID=dialog)
    office.call("perform", target=f'button "{said("Cancel")}"', expect="closed", windowID=dialog)
    assert "(A2 selected)" in office.do("click", "A2", windowID=other)


def test_numbers_that_show_as_hashes_are_noted(office):
    book = openpyxl.Workbook()
    book.active.append(
        [123456789.5, 123456789.5, 1 / 3, "text 123456789 123456789", 1234.5, 1234.5]
    )
    for column in "ABEF":
        book.active[f"{column}1"].number_format = "#,##0.00"
    book.active.column_dimensions["B"].width = 20
    book.active.column_dimensions["F"].width = 4
    book.active.merge_cells("F1:G1")
    book.save(office.home / "narrow.xlsx")
    assert "; column A too narrow, so ###" in calc.open_file(office, "narrow.xlsx")
    assert ["###" in office.read(elementID=f"{e}1") for e in "ABCDEF"] == [True] + [False] * 5


@pytest.mark.slow
def test_calcs_toolbars_and_status_bar_are_fresh_in_a_reply(office):
    open_sales(office, "fresh.xlsx")
    assert re.search(r'text ".*: 11"', office.do("click", "B13"))
    bold = said("Bold", "commands")
    assert f'"{bold}" [checked]' in office.do(
        "select", text=said("Format > Text > Bold", "commands")
    )
    assert f'"{bold}" (no longer checked)' in office.do("click", "B12")


def test_writers_status_bar_is_fresh_in_a_reply(office):
    text = docx.Document()
    text.add_paragraph("one two three")
    text.add_table(2, 1).cell(1, 0).text = "inside"
    text.save(office.home / "status.docx")
    open_document(office, "status.docx")
    for phrase, count in (("one two", 7), ("three", 5), ("two three", 9)):
        assert re.search(rf'text ".*\D{count}\D*"', office.do("select_text", text=phrase))
    assert ':A2"' in office.do("select_text", text="inside")
    assert ':A1"' in office.do("shortcut", shortcut="up")


def test_a_box_in_a_dialogs_list_is_ticked(office):
    open_sales(office, "protected.xlsx")
    dialog = office.do("select", text=said("Tools > Protect Sheet...", "commands"))
    box = re.findall(r"checkbox@(\w+)", dialog)[0]
    assert f"checkbox [checked]@{box}" in office.do("click", box)
    office.do("shortcut", shortcut="escape")


def test_a_dialog_that_calc_hides_behind_writer_is_not_told_as_closed(office):
    text = window_id(office.open("libreoffice-writer"))
    sheet = window_id(open_sales(office, "hidden.xlsx"))
    dialog = window_id(office.do("shortcut", shortcut="ctrl+h"))
    reply = office.call("perform", windowID=text, action="type", text="Hi")
    assert re.search(rf"^Window hidden: .* {dialog} ", reply, re.MULTILINE)
    assert "Window closed" not in reply
    assert "came back" in office.call("perform", windowID=sheet, elementID="A2")
    assert "Window closed" in office.call("perform", windowID=dialog, shortcut="escape")
