import pytest


def select_fails(desktop, code, text, element_id=None):
    return desktop.fails(code, "perform", action="select", elementID=element_id, text=text)


@pytest.fixture(params=[False, True], ids=["with hands", "actions only"])
def either_way(request, backend):
    backend.actions_only = request.param


def test_an_option_is_chosen_whatever_its_case(either_way, form, desktop, ids):
    reply = desktop.do("select", ids("Colour"), text="blue")
    assert reply.startswith('Selected "Blue" in combobox "Colour".')
    assert (form["Colour"].value, form.popups) == ("Blue", [])


def test_a_part_of_a_name_chooses_nothing_and_lists_the_options(form, desktop, ids):
    assert '"Red", "Green", "Blue"' in select_fails(desktop, "NOT_ACTIONABLE", "een", ids("Colour"))
    assert form.events == []


def test_a_beginning_chooses_only_if_it_is_one_options_and_never_for_fill(form, desktop, ids):
    desktop.fails("NOT_ACTIONABLE", "perform", action="fill", elementID=ids("Colour"), text="Gr")
    select_fails(desktop, "NOT_ACTIONABLE", "Pers", ids("People"))
    assert form.events == []
    assert desktop.do("select", ids("Colour"), text="gr").startswith('Selected "Green"')
    assert form["Colour"].value == "Green"


def test_a_choice_that_the_app_undoes_is_an_error(form, desktop, ids):
    form["Colour"].accepts = lambda choice: "Red"
    assert 'reads "Red"' in select_fails(desktop, "NOT_DELIVERED", "Blue", ids("Colour"))


def test_a_row_far_out_of_view_is_scrolled_to(form, desktop, ids):
    desktop.do("select", ids("People"), text="Person 321")
    assert form.had("pressed") == ["Person 321"]


def test_a_long_list_offers_only_its_nearest_rows(form, desktop, ids):
    message = select_fails(desktop, "NOT_ACTIONABLE", "Persn 321", ids("People"))
    assert 'The nearest of 500: "Person 321"' in message


@pytest.mark.parametrize("path", ["File > Recent > plan.txt", "file→recent -> PLAN.TXT"])
def test_a_menu_path_is_followed(either_way, form, desktop, path):
    assert desktop.do("select", text=path).startswith('Selected "File > Recent > plan.txt".')
    assert (form.had("pressed"), form.popups) == (["plan.txt"], [])


def test_a_disabled_item_is_not_chosen_and_its_menu_is_closed(either_way, form, desktop):
    assert "disabled" in select_fails(desktop, "NOT_ACTIONABLE", "File > Print")
    assert (form.had("pressed"), form.popups) == ([], [])


def test_menus_that_were_only_opened_are_no_input_that_landed(form, desktop):
    steps = [{"action": "select", "text": "File > Print"}]
    assert "No step ran." in desktop.fails("NOT_ACTIONABLE", "perform_sequence", steps=steps)


def test_a_menu_that_did_not_open_is_not_said_to_lack_an_item(form, desktop):
    assert "opened no menu" in select_fails(desktop, "NOT_ACTIONABLE", "Agree > Undo")


def test_an_unknown_menu_lists_the_real_ones(either_way, form, desktop):
    assert 'There are: "File".' in select_fails(desktop, "NOT_ACTIONABLE", "Edit > Undo")


def test_without_hands_a_path_must_end_in_an_item(backend, form, desktop):
    backend.actions_only = True
    assert '"notes.txt", "plan.txt"' in select_fails(desktop, "NOT_ACTIONABLE", "File > Recent")
    assert form.events == []


def test_a_checkbox_has_no_options(form, desktop, ids):
    assert "has no options" in select_fails(desktop, "NOT_ACTIONABLE", "yes", ids("Agree"))
