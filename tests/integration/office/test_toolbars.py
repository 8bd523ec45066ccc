"""LibreOffice brings its toolbars and its status bar up to date on a timer."""

import openpyxl
from support import calc
from support.locales import said_by_office as said


def test_a_reply_does_not_tell_them_as_a_dialog_left_them(desktop):
    desktop.call("list_windows")
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    book.save(desktop.home / "two.xlsx")
    calc.open_file(desktop, "two.xlsx")
    steps = [
        {"elementID": "A1:B1"},
        {"action": "select", "text": said("Format > Conditional > Condition...", "commands")},
        {"target": f'button "{said("OK")}"', "expect": "closed"},
        {"shortcut": "ctrl+s"},
        {"target": 'button "*Excel*"'},
    ]
    reply = desktop.call("perform_sequence", steps=steps)
    assert "File written" in reply
    assert "[disabled]" not in reply
    assert "\n- text" not in reply
