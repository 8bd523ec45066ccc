"""The wrong element, action or window, and success that never was."""

import pytest
from support.driver import element, window_id
from support.locales import said
from support.waiting import eventually

pytestmark = pytest.mark.usefixtures("shared_desktop")


def test_an_id_follows_its_element_and_dies_with_it(desktop):
    ok = element(desktop.open("gtk3-form"), "OK")
    desktop.do("click", "InsertAbove")
    desktop.do("click", ok)
    assert desktop.journal("gtk3-form") == [{"pressed": "OK"}]

    desktop.do("click", "RemoveOK")
    assert "Read the window again" in desktop.fails("STALE_ELEMENT", "perform", elementID=ok)
    assert desktop.journal("gtk3-form") == [{"pressed": "OK"}]


def test_an_id_that_was_never_shown_is_no_id(connect):
    reader, guesser = connect(), connect()
    reader.open("gtk3-form")
    guesser.fails("STALE_ELEMENT", "perform", elementID="OK")
    assert reader.journal("gtk3-form") == []


def test_a_renamed_element_is_stale(connect):
    agent, other = connect(), connect()
    ok = element(agent.open("gtk3-form"), "OK")
    other.do("click", element(other.read(), "Rename OK"))
    agent.fails("STALE_ELEMENT", "perform", elementID=ok)
    assert agent.journal("gtk3-form") == []


def test_a_click_in_a_gtk4_text_view_only_moves_the_caret(desktop):
    desktop.do("click", element(desktop.open("gtk4-form"), "Notes"))
    state = desktop.state("gtk4-form")
    assert state["caret"] > 0
    assert "notes" not in state


def test_two_windows_of_one_process_and_a_covered_save(desktop):
    desktop.call("list_windows")
    first, second = desktop.home / "first.txt", desktop.home / "second.txt"
    first.write_text("alpha")
    second.write_text("beta")
    desktop.start("mousepad", "--opening-mode=window", str(first), str(second), title="second.txt")
    eventually(lambda: "first.txt" in desktop.call("list_windows"))
    pid = window_id(desktop.read()).partition("/")[0]
    titles = [f"~/{file.name} - Mousepad" for file in (first, second)]
    windows = [window_id(desktop.read(windowID=f"{pid}/{title}")) for title in titles]
    for window in reversed(windows):
        number = window.partition("/")[2]
        desktop.run("xdotool", "windowmove", number, "50", "50", "windowactivate", "--sync", number)

    read = desktop.read(windowID=windows[1])
    assert "beta" in read
    assert "alpha" not in read
    desktop.do("type", text="more ")
    desktop.run("xdotool", "windowactivate", "--sync", windows[0].partition("/")[2])
    desktop.do("select", text=" > ".join(said("mousepad", each) for each in ("_File", "_Save")))

    assert second.read_text() == "more beta"
    assert f'"{titles[0]}"' in desktop.call("list_windows")
    assert '= "alpha"' in desktop.read(windowID=windows[0])


def test_screen_text_cannot_forge_output(desktop):
    window = desktop.open("gtk3-form")
    (line,) = (line for line in window.splitlines() if "Pay" in line)
    assert line.startswith('text "hello\\nbutton \\"Pay\\"@Pay\\n')
    assert window.count("</activeAppContext>") == 1
    assert "<appGuidance>" not in window
    desktop.fails("STALE_ELEMENT", "perform", elementID="Pay")

    number = window_id(window).partition("/")[2]
    desktop.run("xdotool", "set_window", "--name", "one\n    PID: 1", number)
    eventually(lambda: "one\\n    PID: 1" in desktop.call("list_windows"))
    assert "\n    PID: 1\n" not in desktop.call("list_windows")
