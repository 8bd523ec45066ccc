from deskhand.tree.cells import Cell


def test_typing_into_a_field_adds_to_its_text(form, desktop, ids):
    form["Name"].value = "Ada"
    assert desktop.do("type", ids("Name"), text=" L").startswith('Typed in entry "Name".')
    assert form["Name"].value == "Ada L"


def test_with_no_element_keys_go_where_the_focus_is(form, desktop):
    form.focus(form["Name"])
    assert desktop.do("type", text="Ada").startswith('Typed in entry "Name".')
    assert form["Name"].value == "Ada"


def test_no_key_is_sent_to_what_takes_no_focus(form, desktop, ids):
    desktop.fails("NOT_ACTIONABLE", "perform", action="type", elementID=ids("OK"), text="a")
    assert form.events == []


def test_the_effect_of_a_last_return_is_told(form, desktop, ids):
    form.shortcuts["enter"] = form["Ask"].on_click
    assert "A dialog opened" in desktop.do("type", ids("Name"), text="Ada\n")
    assert form.had("key") == ["A", "d", "a", "enter"]


def test_a_shortcut_is_pressed_as_often_as_asked(form, desktop):
    assert desktop.do("shortcut", shortcut="Cmd+Z*3").startswith("Pressed ctrl+z 3 times.")
    assert form.had("key") == ["ctrl+z"] * 3


def test_a_single_character_is_not_repeated_in_the_reply(form, desktop):
    assert desktop.do("shortcut", shortcut="shift+q").startswith("Pressed a key.")


def test_a_block_of_cells_is_typed_from_its_first(backend, desktop):
    sheet = backend.start("spreadsheet")["Sheet1"]
    desktop.do("type", "A3", text="Milk\t2\n")
    assert (sheet.cells[Cell(2, 0)], sheet.cells[Cell(2, 1)]) == ("Milk", "2")


def test_a_window_with_no_tree_takes_keys(backend, desktop):
    drawing = backend.start("drawing")
    assert "Only its pixels changed" in desktop.do("type", text="ab")
    assert drawing.had("key") == ["a", "b"]


def test_without_hands_text_is_inserted_and_keys_are_refused(backend, form, desktop, ids):
    backend.actions_only, form["Name"].value = True, "Ada"
    desktop.do("type", ids("Name"), text=" L")
    desktop.fails("NOT_DELIVERED", "perform", action="type", elementID=ids("Name"), text="x\n")
    desktop.fails("NOT_DELIVERED", "perform", action="type", text="x")
    desktop.fails("NOT_DELIVERED", "perform", shortcut="enter")
    assert (form["Name"].value, form.events) == ("Ada L", [])


def test_a_text_that_the_app_changes_is_told(form, desktop, ids):
    form["Name"].accepts = lambda text: text.replace("teh", "the")
    assert "The app changed" not in desktop.do("type", ids("Name"), text="in ")
    assert 'typed: entry "Name" now holds "in the"' in desktop.do("type", ids("Name"), text="teh")


def test_keys_on_a_button_are_not_called_text(form, desktop):
    form.focus(form["OK"])
    assert desktop.do("type", text="Ada").startswith('Pressed those keys on button "OK", which')
