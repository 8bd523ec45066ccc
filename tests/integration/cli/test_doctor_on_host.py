"""`deskhand doctor --desktop host`, beside a person on X11 and on Wayland."""

import re
import signal
from contextlib import closing

import pytest
from support.commands import deskhand, running
from support.person import PersonsSession
from support.sway import APPS, SwaySession
from support.waiting import eventually
from xcffib import xproto

from deskhand.environments import local
from deskhand.linux.apps.browsers import QUIET_CHROMIUM

SET_UP = ["command", "settings", "variables", "guidance", "folders", "programs", "session"]
SWITCH = (
    "dbus-send",
    "--session",
    "--print-reply",
    "--dest=org.a11y.Bus",
    "/org/a11y/bus",
    "org.freedesktop.DBus.Properties.Get",
    "string:org.a11y.Status",
    "string:IsEnabled",
)


@pytest.fixture(autouse=True)
def no_session(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def person(request, deskhand_home, monkeypatch):
    with closing(request.param(deskhand_home / "person")) as session:
        for name, value in session.environment.items():
            monkeypatch.setenv(name, value)
        yield session
        local.stop("host")


on_x11 = pytest.mark.parametrize("person", [PersonsSession], indirect=True, ids=["x11"])
on_wayland = pytest.mark.parametrize("person", [SwaySession], indirect=True, ids=["wayland"])


def doctor(status=0):
    return deskhand("doctor", "--desktop", "host", status=status)


def parts(report, verdict):
    return re.findall(rf"^{verdict} +(\w+)", report, re.MULTILINE)


def fix_for(report, app):
    return re.search(rf"^ +{app}: (.*)$", report, re.MULTILINE)[1]


def start_covered(person, *command):
    count = len(person.stacking())
    process = person.start(*command)
    eventually(lambda: len(person.stacking()) > count and person.active() != person.editor)
    person.come_back()
    return process


def watch_focus(person):
    """Gives a function that returns each time that the editor has lost the focus since."""
    watcher = person.connect()
    mask = [xproto.EventMask.FocusChange]
    watcher.core.ChangeWindowAttributesChecked(person.editor, xproto.CW.EventMask, mask).check()

    def losses():
        watcher.core.GetInputFocus().reply()
        events = iter(watcher.poll_for_event, None)
        return [(e.mode, e.detail) for e in events if isinstance(e, xproto.FocusOutEvent)]

    return losses


def quit_app(process):
    process.terminate()
    process.wait()


@on_x11
def test_on_x11_everything_is_tried_and_the_person_notices_nothing(person):
    start_covered(person, "xterm")
    before = person.surroundings(), person.run(*SWITCH).split()[-1]
    focus_losses = watch_focus(person)

    report = doctor()

    assert parts(report, "ok") == [*SET_UP, "desktop", "apps", "input", "screenshot", "libreoffice"]
    assert f"X11, on {person.environment['DISPLAY']}" in report
    assert "read: persons-editor" in report
    assert re.search(r"no switch is known for its toolkit: U?XTerm", report)
    assert (person.surroundings(), person.run(*SWITCH).split()[-1]) == before
    assert focus_losses() == []
    assert running() == {}


@on_x11
@pytest.mark.slow
def test_on_x11_the_command_given_makes_an_app_readable(person):
    silent = start_covered(
        person, "env", "NO_AT_BRIDGE=1", "/usr/bin/python3", "-B", APPS / "gtk3_form.py"
    )
    deskhand("call", "--desktop", "host", "read_screen_ax")
    in_use = running()

    report = doctor(status=1)

    assert parts(report, "FAIL") == ["apps"]
    assert "no tree until restarted: gtk3-form\n" in report
    assert running() == in_use
    assert "The person's editor" in deskhand("call", "--desktop", "host", "read_screen_ax")
    quit_app(silent)
    eventually(lambda: len(person.stacking()) == 1)
    start_covered(person, "env", "NO_AT_BRIDGE=1", "sh", "-c", fix_for(report, "gtk3-form"))
    assert "read: gtk3-form, persons-editor" in doctor()


@on_wayland
@pytest.mark.slow
def test_on_wayland_apps_off_the_bus_are_found_and_their_commands_work(person):
    flags = ("--ozone-platform=wayland", "--no-sandbox", *QUIET_CHROMIUM, "about:blank")
    silent = [person.open("gtk4_form.py", GTK_A11Y="none"), person.open("chromium", *flags)]

    report = doctor(status=1)

    assert parts(report, "FAIL") == ["apps"]
    assert parts(report, "skip") == ["compositor", "input", "screenshot", "model"]
    assert "no tree until restarted: Chromium Web Browser, gtk4-form\n" in report
    assert person.is_undisturbed()

    for process in silent:
        quit_app(process)
    person.open("sh", "-c", fix_for(report, "gtk4-form"), GTK_A11Y="none")
    person.open("sh", "-c", fix_for(report, "Chromium Web Browser") + ' "$@"', "sh", *flags)
    person.open("xterm")
    person.open("gtk3_form.py").send_signal(signal.SIGSTOP)

    report = doctor()

    assert "read: Chromium Web Browser, gtk4-form, persons-editor\n" in report, report
    assert "not responding: gtk3-form\n" in report
    assert re.search(r"captured U?XTerm", report)
    assert person.is_undisturbed()


def test_outside_a_session_it_says_where_to_run_it():
    report = doctor(status=1)

    assert parts(report, "FAIL") == ["session"]
    assert "Fix: Run this in a terminal of your graphical session." in report


@on_x11
def test_a_display_that_does_not_let_us_in_is_named(person, monkeypatch, tmp_path):
    monkeypatch.setenv("XAUTHORITY", str(tmp_path / "none"))

    report = doctor(status=1)

    assert parts(report, "FAIL") == ["desktop"]
    assert "Check DISPLAY and XAUTHORITY" in report
