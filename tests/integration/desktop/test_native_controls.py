"""Every action on GTK 3, GTK 4 and Qt controls."""

import re

import pytest
from support.driver import element
from support.locales import said, said_by_qt

pytestmark = pytest.mark.usefixtures("shared_desktop")

UNICODE = "naïve 日本語 👍🏽"


@pytest.mark.parametrize("app", ["gtk3-form", "gtk4-form", "qt-form"])
def test_fill_type_select_and_click(desktop, app):
    window = desktop.open(app)
    name = element(window, "Name")

    assert f'~ entry "Name" = "{UNICODE}"' in desktop.do("fill", name, text=UNICODE)
    assert '~ combobox "Colour" = "Blue"' in desktop.do(
        "select", element(window, "Colour"), text="blue"
    )
    assert "checked" in desktop.do("click", element(window, "Agree"))
    desktop.do("type", name, text=f" {UNICODE}")

    state = desktop.state(app)
    assert (state["name"], state["colour"], state["agree"]) == (
        f"{UNICODE} {UNICODE}",
        "Blue",
        True,
    )
    desktop.do("select_text", name, text="日本語", **{"in": "👍🏽 naïve 日本語"})
    desktop.do("type", text="x")
    assert desktop.state(app)["name"] == f"{UNICODE} naïve x 👍🏽"
    desktop.do("fill", name, text="")
    assert desktop.state(app)["name"] == ""


@pytest.mark.parametrize("app", ["gtk3-form", "qt-form"])
def test_sliders_and_spin_boxes(desktop, app):
    window = desktop.open(app)
    volume, count = element(window, "Volume"), element(window, "Count")
    desktop.do("fill", volume, text="35")
    desktop.do("fill", count, text="7")
    assert (desktop.state(app)["volume"], desktop.state(app)["count"]) == (35, 7)

    assert 'now holds "100"' in desktop.fails(
        "VALUE_CHANGED", "perform", action="fill", elementID=volume, text="500"
    )
    assert "takes a plain number" in desktop.fails(
        "INVALID_ARGUMENT", "perform", action="fill", elementID=volume, text="loud"
    )


def test_an_unknown_option_lists_the_real_ones(desktop):
    colour = element(desktop.open("gtk3-form"), "Colour")
    message = desktop.fails(
        "NOT_ACTIONABLE", "perform", action="select", elementID=colour, text="ed"
    )
    assert '"Red", "Green", "Blue"' in message
    assert "colour" not in desktop.state("gtk3-form")


def test_qt_options_and_rows_out_of_view_and_submenus(desktop):
    window = desktop.open("qt-form")
    desktop.do("select", element(window, "Colour"), text="Shade 77")
    desktop.do("select", element(window, "", "list"), text="City 250")
    desktop.do("select", text="File > Recent > First...")
    state = desktop.state("qt-form")
    assert (state["colour"], state["city"], state["menu"]) == ("Shade 77", "City 250", "first")


def test_a_wrong_menu_path_names_the_items_and_closes_the_menu(desktop):
    desktop.open("mousepad")
    path = f"{said('mousepad', '_File')} > Explode"
    message = desktop.fails("NOT_ACTIONABLE", "perform", action="select", text=path)
    assert f'"{said("mousepad", "Save _As...")}"' in message
    assert "menuitem" not in desktop.read()


def test_a_menu_that_is_not_in_the_tree_is_still_told(desktop):
    name = element(desktop.open("gtk4-form"), "Name")
    assert '+ canvas "Menu" (its content is not in the tree' in desktop.do("right_click", name)


@pytest.mark.parametrize("app", ["gtk3-form", "qt-form"])
def test_context_menu_belongs_to_its_window(desktop, app):
    name = element(desktop.open(app), "Name")
    desktop.do("fill", name, text="some words")
    label = (
        said_by_qt("QLineEdit", "Select All") if app == "qt-form" else said("gtk30", "Select _All")
    )
    desktop.do("click", element(desktop.do("right_click", name), label, "menuitem"))
    desktop.do("type", text="x")
    assert desktop.state(app)["name"] == "x"


def test_a_click_beside_an_open_menu_still_lands(desktop):
    window = desktop.open("gtk3-form")
    desktop.do("right_click", element(window, "Name"))
    desktop.do("click", element(window, "OK"))
    assert desktop.journal("gtk3-form") == [{"pressed": "OK"}]


def test_disabled_and_unfillable_elements(desktop):
    window = desktop.open("gtk3-form")
    assert "disabled" in desktop.fails(
        "NOT_ACTIONABLE", "perform", elementID=element(window, "Locked")
    )
    desktop.fails(
        "NOT_ACTIONABLE", "perform", action="fill", elementID=element(window, "OK"), text="x"
    )
    assert desktop.journal("gtk3-form") == []


def test_input_without_a_visible_effect_says_so(desktop):
    ok = element(desktop.open("gtk3-form"), "OK")
    assert "Only the focus moved" in desktop.do("click", f"@{ok}")
    assert desktop.do("click", ok) == (
        'Clicked button "OK". The input was delivered, but no change was seen.'
    )
    assert desktop.journal("gtk3-form") == [{"pressed": "OK"}] * 2


@pytest.mark.slow
def test_rows_and_buttons_out_of_view_are_scrolled_to(desktop):
    window = desktop.open("gtk3-lists")
    assert re.search(r"table \(1-\d+ of 10000\)", window)
    assert "Button 50" not in window
    desktop.do("double_click", element(window, "Invoice 7 | 21 EUR"))

    desktop.do("click", element(desktop.read(query="button 50"), "Button 50"))
    desktop.do("click", element(desktop.read(query="Invoice 700 "), "", "checkbox"))
    desktop.do("click", element(window, "Button 1"))

    presses = [entry["pressed"] for entry in desktop.journal("gtk3-lists") if "pressed" in entry]
    assert presses == ["Button 50", "Button 1"]
    state = desktop.state("gtk3-lists")
    assert (state["paid"], state["opened"]) == ("Invoice 700", "Invoice 7")


def test_two_clicks_on_a_row_are_no_double_click(desktop):
    row = element(desktop.open("gtk3-lists"), "Invoice 3 | 9 EUR")
    desktop.call("perform_sequence", steps=[{"elementID": row}] * 2)
    assert desktop.state("gtk3-lists")["chosen"] == "Invoice 3"
    assert "opened" not in desktop.state("gtk3-lists")


def test_scroll_passes_every_row_and_tells_the_end(desktop):
    window = desktop.open("gtk3-lists")
    reply = desktop.call("scroll", pages=3)
    assert "as far as asked" in reply
    numbers = [int(n) for n in re.findall(r'row "Invoice (\d+)', window + reply)]
    in_one_view = len(re.findall("row ", window))
    assert sorted(set(numbers)) == list(range(1, max(numbers) + 1))
    assert 3.5 * in_one_view <= max(numbers) <= 4.5 * in_one_view

    assert "reached the end" in desktop.call("scroll", direction="up", milliseconds=9000)
    assert "Did not scroll up" in desktop.call("scroll", direction="up")
    buttons = desktop.call("scroll", elementID=element(window, "Button 2"), pages=9)
    assert "reached the end" in buttons
    assert '"Button 50"' in buttons


def test_coordinates_are_pixels_of_the_screenshot(desktop):
    desktop.open("key-counter")
    desktop.do("click", x=30, y=40)
    desktop.do("right_click", x=200, y=100)
    desktop.do("drag", x=100, y=200, toX=300, toY=250)
    assert "400x300" in desktop.fails("INVALID_ARGUMENT", "perform", x=401, y=5)
    assert desktop.journal("key-counter") == [
        *({"button-press": [1, 30, 40]}, {"button-release": [1, 30, 40]}),
        *({"button-press": [3, 200, 100]}, {"button-release": [3, 200, 100]}),
        *({"button-press": [1, 100, 200]}, {"button-release": [1, 300, 250]}),
    ]
