"""Calc as a document, on one start of the real app. The saved file is the judge."""

import re
from datetime import datetime

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font, Protection
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.formula import ArrayFormula
from support import calc
from support.driver import element
from support.locales import has_decimal_comma
from support.locales import said_by_office as said
from support.prose import besides_content
from support.waiting import eventually

_RULES = {
    "J2:J9": {"type": "list", "formula1": '"yes,no"'},
    "K2:K9": {"type": "whole", "operator": "between", "formula1": "1", "formula2": "B2"},
    "L2:L9": {"type": "custom", "formula1": "COUNTIF($L$2:$L$9,L2)=1"},
    "M2:M9": {"type": "list", "formula1": "$A$2:$A$9", "errorStyle": "warning"},
}


def workbook():
    book = openpyxl.Workbook()
    prices = book.active
    prices.title, prices.freeze_panes = "Prices", "B2"
    prices.append(["Item", "Qty", "Price"])
    for number in range(2, 200):
        prices.append([f"item {number}", number, number * 1.25])
    prices["E2"], prices["E3"], prices["E4"] = "=1/0", '=VLOOKUP("x",A1:B5,2,0)', "=NOPE(1)"
    prices["F7"] = ArrayFormula("F7:F8", "=B7:B8*2")
    prices["A1"].font, prices["B3"].comment = Font(bold=True), Comment("ask Dana", "me")
    prices.row_dimensions[6].hidden = True
    prices.merge_cells("H3:I4")
    for cells, rule in _RULES.items():
        prices.add_data_validation(DataValidation(sqref=cells, showErrorMessage=True, **rule))
    book.create_sheet("Bob's Q1")["C300"] = "needle"
    stock = book.create_sheet("Stock")
    for row in (("Kind", "Left"), ("a", 1), ("b", 2), ("a", 3)):
        stock.append(row)
    stock.auto_filter.ref, stock.row_dimensions[3].hidden = "A1:B4", True
    stock.auto_filter.add_filter_column(0, ["a"])
    locked = book.create_sheet("Locked")
    locked.protection.sheet, locked["B1"].protection = True, Protection(locked=False)
    return book


@pytest.fixture
def sheet(shared_home, connect):
    """The module's tests go on in one document, each in cells of its own."""
    desktop = connect()
    if not (desktop.home / "prices.xlsx").exists():
        calc.set_up_profile(desktop)
        workbook().save(desktop.home / "prices.xlsx")
        calc.open_file(desktop, "prices.xlsx")
    desktop.do("click", "Prices.A2:A3")
    return desktop


def saved(desktop):
    calc.save(desktop, desktop.home / "prices.xlsx")
    return openpyxl.load_workbook(desktop.home / "prices.xlsx")


def refused(desktop, code, cells, text):
    return desktop.fails(code, "perform", action="fill", elementID=cells, text=text)


def test_a_read_spends_little_on_the_window_around_the_sheet(sheet):
    sheet.do("click", "A1")
    assert len(besides_content(sheet.read())) <= 1000


def test_error_values_are_read_found_and_told_in_libreoffice(sheet):
    view = sheet.read()
    assert re.findall(r'E="(#.*?)"', view) == ["#DIV/0!", said("#N/A"), "#NAME?"]
    assert 'E="#DIV/0!"' in sheet.read(query="#DIV")
    assert 'E5 gives the error "#DIV/0!"' in sheet.do("fill", "E5", text="=B5/0")
    assert r'(formula "=VLOOKUP(\"x\";A1:B5;2;0)")' in sheet.read(elementID="E3")


def test_a_frozen_header_is_shown_and_worked(sheet):
    assert "(A150 selected)" in (reply := sheet.do("click", "A150"))
    assert "no change" not in reply
    view = sheet.read()
    assert 'row 1 A="Item" B="Qty" C="Price"' in view
    assert 'row 150 A="item 150"' in view
    assert "row 1 frozen; column A frozen" in view
    assert 'D="Total"' in sheet.do("fill", "D1", text="Total")
    assert "(C1 selected)" in sheet.do("click", "C1")


def test_other_sheets_the_used_range_and_hidden_rows_are_reached(sheet):
    view = sheet.read()
    assert re.search(r"used A1:[A-Z]199; .*row 6 hidden", view)
    assert "item 6" not in view
    assert 'row 6 A="item 6" (hidden)' in sheet.read(elementID="A5:A7")
    assert re.search(r"""sheet "Bob's Q1" .*\n  row 300 C="needle\"""", sheet.read(query="needle"))
    assert 'note "ask Dana" (on B3)' in sheet.read(query="dana")
    assert '= "needle"' in sheet.read(elementID="'Bob''s Q1'.C300")
    assert "no sheet" in sheet.fails("INVALID_ARGUMENT", "read_screen_ax", elementID="Nope.A1")


def test_a_range_is_filled_exactly_in_one_step_that_undo_takes_back(sheet):
    reply = sheet.do(
        "fill", "N2:Q3", text="007\t'007\t2024-03-01\t12.50\n1/2 off\t50%\t\t=SUM(B2,B3)"
    )
    assert 'N2 became the number "7"' in reply
    sheet.do("fill", "N4:O4", text="2024-03-01\t'007")
    sheet.do("fill", "N4:O4", text="5\t6")
    sheet.do("fill", "N10:O19", text="=$B10*C10")
    sheet.do("fill", "N20:O29", text="gone again")
    sheet.do("shortcut", shortcut="ctrl+z")
    assert "Fill N2:O2" in refused(sheet, "INVALID_ARGUMENT", "N2", "a\tb")
    prices = saved(sheet)["Prices"]
    assert [[cell.value for cell in row] for row in prices["N2:Q3"]] == [
        [7, "007", datetime(2024, 3, 1), 12.5],
        ["1/2 off", 0.5, None, "=SUM(B2,B3)"],
    ]
    assert [cell.value for cell in prices["N4:O4"][0]] == [5, 6]
    assert [prices[cell].value for cell in ("O19", "N20", "O29")] == ["=$B19*D19", None, None]


def test_formatting_is_told_when_it_changes_and_read_with_details(sheet):
    sheet.do("click", "B10:C11")
    label = said("Background Color")
    button = element(sheet.read(query=label), label, "button")
    reply = sheet.do("click", button)
    assert "{background #FFFF00}" in reply
    assert "Only the" not in reply
    arrow = element(sheet.read(query=label), f"{label} arrow", "button")
    red = said("Red")
    assert f'"{red}"' in sheet.do("click", arrow)
    assert "{background #FF0000}" in sheet.do("click", target=f'item "{red}"')
    size = element(sheet.read(), said("Font Size"), "entry")
    assert "14 pt}" in sheet.do("select", size, text="14 pt")
    details = sheet.read(elementID="A1:E11", details=True)
    assert re.search(r"row 1 .*\{A: .*bold", details)
    assert re.search(r'row 2 .*E: formula "=1/0"', details)
    assert re.search(r"row 11 .*\{B-C: background #FF0000, 14 pt\}", details)


def test_one_text_for_a_range_leaves_the_rows_that_a_filter_hides(sheet):
    assert "filter hides were left as they are: 3." in sheet.do("fill", "Stock.B2:B4", text="")
    sheet.do("fill", "C2:C4", text="=A2")
    sheet.do("fill", "Prices.G5:G7", text="x")
    assert "Hidden cells were filled: G6." in sheet.do("fill", "G5:G7", text="")
    assert "prices.xlsx" in sheet.follow(sheet.do("shortcut", shortcut="ctrl+s"), "File written")
    rows = [*openpyxl.load_workbook(sheet.home / "prices.xlsx")["Stock"].values]
    assert rows[1:] == [("a", None, "=A2"), ("b", 2, None), ("a", None, "=A4")]


def test_validity_rules_hold(sheet):
    assert "yes" in refused(sheet, "NOT_DELIVERED", "J2", "maybe")
    assert "between 1 and B3" in refused(sheet, "NOT_DELIVERED", "J3:K3", "yes\t4")
    assert "COUNTIF" in refused(sheet, "NOT_DELIVERED", "L2:L3", "twin")
    assert "rule" not in sheet.do("fill", "J4:M4", text="no\t4\tone\titem 3")
    assert "goes against the rule of M5" in sheet.do("fill", "M5", text="other")
    filled = re.findall(r"row .*", sheet.read(elementID="J2:M9"))
    assert filled == ['row 4 J="no" K="4" L="one" M="item 3"', 'row 5 M="other"']


def test_what_a_person_could_not_change_is_not_changed(sheet):
    before = sheet.read(elementID="A1:I9")
    assert "protected" in refused(sheet, "NOT_ACTIONABLE", "Locked.A1:B1", "x")
    assert "merged cell H3:I4" in refused(sheet, "NOT_ACTIONABLE", "I4", "x")
    assert "array" in refused(sheet, "NOT_ACTIONABLE", "F8", "x")
    assert "array" in refused(sheet, "NOT_ACTIONABLE", "A8:F9", "x")
    # Where numbers have a comma, all but a formula is entered at once.
    assert "unfinished" in sheet.do("type", "G9", text="=B9+" if has_decimal_comma() else "half")
    assert "unfinished" in refused(sheet, "NOT_DELIVERED", "A2", "x")
    sheet.do("shortcut", shortcut="escape")
    # A modal dialog, then one that lets a person point at cells.
    main = re.search(r"windowID (\S+)", before)[1]
    for keys in ("ctrl+1", "ctrl+F2"):
        sheet.do("shortcut", shortcut=keys)
        eventually(lambda: "(2 total)" in sheet.call("list_windows"))
        arguments = {"action": "fill", "elementID": "A2", "text": "x", "windowID": main}
        assert "dialog" in sheet.fails("NOT_ACTIONABLE", "perform", **arguments)
        dialog = re.search(r"Stable Window ID: (?!" + main + r")(\S+)", sheet.call("list_windows"))
        sheet.do("shortcut", shortcut="escape", windowID=dialog[1])
        eventually(lambda: "(1 total)" in sheet.call("list_windows"))
    assert re.findall("row .*", sheet.read(elementID="A1:I9")) == re.findall("row .*", before)
    assert 'row 1 B="free"' in sheet.do("fill", "Locked.B1", text="free")


def test_a_pivot_tables_empty_drop_areas_can_be_dragged_to(sheet):
    sheet.do("click", "A1:C5")
    sheet.do("select", text=said("Insert > Pivot Table..."))
    dialog = sheet.do("shortcut", shortcut="enter")
    for field, area in (("Item", "Row Fields:"), ("Qty", "Data Fields:")):
        target = element(dialog, said(area).rstrip(":"), "tree")
        sheet.do("drag", element(dialog, field, "row"), toElementID=target)
    sheet.do("click", element(dialog, said("OK"), "button"))
    eventually(lambda: re.search(r'A="(?!item)[^"]+" B="14"', sheet.read()))
    assert "pivot table" in refused(sheet, "NOT_ACTIONABLE", "B2", "1")


def test_formulas_are_searched_with_details_and_a_miss_without_says_so(sheet):
    assert "only with details" in sheet.read(query="=1/0")
    assert "E: formula" in sheet.read(query='lookup("x"', details=True)
