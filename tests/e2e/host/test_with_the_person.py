"""The person goes on typing and pointing, and notices nothing."""

import random
import string
import threading

import pytest
from support.driver import CALLS_ON_A_WINDOW, element, window_id
from support.launches import WAYS, bring_up, open_in_nautilus, open_launcher
from support.matrix import APPS, PYTHON, UNICODE
from support.typist import KEYCODES, Typist
from support.waiting import eventually

from deskhand.linux.apps.browsers import QUIET_CHROMIUM

AGENTS_TEXT = f"Az 19 {UNICODE}"


def work_a_form(host, person, app):
    window = host.open(app)
    name = element(window, "Name")
    host.do("type", name, text=AGENTS_TEXT)
    host.do("select", element(window, "Colour"), text="Blue")
    host.do("click", element(window, "Agree"))
    expected = {"name": AGENTS_TEXT, "colour": "Blue", "agree": True}
    if app != "gtk4-form":
        for _ in range(3):
            host.do("click", element(host.do("click", element(window, "Ask")), "Yes"))
        expected["sure"] = True
    assert person.state(app) == expected


@pytest.mark.slow
def test_5000_keys_throughout_a_task_with_launches_and_dialogs(person, host, site, tmp_path):
    letter = tmp_path / "letter.txt"
    letter.write_text("\n")
    with Typist(person, at_least=5000) as typist:
        for app in ("gtk3-form", "qt-form", "gtk4-form"):
            work_a_form(host, person, app)

        host.open("mousepad")
        host.do("type", text=AGENTS_TEXT)
        host.do("select", text="File > Save As")
        host.do("type", text=f"{person.home}/note.txt\n")
        eventually(lambda: (person.home / "note.txt").exists())

        launcher = open_launcher(person, host)
        for way in WAYS:
            bring_up(person, host, launcher, way)
        host.do("type", text=AGENTS_TEXT, windowID=open_in_nautilus(person, host, letter))
        host.do("shortcut", shortcut="ctrl+s")
        eventually(lambda: letter.read_text().strip())

        page = host.call("open_urls", urls=[site.url("matrix.html")])
        host.do("fill", element(page, "Name"), text=AGENTS_TEXT)
        host.call("open_urls", urls=[site.url("form.html")])

    person.has_received("key", typist.typed)
    assert person.received("click") == []
    assert (person.home / "note.txt").read_text() == AGENTS_TEXT
    assert letter.read_text().strip() == AGENTS_TEXT
    assert site.state == {"name": AGENTS_TEXT}
    assert person.active() == person.editor == person.stacking()[-1]


def test_500_keys_and_a_chord_arrive_once_each_and_only_there(person, host):
    host.open("key-counter")
    text = "".join(random.Random(1).choices(string.ascii_letters, k=500))
    with Typist(person, at_least=500) as typist:
        host.do("shortcut", shortcut="ctrl+k")
        host.do("type", text=text)
    downs = [entry["down"]["key"] for entry in person.journal("key-counter") if "down" in entry]
    assert [key for key in downs if not key.endswith("_L")] == ["ctrl+k", *text]
    person.has_received("key", typist.typed)


def test_their_clicks_never_fall_through(person, host):
    """They click as fast as they can on the very pixel that the agent clicks under."""
    window = window_id(host.open("key-counter"))
    geometry = person.run("xwininfo", "-id", window.partition("/")[2]).split()
    x, y = (int(geometry[geometry.index(axis) + 1]) + 50 for axis in ("X:", "Y:"))
    person.move(x, y)
    done, clicks = threading.Event(), []

    def click_away():
        while not done.wait(0.45):
            person.click()
            clicks.append([x, y])

    clicker = threading.Thread(target=click_away)
    clicker.start()
    try:
        for _ in range(12):
            host.do("right_click", x=50, y=50)
    finally:
        done.set()
        clicker.join()
    presses = [e["button-press"] for e in person.journal("key-counter") if "button-press" in e]
    assert presses == [[3, 50, 50]] * 12
    person.has_received("click", clicks)


def test_their_caps_lock_and_layout_are_theirs(person, host):
    person.run("setxkbmap", "fr")
    person.run("xdotool", "key", "Caps_Lock")
    for app in ("gtk3-form", "qt-form"):
        host.open(app)
        host.do("type", text="aq:#@/1M")
        assert person.state(app) == {"name": "aq:#@/1M"}
    person.tap(KEYCODES["q"])
    person.has_received("key", ["A"])


def test_they_can_take_the_agents_window(person, host):
    number = window_id(host.open("gtk3-form")).partition("/")[2]
    host.do("fill", "Name", text="agent, ")
    person.run("xdotool", "windowactivate", number)  # As a task bar asks.
    eventually(lambda: person.active() == int(number), 5)
    person.tap(KEYCODES["p"])
    eventually(lambda: person.state("gtk3-form")["name"] == "agent, p")
    host.do("type", text="!")
    assert person.state("gtk3-form")["name"] == "agent, p!"
    assert person.active() == int(number)


def test_an_app_that_they_start_meanwhile_gets_the_focus(person, host):
    host.open("key-counter")
    before = set(person.stacking())
    person.start(*PYTHON, str(APPS / "qt_form.py"))
    (theirs,) = eventually(lambda: set(person.stacking()) - before)
    host.do("type", text="agent")
    assert person.active() == theirs == person.stacking()[-1]
    person.tap(KEYCODES["p"])
    eventually(lambda: person.state("qt-form") == {"name": "p"})


def test_another_window_of_the_process_that_they_are_in_is_refused(person, host):
    host.call("list_windows")
    person.start(*PYTHON, str(APPS / "gtk3_form.py"))
    eventually(lambda: person.active() not in (0, person.editor))
    form = window_id(eventually(lambda: "Twin" in (read := host.read()) and read))
    host.do("click", "Twin")
    eventually(lambda: person.active() != int(form.partition("/")[2]))
    message = host.fails("NOT_DELIVERED", "perform", action="type", text="x", windowID=form)
    assert "same process" in message


@pytest.mark.parametrize("state", ["minimised", "on another workspace"])
def test_a_window_that_is_not_on_screen(person, host, state):
    number = window_id(host.open("gtk3-form")).partition("/")[2]
    command = (
        ("windowminimize", number)
        if state == "minimised"
        else ("set_desktop_for_window", number, "1")
    )
    person.run("xdotool", *command)
    eventually(lambda: f"({state})" in host.call("list_windows"))
    # openbox raises a window that it moves, and the guard undoes that only if the window is new.
    person.come_back()
    before = person.surroundings()

    assert 'button "OK"' in host.open("gtk3-form")
    host.do("fill", "Name", text="unseen")
    host.do("click", "Agree")
    assert state in host.fails("NOT_DELIVERED", "perform", elementID="OK")
    assert state in host.fails("NOT_DELIVERED", "perform", action="type", text="x")
    assert state in host.fails("CAPTURE_FAILED", "computer_use_screenshot")
    assert person.state("gtk3-form") == {"name": "unseen", "agree": True}
    assert person.surroundings() == before


def test_desktop_wide_and_clipboard_commands_are_refused(person, host):
    host.open("mousepad")
    host.do("type", text="words")
    before = person.surroundings()
    for shortcut in ("super+d", "alt+tab", "alt+f4", "ctrl+alt+right", "win"):
        assert "desktop-wide" in host.fails("NOT_DELIVERED", "perform", shortcut=shortcut)
    for shortcut in ("cmd+c", "ctrl+v", "ctrl+x", "shift+insert"):
        assert "fill or type" in host.fails("NOT_DELIVERED", "perform", shortcut=shortcut)
    assert "fill or type" in host.fails(
        "NOT_DELIVERED", "perform", action="select", text="Edit > Paste"
    )
    assert person.surroundings() == before


def test_nor_is_paste_reached_by_a_point_or_a_key(person, host):
    host.open("mousepad")
    host.do("type", text="words")
    before = person.surroundings()
    host.do("click", "Edit")
    host.do("hover", x=300, y=300)
    left, top = (each - 300 for each in person.agents_pointer())

    def place_of(item):
        host.do("hover", item)
        x, y = person.agents_pointer()
        return {"x": x - left, "y": y - top}

    assert "fill or type" in host.fails("NOT_DELIVERED", "perform", **place_of("Paste"))
    for keys in ({"shortcut": "p"}, {"shortcut": "enter"}, {"action": "type", "text": "p"}):
        assert "Click the item" in host.fails("NOT_DELIVERED", "perform", **keys)

    host.do("click", **place_of("DeleteLine"))
    assert '= "p"' in host.do("type", text="p")
    assert person.surroundings() == before


def test_no_file_becomes_a_tab_of_the_window_that_they_are_in(person, host, tmp_path):
    for name in ("theirs.txt", "agents.txt"):
        (tmp_path / name).write_text("")
    person.start("mousepad", tmp_path / "theirs.txt")
    eventually(lambda: "theirs.txt" in host.call("list_windows"))
    eventually(lambda: person.active() != person.editor)
    file = {"path": str(tmp_path / "agents.txt"), "bundleId": "mousepad"}

    assert "nothing was opened" in host.fails("NOT_DELIVERED", "open_app", **file)
    assert "agents.txt" not in host.read()

    person.come_back()
    assert "agents.txt" in host.call("open_app", **file)


def test_urls_never_open_in_their_own_browser(person, host, site):
    profile = f"--user-data-dir={person.home / 'profile'}"
    theirs = person.start(
        "chromium", *QUIET_CHROMIUM, "--no-sandbox", profile, site.url("long.html")
    )
    eventually(lambda: "Long - Chromium" in host.call("list_windows"))
    page = host.call("open_urls", urls=[site.url("form.html")])
    assert 'entry "First name"' in page
    assert not window_id(page).startswith(f"{theirs.pid}/")
    assert "Long - Chromium" in host.call("list_windows")


def test_keepassxc_is_refused_as_their_frontmost_window(person, host):
    host.call("list_windows")
    manager = person.start("keepassxc")
    eventually(lambda: person.active() not in (0, person.editor))
    assert "(blocked; title hidden)" in host.call("list_windows")
    host.fails("BLOCKED_APP", "open_app", bundleId="keepassxc")
    for window in (None, f"{manager.pid}/{person.active()}"):
        for tool, arguments in CALLS_ON_A_WINDOW:
            host.fails("BLOCKED_APP", tool, windowID=window, **arguments)
