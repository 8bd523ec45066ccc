"""Reading and acting in covered Wayland windows, while the person stays in their editor."""

import re

import pytest
from support.compositors import click_and_lose_focus
from support.driver import element
from support.waiting import eventually

PRIVATE = "use a private desktop"


def test_windows_are_listed_from_the_bus_as_they_come_and_go(person, host, window_of):
    form = person.open("gtk3_form.py")
    first = window_of(form)
    eventually(lambda: '"The person\'s editor" ⭐ (ACTIVE)' in host.call("list_windows"))
    assert 'gtk3-form (gtk3-form):\n  - Window: "GTK3 Form"\n' in host.call("list_windows")
    assert "Left out: Wayland apps that were started without" in host.call("list_windows")
    assert f"Stable Window ID: {first}\n" in host.open("gtk3-form")
    assert 'button "OK"' in host.read(windowID=f"{form.pid}/GTK3 Form")
    assert person.is_undisturbed()

    click_and_lose_focus(host, "Twin")
    assert "The twin" in host.read()
    assert first in host.fails(
        "AMBIGUOUS_WINDOW", "read_screen_ax", windowID=f"{form.pid}/GTK3 Form"
    )

    form.kill()
    eventually(lambda: "(1 total)" in host.call("list_windows"))
    host.fails("WINDOW_NOT_FOUND", "perform", action="type", text="astray")
    eventually(lambda: len(person.windows()) == 1)  # The twin had the focus until sway let it go.
    assert person.is_undisturbed()


@pytest.mark.parametrize("app", ["gtk3-form", "gtk4-form"])
def test_a_form_is_filled_and_its_password_stays_hidden(person, host, window_of, app):
    form = host.read(windowID=window_of(person.open(app.replace("-", "_") + ".py")))
    name, password = element(form, "Name"), element(form, "Password")

    host.do("fill", name, text="hé😀")
    host.do("type", name, text="a中😀")
    assert '= "hé😀a中😀z"' in host.do("type", name, text="z")
    replies = [
        host.do("fill", password, text="hunter2"),
        host.do("type", password, text="-swordfish"),
        host.read(),
        host.read(scope="all"),
        host.read(elementID=password),
    ]

    assert person.state(app) == {"name": "hé😀a中😀z", "password": "hunter2-swordfish"}
    assert not re.search("hunter|swordfish", "".join(replies))
    assert 'password "Password" [filled' in replies[2]
    assert "No match" in host.read(query="hunter2")
    assert person.is_undisturbed()


def test_gtk3_values_choices_and_a_dialog_that_runs_its_own_loop(person, host, window_of):
    host.read(windowID=window_of(person.open("gtk3_form.py")))

    host.do("select", "Colour", text="Blue")
    host.do("fill", "Volume", text="30")
    assert 'now holds "50"' in host.fails(
        "VALUE_CHANGED", "perform", action="fill", elementID="Count", text="70"
    )
    host.fails("NOT_ACTIONABLE", "perform", elementID="Locked")
    assert "checked" in host.do("click", "Agree")
    assert person.state("gtk3-form") == {"colour": "Blue", "volume": 30, "count": 50, "agree": True}
    host.do("click", element(host.do("click", element(host.read(), "Insert above")), "Danger"))
    assert person.state("gtk3-form")["pressed"] == "Danger"
    assert person.is_undisturbed()

    dialog = click_and_lose_focus(host, "Ask")
    assert person.focused() != person.editor
    assert "held by the dialog" in host.fails("NOT_ACTIONABLE", "perform", elementID="OK")
    assert "Window closed" in host.do("click", element(dialog, "Yes"))
    assert person.state("gtk3-form")["sure"] is True
    assert {"pressed": "OK"} not in person.journal("gtk3-form")


def test_gtk4_text_goes_in_at_the_caret_and_its_switches_are_refused(person, host, window_of):
    form = host.read(windowID=window_of(person.open("gtk4_form.py")))

    host.do("type", element(form, "Notes"), text="é\nand ")
    choice = {"action": "select", "text": "Blue"}
    for name, more in [("Agree", {}), ("Wi-Fi", {}), ("Colour", choice)]:
        refusal = host.fails("NOT_DELIVERED", "perform", elementID=element(form, name), **more)
        assert PRIVATE in refusal

    assert person.state("gtk4-form") == {"notes": "é\nand first line\nsecond line", "caret": 6}
    assert person.is_undisturbed()


def test_qt_takes_values_and_a_modal_dialog_but_no_edit_that_it_would_miss(person, host, window_of):
    form = host.read(windowID=window_of(person.open("qt_form.py")))

    host.do("fill", "Volume", text="30")
    host.do("fill", "Count", text="7")
    refusals = [
        host.fails("NOT_DELIVERED", "perform", elementID=element(form, "City 3")),
        host.fails("NOT_DELIVERED", "perform", action="fill", elementID="Name", text="Alex"),
        host.fails("NOT_DELIVERED", "perform", action="type", elementID="Password", text="x"),
        host.fails("NOT_DELIVERED", "perform", action="select", elementID="Colour", text="Blue"),
        host.fails("NOT_DELIVERED", "perform", action="select", text="File > Recent > First"),
    ]
    assert all(PRIVATE in refusal.lower() for refusal in refusals)
    assert not re.search("Alex|filled", host.read())
    assert person.state("qt-form") == {"volume": 30, "count": 7}
    assert person.is_undisturbed()

    dialog = click_and_lose_focus(host, "Ask")
    assert "held by the dialog" in host.fails("NOT_ACTIONABLE", "perform", elementID="Agree")
    host.do("click", element(dialog, "Yes"))
    assert person.state("qt-form")["sure"] is True
    assert "agree" not in person.state("qt-form")


def press_a_row_and_a_button(host, window):
    host.do("click", element(window, "Pear"))
    host.call("perform_sequence", steps=[{"elementID": element(window, "Press")}] * 3)


def test_gtk3_tabs_rows_buttons_and_closed_menus(person, host, window_of):
    window = host.read(windowID=window_of(person.open("gtk_pages.py", "3")))

    assert "Page Two" in host.do("click", element(window, "Two", "tab"))
    press_a_row_and_a_button(host, window)
    assert person.journal("gtk-pages").count({"pressed": True}) == 3
    assert person.state("gtk-pages") == {"tab": 1, "fruit": 1, "pressed": True}

    host.do("select", text="File > Mark")
    for path, reason in [("File > Export", "opens a window"), ("File > Paste", "clipboard")]:
        assert reason in host.fails("NOT_DELIVERED", "perform", action="select", text=path)
    assert '"Mark"' in host.fails("NOT_ACTIONABLE", "perform", action="select", text="File")
    assert [entry for entry in person.journal("gtk-pages") if "menu" in entry] == [{"menu": "mark"}]

    # Its popover is part of its window, so it grabs no keyboard.
    assert "[checked]" in host.do("click", "More")
    assert person.is_undisturbed()


def test_gtk4_rows_and_buttons_work_and_its_tabs_and_menus_are_refused(person, host, window_of):
    window = host.read(windowID=window_of(person.open("gtk_pages.py", "4")))

    for name in ("Two", "File", "More"):
        assert PRIVATE in host.fails("NOT_DELIVERED", "perform", elementID=element(window, name))
    refusal = host.fails("NOT_DELIVERED", "perform", action="select", text="File > Mark")
    assert PRIVATE in refusal.lower()
    assert "Page Two" not in window
    assert "Page Two" in host.read(scope="all")
    press_a_row_and_a_button(host, window)

    assert person.journal("gtk-pages").count({"pressed": True}) == 3
    assert person.state("gtk-pages") == {"fruit": 1, "pressed": True}
    assert person.is_undisturbed()
