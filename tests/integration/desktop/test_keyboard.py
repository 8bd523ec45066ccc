"""Keys that are doubled, lost, mistranslated or left down."""

import random
import string
from collections import Counter

import pytest
from support.driver import element
from support.waiting import eventually


def pressed(desktop):
    downs = (entry["down"]["key"] for entry in desktop.journal("key-counter") if "down" in entry)
    return [key for key in downs if not key.endswith(("Shift_L", "Control_L", "Caps_Lock"))]


def held(desktop):
    balance = Counter()
    for entry in desktop.journal("key-counter"):
        for kind, event in entry.items():
            balance[event["code"]] += 1 if kind == "down" else -1
    return +balance


def test_a_chord_and_500_keys_arrive_once_each(desktop):
    desktop.open("key-counter")
    text = "".join(random.Random(1).choices(string.printable[:95], k=500))
    desktop.do("shortcut", shortcut="cmd+k")
    desktop.do("type", text=text)
    assert pressed(desktop) == ["ctrl+k", *text]
    assert not held(desktop)


@pytest.mark.parametrize("layout", ["fr", "ru"])
@pytest.mark.parametrize("app", ["gtk3-form", "qt-form"])
@pytest.mark.slow
def test_another_layout_with_caps_lock_on(desktop, layout, app):
    desktop.open(app)
    desktop.do("type", text="é")
    desktop.run("setxkbmap", layout)
    desktop.run("xdotool", "key", "Caps_Lock")
    desktop.do("shortcut", shortcut="ctrl+a")
    desktop.do("type", text="aq:#@/1MÉß")
    assert desktop.state(app)["name"] == "aq:#@/1MÉß"


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
@pytest.mark.slow
def test_500_different_characters_into_a_busy_page(desktop, site, monkeypatch, browser):
    monkeypatch.setenv("DESKHAND_BROWSER", browser)
    page = desktop.call("open_urls", urls=[site.url("widgets.html")])
    text = "naïve 👍🏽" + "".join(chr(0x4E00 + 7 * index) for index in range(500))
    desktop.do("type", element(page, "Busy"), text=text)
    eventually(lambda: len(site.state.get("busy", "")) >= len(text))
    assert site.state["busy"] == text


def test_cancel_stops_a_long_text(desktop, portal):
    desktop.open("key-counter")
    arguments = {"action": "type", "text": "Ab" * 50_000}
    typing = portal.start_task_soon(desktop.client.call, "perform", arguments)
    eventually(lambda: pressed(desktop))
    typing.cancel()
    eventually(typing.done)

    # Input is in order, so any key that outlived the cancel would come after this one.
    desktop.do("type", text="!")
    desktop.call("wait", milliseconds=200)
    keys = pressed(desktop)
    assert keys[-1] == "!"
    assert len(keys) < 50_000
    assert not held(desktop)


def test_keys_stop_when_another_window_takes_the_focus(connect, portal):
    agent, other = connect(), connect()
    form = other.open("gtk3-form")
    agent.open("key-counter")
    arguments = {"action": "type", "text": "x" * 100_000}
    typing = portal.start_task_soon(agent.client.call, "perform", arguments)
    eventually(lambda: pressed(agent))
    number = form.partition("Stable Window ID: ")[2].partition("\n")[0].partition("/")[2]
    agent.run("xdotool", "windowactivate", number)
    assert "lost the keyboard" in str(typing.exception())
    assert agent.journal("gtk3-form") == []
