"""XWayland and native windows side by side, with the person in a native window over them all."""

import json
import re
import time

import pytest
from support.compositors import click_and_lose_focus, install_extension
from support.driver import element, window_id
from support.launches import install_services, open_launcher
from support.matrix import APPS, DELIVERED, PYTHON, SUBJECTS, picture
from support.model_server import call
from support.tasks import play
from support.waiting import eventually

from deskhand.agent.outcome import Stop
from deskhand.config.settings import config_file
from deskhand.linux.host.focus_guard import LONGEST_FREEZE
from deskhand.linux.wayland.link import CompositorLink
from deskhand.linux.wayland.xwayland import XWaylandGuard
from deskhand.linux.x11.display import Display

FORM = (*PYTHON, str(APPS / "gtk3_form.py"))
A = 38


def listed(host, process):
    pattern = rf"Stable Window ID: ({process.pid}/\d+)"
    return eventually(lambda: re.search(pattern, host.call("list_windows")))[1]


def test_mutter_alone_delivers_input_and_refuses_what_would_open_a_window(log_in, host, site):
    person = log_in("mutter-wayland")
    app = SUBJECTS["GTK 3"](host, person, site)

    for action in ("click", "right click", "Unicode type", "shortcut", "scroll"):
        assert app.try_action(action) == DELIVERED
    host.fails("NOT_DELIVERED", "open_app", bundleId="mousepad")
    host.fails("NOT_DELIVERED", "open_urls", urls=[site.url("blank.html")])
    host.fails("NOT_DELIVERED", "perform", action="shortcut", shortcut="ctrl+o")

    assert app.check_surroundings() == app.before
    person.tap(A)
    person.has_received("key", ["a"])
    click_and_lose_focus(host, app.id_of("Ask"))


@pytest.mark.slow
@pytest.mark.parametrize("script", ["gtk3_form.py", "gtk4_form.py", "qt_form.py"])
def test_the_command_in_a_native_windows_refusal_makes_it_workable(log_in, host, script):
    person = log_in("mutter-wayland")
    host.call("list_windows")
    person.environment["QT_QPA_PLATFORM"] = "wayland"
    native = person.open(*PYTHON, str(APPS / script), native=True)
    keys = {"action": "shortcut", "shortcut": "z"}

    refusal = host.fails("NOT_DELIVERED", "perform", windowID=listed(host, native), **keys)
    native.kill()
    command = json.loads(re.search(r'run (".*"), after', refusal)[1])
    restarted = person.start("sh", "-c", f"exec env {command}")
    eventually(person.x_windows)
    person.come_back()

    host.do("click", element(host.read(windowID=listed(host, restarted)), "Name"))
    host.call("perform", **keys)
    eventually(lambda: person.state(script[:-3].replace("_", "-")).get("name") == "z")
    assert person.received("key") == []


@pytest.mark.slow
@pytest.mark.parametrize("compositor", ["gnome-shell", "kwin"])
@pytest.mark.parametrize("app", ["gtk3-form", "gtk4-form", "qt-form"])
def test_an_app_is_started_under_xwayland_behind_the_person(log_in, host, compositor, app):
    person = log_in(compositor, prepare=install_extension if compositor == "gnome-shell" else None)

    form = host.open(app)
    host.do("click", element(form, "Name"))
    host.do("shortcut", shortcut="z")

    eventually(lambda: person.state(app).get("name") == "z")
    assert person.stacking() == [int(window_id(form).partition("/")[2]), person.editor]
    person.tap(A)
    person.has_received("key", ["a"])


@pytest.mark.slow
def test_with_the_extension_native_windows_are_listed_captured_and_open_dialogs(log_in, host):
    person = log_in("gnome-shell", prepare=install_extension)
    host.call("list_windows")
    silent = person.open(
        "env", "NO_AT_BRIDGE=1", *PYTHON, str(APPS / "matrix_gtk.py"), "3", native=True
    )
    form = person.open(*FORM, native=True)

    listing = host.call("list_windows")
    assert re.findall(r"  PID: (\d+)", listing) == [
        str(pid) for pid in (person.editor_pid, form.pid, silent.pid)
    ]
    assert "Left out" not in listing
    assert "No accessibility tree" in host.read(windowID=listed(host, silent))
    assert len(picture(host, listed(host, silent)).getcolors(2**24)) > 2

    host.read(windowID=listed(host, form))
    host.do("click", element(host.do("click", "Ask"), "Yes"))
    assert person.state("gtk3-form")["sure"] is True
    person.tap(A)
    person.has_received("key", ["a"])


@pytest.mark.slow
def test_mutter_alone_tells_of_a_focus_lost_to_what_the_bus_started(log_in, host):
    person = log_in("mutter-wayland")
    host.call("list_windows")
    install_services(person)
    launcher = listed(host, person.open(*PYTHON, str(APPS / "launch_pad.py")))

    click_and_lose_focus(host, element(host.read(windowID=launcher), "Bus"))
    assert person.active() != person.editor


@pytest.mark.slow
def test_a_native_window_that_the_agent_brings_up_needs_approval(log_in, host):
    person = log_in("gnome-shell", prepare=install_extension)
    open_launcher(person, host)
    config_file().write_text("version = 1\nallowed_apps = ['launch-pad']\n")

    def behaviour():
        launcher = yield call("open_app", bundleId="launch-pad")
        yield call("perform", elementID=element(launcher, "Bus"))
        eventually(lambda: "Bus 1" in host.call("list_windows"))
        (window,) = (w for w in host.send("list_windows", {}).windows if w.title == "Bus 1")
        assert int(window.id.partition("/")[2]) not in person.x_windows()
        yield call("read_screen_ax", windowID=window.id)

    assert play(behaviour(), desktop="host")[0].stop is Stop.DENIED
    assert person.active() == person.editor


def test_no_menu_can_take_the_persons_pointer_just_after_a_click(log_in):
    person = log_in("mutter-wayland")
    display = Display(person.environment["DISPLAY"], person.cookie, is_xwayland=True)
    guard = XWaylandGuard(display, CompositorLink({}))
    guard.watch([])
    with guard.app_at_work():
        with guard.pointer_pinned() as pinned:
            clicked_at = time.monotonic()
        # As Chromium's menus do. Status 0 is a success.
        while person.x.core.GrabPointer(False, person.root, 0, 1, 1, 0, 0, 0).reply().status:
            if time.monotonic() > clicked_at + LONGEST_FREEZE:
                break
        waited = time.monotonic() - clicked_at
    guard.stop()
    assert pinned
    assert waited >= LONGEST_FREEZE


def test_a_covered_gtk_4_window_is_captured_as_it_is_now(log_in, host, site):
    app = SUBJECTS["GTK 4"](host, log_in("mutter-wayland"), site)

    def ink_of(text):
        app.do("fill", app.id_of("Name"), text=text)
        return sum(picture(host, app.window).convert("L").histogram()[:100])

    for _ in range(2):
        assert ink_of("WWWWWWWW") > ink_of("") + 100  # More than a caret has.
