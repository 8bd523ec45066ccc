import pytest
from support.driver import element


def test_a_click_tells_what_it_changed(form, desktop, ids):
    reply = desktop.do("click", ids("Agree"))
    assert "checked" in form["Agree"].states
    assert reply.startswith('Clicked checkbox "Agree".')
    assert 'checkbox "Agree" [checked]' in reply


@pytest.mark.parametrize("action", ["double_click", "right_click", "hover"])
def test_each_gesture_reaches_its_element(form, desktop, ids, action):
    desktop.do(action, ids("Name"))
    assert form.events == [(action.replace("_", "-"), "Name")]


def test_hovering_tells_the_tooltip_and_works_on_what_is_disabled(form, desktop, ids):
    assert 'Its tooltip is "Sends the form".' in desktop.do("hover", ids("OK"))
    desktop.do("hover", ids("Locked"))
    assert form.had("hover") == ["OK", "Locked"]


def test_a_drag_goes_from_one_element_to_another(form, desktop, ids):
    desktop.do("drag", ids("Person 1"), toElementID=ids("Person 3"))
    assert form.events == [("drag", "Person 1"), ("drop", "Person 3")]


def test_a_drag_needs_both_ends_in_view(form, desktop, ids):
    ends = {"elementID": ids("Person 1"), "toElementID": ids("Person 99", query="Person 99")}
    assert "not in view together" in desktop.fails(
        "NOT_ACTIONABLE", "perform", action="drag", **ends
    )
    assert form.had("drag") == []


def test_what_is_disabled_or_covered_is_not_clicked(form, desktop, ids):
    form["OK"].states.add("covered")
    for name, why in (("Locked", "is disabled"), ("OK", "is covered")):
        assert why in desktop.fails("NOT_ACTIONABLE", "perform", elementID=ids(name))
    assert form.events == []


def test_an_open_menu_is_closed_before_a_click_beside_it(form, desktop, ids):
    desktop.do("click", ids("File"))
    desktop.do("click", ids("OK"))
    assert (form.had("key"), form.had("pressed")) == (["escape"], ["OK"])


def test_an_element_that_has_moved_is_clicked_where_it_is_now(form, desktop):
    ok = element(desktop.read(), "OK")
    form.remove(form["Name"])
    desktop.do("click", ok)
    assert form.had("pressed") == ["OK"]


def test_coordinates_count_from_the_windows_corner_and_stay_inside(backend, desktop):
    drawing = backend.start("drawing")
    desktop.do("click", x=30, y=40)
    assert "600x800" in desktop.fails("INVALID_ARGUMENT", "perform", x=600, y=40)
    assert drawing.events == [("click", (30, 40))]


def test_a_click_on_a_block_selects_its_cells(backend, desktop):
    spreadsheet = backend.start("spreadsheet")
    assert desktop.do("click", "B2:A1").startswith("Selected A1:B2.")
    assert spreadsheet.had("selected") == ["A1:B2"]
