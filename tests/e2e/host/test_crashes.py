"""Whenever the desktop process is killed, the person can go on, and all else is put back."""

import os
import random
import signal
import threading

import psutil
import pytest
from support.driver import pid_in, window_id
from support.waiting import eventually

from deskhand.environments import local

CJK = "".join(chr(0x4E00 + index) for index in range(300))
STEPS = [
    {"action": "type", "text": f"Abc {CJK[:40]}"},
    {"action": "right_click", "x": 30, "y": 30},
    {"action": "drag", "x": 60, "y": 60, "toX": 300, "toY": 200},
    {"shortcut": "ctrl+shift+k"},
    {"action": "double_click", "x": 200, "y": 100},
    {"action": "type", "text": CJK},
]
KILLS = int(os.environ.get("HOST_KILLS", "4"))


def accessibility_is_on(person):
    question = ("org.freedesktop.DBus.Properties.Get", "string:org.a11y.Status", "string:IsEnabled")
    return "true" in person.run(
        "dbus-send", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus", *question
    )


def untouched(person):
    now = person.surroundings()
    return {name: now[name] for name in now if not name.endswith("received")}


def desktop_and_keeper(host):
    """Both are checked to be this test's own, because they are about to get a signal."""
    desktop = host.process()
    keeper = desktop.parent()
    for each in (desktop, keeper):
        assert each.cmdline()[-2:] == ["deskhand.linux.daemon.keeper", "host"]
        assert each.environ()["DESKHAND_HOME"] == os.environ["DESKHAND_HOME"]
    return desktop, keeper


def can_type_and_click(person):
    keys, clicks = person.received("key"), person.received("click")
    person.tap(24)
    person.click()
    person.has_received("key", [*keys, "q"])
    person.has_received("click", [*clicks, [700, 850]])


def keys_down(journal):
    down = set()
    for entry in journal:
        if "down" in entry:
            down.add(entry["down"]["code"])
        elif "up" in entry:
            down.discard(entry["up"]["code"])
    return down


@pytest.mark.timeout(600)
def test_sigkill_at_random_moments_of_input(person, connect, portal):
    opened = connect("host").open("key-counter")
    window, before = window_id(opened), untouched(person)
    chance = random.Random(5)
    for number in range(KILLS):
        host = connect("host")
        desktop, keeper = desktop_and_keeper(host)
        seen = len(person.journal("key-counter"))
        arguments = {"steps": chance.sample(STEPS, len(STEPS)) * 3, "windowID": window}
        call = portal.start_task_soon(host.client.call, "perform_sequence", arguments)
        eventually(lambda seen=seen: len(person.journal("key-counter")) > seen)
        threading.Event().wait(chance.uniform(0, 0.7))  # The random moment.
        # Every other time there is no keeper left, and the repair falls to the next start.
        if number % 2:
            keeper.suspend()
        desktop.kill()
        if number % 2:
            keeper.kill()
        assert call.exception().code == "UNAVAILABLE"

        can_type_and_click(person)
        connect("host").call("list_windows")
        assert untouched(person) == before, f"after kill {number}"
    assert psutil.Process(pid_in(opened)).is_running()
    connect("host").do("type", text="ok", windowID=window)
    downs = [entry["down"]["key"] for entry in person.journal("key-counter") if "down" in entry]
    assert downs[-2:] == ["o", "k"]


def test_a_suspended_desktop_process_does_not_keep_their_keyboard(person, host, portal):
    host.open("key-counter")
    desktop, _ = desktop_and_keeper(host)
    call = portal.start_task_soon(host.client.call, "perform_sequence", {"steps": [STEPS[2]] * 2})
    eventually(lambda: person.journal("key-counter"))
    desktop.send_signal(signal.SIGSTOP)
    can_type_and_click(person)
    call.result()


def test_cancel_leaves_nothing_changed(person, host, portal):
    host.open("key-counter")
    before = untouched(person)
    call = portal.start_task_soon(
        host.client.call, "perform", {"action": "type", "text": CJK * 300}
    )
    eventually(lambda: person.journal("key-counter"))
    call.cancel()
    eventually(lambda: untouched(person) == before)
    eventually(lambda: not keys_down(person.journal("key-counter")))


def test_leaving_keeps_their_apps_and_puts_the_switch_back(person, host, monkeypatch):
    monkeypatch.setenv("MADE_UP_API_KEY", "made up")
    assert not accessibility_is_on(person)
    app = psutil.Process(pid_in(host.open("gtk3-form")))
    host.do("type", text="unsaved")
    assert accessibility_is_on(person)
    assert "API_KEY" not in " ".join(app.environ())

    before = untouched(person)
    local.stop("host")
    can_type_and_click(person)
    assert untouched(person) == before
    assert not accessibility_is_on(person)
    assert app.status() != psutil.STATUS_ZOMBIE
    assert '= "unsaved"' in host.open("gtk3-form")


def test_no_second_cursor_stays_in_view(person, host):
    host.open("gtk3-form")
    host.do("click", "OK")
    eventually(lambda: person.agents_pointer() == (1439, 899))


def test_without_a_display_the_error_says_so(host, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert "DISPLAY" in host.fails("UNAVAILABLE", "list_windows")
