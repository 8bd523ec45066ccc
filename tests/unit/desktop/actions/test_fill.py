import pytest
from support.fake.toolkit import Widget, entry

from deskhand.desktop.actions.fill import texts_for
from deskhand.tree.cells import Cell


def fill_fails(desktop, code, element_id, text):
    return desktop.fails(code, "perform", action="fill", elementID=element_id, text=text)


@pytest.mark.parametrize("takes_whole_texts", [True, False])
@pytest.mark.parametrize("text", ["Zoë", ""])
def test_the_old_text_is_replaced(form, desktop, ids, takes_whole_texts, text):
    form.takes_whole_texts, form["Name"].value = takes_whole_texts, "Old text"
    assert desktop.do("fill", ids("Name"), text=text).startswith('Filled entry "Name".')
    assert form["Name"].value == text
    assert bool(form.had("key")) != takes_whole_texts


def test_a_line_break_is_never_a_plain_return(backend, desktop, ids):
    editor = backend.start("editor")
    editor.takes_whole_texts = False
    desktop.do("fill", ids("Text"), text="a\nb")
    assert editor["Text"].value == "a\nb"
    assert editor.had("key") == ["a", "shift+enter", "b"]


@pytest.mark.parametrize("text", ["two\nlines", "two\tfields"])
def test_a_key_that_would_leave_the_field_is_refused(form, desktop, ids, text):
    form.takes_whole_texts = False
    fill_fails(desktop, "INVALID_ARGUMENT", ids("Name"), text)
    assert (form["Name"].value, form.had("key")) == ("", [])


def test_a_text_that_the_app_rejects_is_an_error(form, desktop, ids):
    form["Name"].value, form["Name"].accepts = "Ada", lambda text: "Ada"
    assert 'reads "Ada"' in fill_fails(desktop, "NOT_DELIVERED", ids("Name"), "Bob")


def test_a_text_that_the_app_alters_is_told(form, desktop, ids):
    form["Name"].accepts = str.upper
    assert 'entry "Name" now holds "BOB"' in desktop.do("fill", ids("Name"), text="bob")


def test_a_long_text_is_read_back_whole(form, desktop, ids):
    form["Notes"].accepts = lambda text: text[:2500]
    assert "The app changed" not in desktop.do("fill", ids("Notes"), text="a" * 2500)
    assert "The app changed" in desktop.do("fill", ids("Notes"), text="b" * 2501)


def test_a_slider_takes_only_a_number(form, desktop, ids):
    desktop.do("fill", ids("Volume"), text="40")
    for text in ("loud", "nan"):
        fill_fails(desktop, "INVALID_ARGUMENT", ids("Volume"), text)
    assert form["Volume"].value == "40"


def test_a_combo_box_is_filled_by_choosing(form, desktop, ids):
    desktop.do("fill", ids("Colour"), text="Green")
    assert form["Colour"].value == "Green"


def test_what_holds_no_text_or_is_read_only_or_disabled_is_left_alone(form, desktop, ids):
    form.add(Widget("entry", "Serial", "42", {"readonly"}))
    form.add(entry("Later", "", "disabled"))
    for name, why in (("OK", "holds no value"), ("Serial", "read-only"), ("Later", "disabled")):
        assert why in fill_fails(desktop, "NOT_ACTIONABLE", ids(name), "x")
    assert (form["Serial"].value, form["Later"].value, form.events) == ("42", "", [])


def test_a_cell_is_filled_by_its_address(backend, desktop):
    sheet = backend.start("spreadsheet")["Sheet1"]
    assert 'B="4.5"' in desktop.do("fill", "B2", text="4.5")
    desktop.do("fill", "A2", text="")
    assert (sheet.cells[Cell(1, 1)], sheet.cells.get(Cell(1, 0))) == ("4.5", None)
    fill_fails(desktop, "INVALID_ARGUMENT", "A1:B2", "x")
    sheet.states.add("readonly")
    assert 'cell B2 reads "4.5"' in fill_fails(desktop, "NOT_DELIVERED", "B2", "9")


@pytest.mark.parametrize(
    ("parts", "text", "expected"),
    [
        (["Month", "Day", "Year"], "2026-01-31", ["01", "31", "2026"]),
        (["Hours", "Minutes", "AM/PM"], "00:05", ["12", "05", "AM"]),
        (["Hours", "Minutes", "Seconds"], "1:05 pm", ["13", "05", "00"]),
        (["Hours", "Minutes"], "24:00", None),
        (["Month", "Day", "Year"], "10:30", None),
    ],
)
def test_a_moment_is_split_over_a_fields_parts(parts, text, expected):
    assert texts_for(parts, text) == expected
