"""Calc in another language takes the same entries."""

from datetime import datetime, time

import openpyxl
import pytest
from support import calc, locales

ENTRIES = {
    "12.50": 12.5,
    "1.250": 1.25,
    "2024-03-01": datetime(2024, 3, 1),
    "18:30": time(18, 30),
    "7.5%": 0.075,
    "$1,234.50": 1234.5,
    "=SUM(A1:A2)": "=SUM(A1:A2)",
    '=IF(A1>1.5,"a;b",0)': '=IF(A1>1.5,"a;b",0)',
    "=EOMONTH(A3;0)": "=EOMONTH(A3,0)",
    "1.2.": "1.2.",
    "東京": "東京",
}


@pytest.mark.slow
@pytest.mark.parametrize("language", ["de_DE", "ja_JP"])
def test_numbers_dates_and_functions_are_filled_as_in_english(language, monkeypatch, connect):
    locales.switch_to(language, monkeypatch)
    desktop, book = connect(), openpyxl.Workbook()
    calc.set_up_profile(desktop)
    book.active.title, book.active["C1"] = "Größe", "=1/0"
    book.save(path := desktop.home / "sums.xlsx")
    view = calc.open_file(desktop, path.name)
    assert '"File"' not in view
    assert 'sheet "Größe"' in view
    assert 'C="#DIV/0!"' in view

    assert "error" not in desktop.do("fill", f"A1:A{len(ENTRIES)}", text="\n".join(ENTRIES))
    assert '(formula "=SUM(A1:A2)")' in desktop.read(elementID="A7")
    assert '"2024-03-01"' in desktop.read(elementID="A3")
    assert "(B2 selected)" in desktop.do("click", "B2")
    desktop.do("type", text="2.5\n")
    calc.save(desktop, path)
    saved = openpyxl.load_workbook(path).active
    assert [cell.value for cell in saved["A"]] == [*ENTRIES.values()]
    assert saved["B2"].value == 2.5
