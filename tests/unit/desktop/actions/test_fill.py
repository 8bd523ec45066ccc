import pytest
from support.fake.toolkit import Widget, entry

from deskhand.tree.cells import Cell


def fill_fails(desktop, code, element_id, text):
    return desktop.fails(code, "perform", action="fill", elementID=element_id, text=text)


@pytest.mark.parametrize("takes_whole_texts", [True, False])
@pytest.mark.parametrize("text", ["Zoë", ""])
def test_the_old_text_is_replaced(form, desktop, ids, takes_whole_texts, text):
    form.takes_whole_texts, form["Name"].value = takes_whole_texts, "Old text"
    assert desktop.do("fill", ids("Name"), text=text).startswith('Filled entry "Name".')
    assert form["Name"].value == text
    assert bool(form.had("key") or form.had("pasted")) != takes_whole_texts


def test_lines_and_tabs_are_pasted_with_no_key(backend, desktop, ids):
    editor = backend.start("editor")
    editor.takes_whole_texts = False
    desktop.do("fill", ids("Text"), text="a\n\tb")
    assert (editor["Text"].value, editor.had("key")) == ("a\n\tb", [])


@pytest.mark.parametrize("has_clipboard", [True, False])
def test_where_no_paste_goes_only_harmless_keys_do(backend, form, desktop, ids, has_clipboard):
    backend.has_clipboard, form.takes_whole_texts, form.takes_pastes = has_clipboard, False, False
    form["Notes"].value = "old"
    fill_fails(desktop, "INVALID_ARGUMENT", ids("Name"), "two\nlines")
    fill_fails(desktop, "NOT_DELIVERED", ids("Name"), "two\tfields")
    fill_fails(desktop, "NOT_DELIVERED", ids("Notes"), "two\nlines")
    assert (form["Name"].value, form["Notes"].value, form.had("key")) == ("", "old", [])
    desktop.do("fill", ids("Name"), text="Ada")
    assert form["Name"].value == "Ada"


def test_a_password_is_never_pasted_into_any_field(form, desktop, ids):
    form.takes_whole_texts = False
    form.add(entry("PIN", role="password"))
    for name in ("PIN", "Name"):
        desktop.do("fill", ids(name), text="x7!kQ-plum")
    assert (form["PIN"].value, form["Name"].value) == ("x7!kQ-plum", "x7!kQ-plum")
    assert form.had("pasted") == []


def test_a_text_that_the_app_rejects_is_an_error(form, desktop, ids):
    form["Name"].value, form["Name"].accepts = "Ada", lambda text: "Ada"
    assert 'reads "Ada"' in fill_fails(desktop, "NOT_DELIVERED", ids("Name"), "Bob")


def test_a_text_that_the_app_alters_is_told(form, desktop, ids):
    form["Name"].accepts = str.upper
    assert 'entry "Name" took it as "BOB"' in desktop.do("fill", ids("Name"), text="bob")


def test_a_long_text_is_read_back_whole(form, desktop, ids):
    form["Notes"].accepts = lambda text: text[:2500]
    assert "The app" not in desktop.do("fill", ids("Notes"), text="a" * 2500)
    message = fill_fails(desktop, "VALUE_CHANGED", ids("Notes"), "b" * 2501)
    assert "after the first 2500 it ends" in message


def test_a_changed_value_stops_a_sequence_which_says_that_the_input_landed(form, desktop, ids):
    form["Name"].accepts = lambda text: text[:2]
    steps = [{"action": "fill", "elementID": ids("Name"), "text": "Ada"}, {"elementID": ids("OK")}]
    message = desktop.fails("VALUE_CHANGED", "perform_sequence", steps=steps)
    assert "Step 1's input landed." in message
    assert form.had("pressed") == []


def test_a_value_that_changes_later_stops_the_next_click_once(form, desktop, ids):
    desktop.do("fill", ids("Name"), text="Ada")
    form["Name"].value = "Bob"
    assert 'now holds "Bob"' in desktop.fails("VALUE_CHANGED", "perform", elementID=ids("OK"))
    assert form.had("pressed") == []
    desktop.do("click", ids("OK"))
    assert form.had("pressed") == ["OK"]


def test_what_a_later_key_does_to_a_filled_field_is_meant(form, desktop, ids):
    desktop.do("fill", ids("Name"), text="Ada")
    desktop.do("type", ids("Name"), text=" L")
    desktop.do("click", ids("OK"))
    assert (form["Name"].value, form.had("pressed")) == ("Ada L", ["OK"])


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
