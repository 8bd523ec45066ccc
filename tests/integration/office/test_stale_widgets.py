"""What LibreOffice brings up to date late, or never."""

import re

import openpyxl
from support import calc
from support.locales import said_by_office as said


def test_a_reply_does_not_tell_the_toolbars_as_a_dialog_left_them(desktop):
    desktop.call("list_windows")
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    book.save(desktop.home / "two.xlsx")
    calc.open_file(desktop, "two.xlsx")
    steps = [
        {"elementID": "A1:B1"},
        {"action": "select", "text": said("Format > Conditional > Color Scale...", "commands")},
        {"target": f'button "{said("OK")}"', "expect": "closed"},
        {"shortcut": "ctrl+s"},
        {"target": 'button "*Excel*"'},
    ]
    reply = desktop.call("perform_sequence", steps=steps)
    assert "File written" in reply
    assert "[disabled]" not in reply
    assert "\n- text" not in reply


def test_a_text_imports_preview_is_not_read_once_its_columns_have_changed(desktop):
    calc.set_up_profile(desktop)
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "Name;City", "Ann;Oslo"
    book.save(desktop.home / "joined.xlsx")
    calc.open_file(desktop, "joined.xlsx")
    split = {"action": "select", "text": said("Data > Text to Columns...", "commands")}
    dialog = desktop.call("perform_sequence", steps=[{"elementID": "A1:A2"}, split])
    assert re.search(r'row "2 \| Ann(;| \| )Oslo"', dialog)  # Version 25 guesses the separator.
    assert "may not follow changes" in dialog
    desktop.call("perform", target=said("Semicolon" if "Ann;" in dialog else "Separated by", "sc"))
    for reply in (desktop.read(), desktop.read(query="Oslo")):
        assert "has not brought up to date" in reply
        assert "row " not in reply
