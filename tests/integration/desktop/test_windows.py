"""Listing, opening and naming windows, and which one a call means."""

import pytest
from support.driver import element, pid_in, window_id
from support.locales import said, said_by_qt
from support.waiting import eventually

pytestmark = pytest.mark.usefixtures("shared_desktop")


def retitle(desktop, window, title):
    desktop.run("xdotool", "set_window", "--name", title, window.partition("/")[2])
    eventually(lambda: title in desktop.call("list_windows"))


def close(desktop, window):
    desktop.do("shortcut", shortcut="alt+f4", windowID=window)
    eventually(lambda: window not in desktop.call("list_windows"))


def test_list_format(desktop):
    opened = desktop.open("mousepad")
    pid, window = pid_in(opened), window_id(opened)
    title = f"{said('mousepad', 'Untitled')} 1 - Mousepad"
    assert desktop.call("list_windows") == (
        "Open Windows (1 total):\n\n"
        "Mousepad (org.xfce.mousepad):\n"
        f'  - Window: "{title}" ⭐ (ACTIVE)\n'
        f"    Window ID: {pid}/{title}\n"
        f"    Stable Window ID: {window}\n"
        f"    PID: {pid}"
    )


def test_every_name_of_an_app_reuses_its_window(desktop):
    names = (
        "calculator",
        "CALCULATOR",
        "org.gnome.Calculator",
        "Taschenrechner",
        "com.apple.Calculator",
    )
    assert len({window_id(desktop.open(name)) for name in names}) == 1


@pytest.mark.parametrize(
    "name", ["calculater", "gnome-calculator --help", "/usr/bin/gnome-calculator"]
)
def test_only_installed_apps_start(desktop, name):
    assert "org.gnome.Calculator" in desktop.fails("APP_NOT_FOUND", "open_app", bundleId=name)
    assert "(0 total)" in desktop.call("list_windows")


def test_titles_with_slashes_and_digits(desktop):
    form = window_id(desktop.open("gtk3-form"))
    twin = window_id(desktop.do("click", "Twin"))
    pid = form.partition("/")[0]
    message = desktop.fails("AMBIGUOUS_WINDOW", "read_screen_ax", windowID=f"{pid}/GTK3 Form")
    assert form in message
    assert twin in message

    retitle(desktop, twin, "a/b/12")
    assert "The twin" in desktop.read(windowID=f"{pid}/a/b/12")
    retitle(desktop, twin, "12345")
    assert "The twin" in desktop.read(windowID=f"{pid}/12345")
    retitle(desktop, twin, form.partition("/")[2])
    assert "Insert above" in desktop.read(windowID=form)
    assert "not found" in desktop.fails(
        "WINDOW_NOT_FOUND", "read_screen_ax", windowID=f"{pid}/Nope"
    )


def test_each_conversation_keeps_its_own_target_and_ids(connect):
    one, other = connect(), connect()
    one.open("gtk3-form")
    other.open("qt-form")
    one.do("type", text="first")
    other.do("type", text="second")
    assert one.state("gtk3-form") == {"name": "first"}
    assert one.state("qt-form") == {"name": "second"}
    other.fails("STALE_ELEMENT", "perform", elementID="InsertAbove")
    assert "Qt Form" in connect().read()


def test_a_task_stays_on_its_preview_window(connect, portal):
    person, agent = connect(), connect()
    person.open("gtk3-form")
    with portal.wrap_async_context_manager(agent.client.task()):
        person.open("qt-form")
        assert "GTK3 Form" in agent.read()


def test_input_never_slides_on_to_another_window(connect):
    agent, other = connect(), connect()
    other.open("qt-form")
    close(other, window_id(agent.open("gtk3-form")))
    agent.fails("WINDOW_NOT_FOUND", "perform", action="type", text="oops")
    assert agent.journal("qt-form") == []


@pytest.mark.parametrize("app", ["gtk3-form", "qt-form"])
def test_a_modal_dialog_comes_first_and_hands_back(desktop, app):
    window = desktop.open(app)
    dialog = desktop.do("click", element(window, "Ask"))
    assert "(modal dialog)" in desktop.call("list_windows")
    both = desktop.read(windowID=window_id(window))
    assert both.index("Sure?") < both.index('"Agree"')
    assert "held by the dialog" in desktop.fails(
        "NOT_ACTIONABLE", "perform", elementID=element(window, "Agree")
    )

    yes = said_by_qt("QPlatformTheme", "&Yes") if app == "qt-form" else said("gtk30", "_Yes")
    assert "Window closed" in desktop.do("click", element(dialog, yes))
    assert desktop.journal(app) == [{"sure": True}]
    assert window_id(desktop.read()) == window_id(window)


def test_a_window_that_moves_during_a_read_is_read_whole(connect, portal):
    reader, mover = connect(), connect()
    opened = reader.open("gtk3-form")
    pid, number = window_id(opened).split("/")
    mover.run("xdotool", "windowmove", "--sync", number, "0", "0")
    before = reader.read()
    mover.run("kill", "-STOP", str(pid))
    reading = portal.start_task_soon(reader.client.call, "read_screen_ax", {})
    mover.shell(f"xdotool windowmove --sync {number} 800 0; kill -CONT {pid}")
    assert reading.result().text == before


def test_a_minimised_window(desktop):
    window = window_id(desktop.open("gtk3-form"))
    desktop.run("xdotool", "windowminimize", "--sync", window.partition("/")[2])
    eventually(lambda: "(minimised)" in desktop.call("list_windows"))
    desktop.fails("CAPTURE_FAILED", "computer_use_screenshot")
    assert 'button "OK"' in desktop.read()
    desktop.do("click", "OK")
    assert desktop.state("gtk3-form") == {"pressed": "OK"}
