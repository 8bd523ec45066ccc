"""Whose a new window is, and what happens when one of the agent's gets the person's keys."""

import pytest
from support.driver import element, window_id
from support.launches import WAYS, bring_up, open_in_nautilus, open_launcher
from support.matrix import APPS, PYTHON
from support.model_server import call, finish
from support.tasks import play
from support.typist import KEYCODES, Typist
from support.waiting import eventually

from deskhand.agent.outcome import Stop
from deskhand.config.settings import config_file

ALT = 64
LAUNCH_AS_A_PANEL = """
import gi
gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, Gio, Gtk
context = Gdk.Display.get_default().get_app_launch_context()
Gio.DesktopAppInfo.new("test.Bus.desktop").launch([], context)
Gtk.main()
"""


def allow(*apps):
    config_file().write_text(f"version = 1\nallowed_apps = {list(apps)}\n")


@pytest.mark.parametrize(
    "ways", [WAYS[:4], pytest.param(WAYS[4:], marks=pytest.mark.slow)], ids=["prompt", "slow"]
)
def test_what_the_agent_brings_up_gets_none_of_their_keys(person, host, ways):
    launcher = open_launcher(person, host)
    with Typist(person, at_least=100) as typist:
        for way in ways:
            bring_up(person, host, launcher, way)
    person.has_received("key", typist.typed)
    assert person.journal("latecomer") == []


@pytest.mark.slow
def test_nor_does_the_editor_that_nautilus_opens(person, host, tmp_path):
    (file := tmp_path / "letter.txt").write_text("Dear\n")
    with Typist(person, at_least=100) as typist:
        host.do("type", text="Oh ", windowID=open_in_nautilus(person, host, file))
        host.do("shortcut", shortcut="ctrl+s")
        eventually(lambda: file.read_text() != "Dear\n")
    assert file.read_text() == "Oh Dear\n"
    person.has_received("key", typist.typed)


def test_nor_a_window_that_comes_as_they_hold_alt(person, host):
    launcher = open_launcher(person, host)
    person.key(ALT, True)
    bring_up(person, host, launcher, "Child 1")


@pytest.mark.slow
def test_nor_a_dialog_that_qt_focuses_as_the_agent_leaves(person, host):
    form = host.open("qt-form")
    with Typist(person, at_least=100) as typist:
        question = host.do("click", element(form, "Ask"))
        eventually(lambda: person.agents_pointer() == (1439, 899))
        host.do("click", element(question, "Yes"))
    person.has_received("key", typist.typed)


def test_it_needs_approval(person, host):
    open_launcher(person, host)
    allow("launch-pad")

    def behaviour():
        launcher = yield call("open_app", bundleId="launch-pad")
        yield call("perform", elementID=element(launcher, "Bus"))
        eventually(lambda: "Bus 1" in host.call("list_windows"))
        (window,) = (w for w in host.send("list_windows", {}).windows if w.title == "Bus 1")
        yield call("perform", action="type", text="x", windowID=window.id)

    assert play(behaviour(), desktop="host")[0].stop is Stop.DENIED
    assert person.journal("latecomer") == []


def test_what_they_start_through_the_bus_is_theirs(person, host):
    launcher = open_launcher(person, host)
    host.do("shortcut", shortcut="escape", windowID=window_id(launcher))
    before = set(person.stacking())
    person.environment["XDG_DATA_HOME"] = str(config_file().with_name("data"))
    person.start(*PYTHON, "-c", LAUNCH_AS_A_PANEL)
    (theirs,) = eventually(lambda: set(person.stacking()) - before)
    host.do("shortcut", shortcut="escape")
    assert person.active() == theirs == person.stacking()[-1]


def test_the_window_that_they_go_back_to_stays_on_top(person, host):
    host.open("key-counter")
    for number in range(3):
        host.do("type", text="a\n")
        person.open(*PYTHON, str(APPS / "latecomer.py"), f"Own{number}", "0")
    host.do("type", text="b")
    assert person.active() == person.editor == person.stacking()[-1]


def lose_a_key(person, thief):
    """As if its app took the focus unasked, and their key came before anybody else could run."""
    core = person.x.core

    def is_free():
        core.GrabServer()
        if is_held := core.GrabKeyboard(False, person.editor, 0, 1, 1).reply().status:
            core.UngrabServerChecked().check()
        return not is_held

    eventually(is_free)
    core.UngrabKeyboard(0)
    core.SetInputFocus(1, thief, 0)
    person.tap(KEYCODES["q"])
    core.UngrabServerChecked().check()


def test_a_task_that_cost_them_a_key_is_not_achieved(person, host):
    allow("key-counter")

    def behaviour():
        window = window_id((yield call("open_app", bundleId="key-counter")))
        yield call("perform", shortcut="enter")
        lose_a_key(person, int(window.partition("/")[2]))
        eventually(lambda: person.active() == person.editor == person.focus())
        yield finish()

    outcome, _, _ = play(behaviour(), desktop="host")
    assert (outcome.stop, person.received("key")) == (Stop.FOCUS_LOST, [])
    assert outcome.text.startswith("Not achieved: FOCUS_LOST")
