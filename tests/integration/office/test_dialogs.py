"""LibreOffice's dialogs and popups, beside what else has gone on in the real app."""

import re
import shutil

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
