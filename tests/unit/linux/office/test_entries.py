from datetime import datetime

import pytest

from deskhand.linux.office.child.areas import Area, gaps, rectangles
from deskhand.linux.office.child.entries import Conventions, entry_for
from deskhand.linux.office.child.formulas import for_the_api, for_the_reader, moved

POINT, COMMA = (Conventions(datetime(1899, 12, 30), has_comma) for has_comma in (False, True))


@pytest.mark.parametrize("conventions", [POINT, COMMA])
def test_an_entry_means_the_same_in_every_locale(conventions):
    expected = {
        "": ("", "", ""),
        "12.50": ("12.5", "", ""),
        "-.5": ("-0.5", "", ""),
        "1.250": ("1.25", "", ""),
        "007": ("7.0", "", "number"),
        "+49": ("49.0", "", "number"),
        "12E3": ("12000.0", "", "number"),
        "7.5%": ("0.075", "0.0%", ""),
        "$1,234.50": ("1234.5", "[$$]#,##0.00", ""),
        "2024-03-01": ("45352.0", "YYYY-MM-DD", ""),
        "2024-03-01T06:00": ("45352.25", "YYYY-MM-DD HH:MM", ""),
        "18:00": ("0.75", "HH:MM", ""),
        "TRUE": ("1", "BOOLEAN", ""),
        "'007": ("'007", "", ""),
        "'=1": ("'=1", "", ""),
        "'tis": ("''tis", "", ""),
        "=": ("'=", "", ""),
        "1/2 off": ("'1/2 off", "", ""),
        "nan": ("'nan", "", ""),
        "1e999": ("'1e999", "", ""),
        "2024-02-30": ("'2024-02-30", "", "text"),
        "{=SUM(A1:A2)}": ("'{=SUM(A1:A2)}", "", "text"),
        "3/1/2024": ("'3/1/2024", "", "text"),
        "4111111111111111": ("'4111111111111111", "", "text"),
    }
    assert {text: tuple(entry_for(text, conventions)) for text in expected} == expected


def test_a_comma_is_read_as_the_sheet_shows_it():
    assert [entry_for("1,250", each).source for each in (POINT, COMMA)] == ["1250.0", "1.25"]
    assert entry_for("12,5", POINT) == ("'12,5", "", "text")


def test_a_cell_with_the_text_format_keeps_text():
    assert entry_for("007", POINT, is_text_cell=True) == ("'007", "", "text")


def test_a_formula_may_be_written_as_in_excel():
    expected = {
        '=IF(A1>1,"a,b!",2)': '=IF(A1>1;"a,b!";2)',
        "=SUM(prices!A1:B2,'Bob''s, Q1'!C3)": "=SUM($'prices'.A1:B2;$'Bob''s, Q1'.C3)",
        "=SUM(A1:B2!B1:C3)": "=SUM(A1:B2!B1:C3)",
        '=SUM({1,2;3,";"})': '=SUM({1;2|3;";"})',
        "=SUM({1;2|3;4})": "=SUM({1;2|3;4})",
    }
    assert {each: for_the_api(each, ("Prices", "Bob's, Q1")) for each in expected} == expected


def test_references_move_as_when_copied():
    expected = {
        "=A1+$B2+C$3+$D$4": "=B3+$B4+D$3+$D$4",
        '=LOG10(Z9)&"A1"': '=LOG10(AA11)&"A1"',
        "=Q1.A1+'A1'.B2+SUM(B:$C;1:2)": "=Q1.B3+'A1'.C4+SUM(C:$C;3:4)",
        "=1E5+1.5E3+ZZZ1+rate_A1": "=1E5+1.5E3+ZZZ1+rate_A1",
        "=XFD1": "=#REF!3",
    }
    assert {each: moved(each, 2, 1) for each in expected} == expected


def test_an_add_in_has_its_plain_name():
    assert for_the_reader("=COM.SUN.STAR.SHEET.ADDIN.ANALYSIS.GETEOMONTH(D2;1)") == "=EOMONTH(D2;1)"


def test_rectangles_cover_just_their_cells():
    places = {*Area(0, 0, 3, 2).places(), (5, 1)} - {(2, 1)}
    assert sorted(e for area in rectangles(places) for e in area.places()) == sorted(places)
    assert rectangles(Area(1, 1, 9, 9).places()) == [Area(1, 1, 9, 9)]
    assert gaps([(0, 0), (5, 12)], [(0, 0), (6, 7), (9, 10)]) == [(5, 5), (8, 8), (11, 12)]
