"""What Wayland forbids, and apps that are frozen or blocked."""

import signal

import psutil
from support.driver import CALLS_ON_A_WINDOW
from support.waiting import eventually

NEEDING_A_DEVICE = [
    ("perform", {"action": "double_click", "elementID": "OK"}),
    ("perform", {"action": "right_click", "elementID": "Name"}),
    ("perform", {"action": "hover", "elementID": "OK"}),
    ("perform", {"action": "drag", "elementID": "Volume", "toElementID": "OK"}),
    ("perform", {"action": "shortcut", "shortcut": "space"}),
    ("perform", {"action": "type", "elementID": "Name", "text": "sent\n"}),
    ("perform", {"action": "type", "elementID": "OK", "text": " "}),
    ("perform", {"elementID": "Colour"}),
    ("perform", {"x": 50, "y": 50}),
    ("scroll", {}),
    ("open_app", {"bundleId": "mousepad"}),
    ("open_urls", {"urls": ["http://127.0.0.1:9/"]}),
]


def test_what_needs_keys_a_pointer_or_a_new_window_is_refused(person, host, window_of):
    host.read(windowID=window_of(person.open("gtk3_form.py")))

    for tool, arguments in NEEDING_A_DEVICE:
        assert "use a private desktop" in host.fails("NOT_DELIVERED", tool, **arguments).lower()
    assert "use a private desktop" in host.fails("CAPTURE_FAILED", "computer_use_screenshot")

    assert person.journal("gtk3-form") == person.journal("persons-editor") == []
    assert len(person.windows()) == 2
    assert person.is_undisturbed()


def test_a_frozen_app_holds_up_no_other(person, host, window_of, connect, portal):
    frozen = person.open("gtk3_form.py")
    other = connect("host")
    host.read(windowID=window_of(frozen))
    other.read(windowID=window_of(person.open("qt_form.py")))
    frozen.send_signal(signal.SIGSTOP)
    eventually(lambda: psutil.Process(frozen.pid).status() == psutil.STATUS_STOPPED)

    read = portal.start_task_soon(host.client.call, "read_screen_ax", {})
    assert "GTK3 Form" in other.call("list_windows")
    other.do("click", "Agree")
    host.fails("NOT_RESPONDING", "perform", elementID="OK")
    assert not read.done()
    assert read.exception().code == "NOT_RESPONDING"
    assert person.state("qt-form") == {"agree": True}

    frozen.send_signal(signal.SIGCONT)
    assert 'button "OK"' in host.read()
    assert person.journal("gtk3-form") == []


def test_a_password_manager_is_refused_also_when_the_person_is_in_it(person, host):
    manager = person.open("keepassxc")
    eventually(lambda: "blocked" in host.call("list_windows"))
    hidden = "KeePassXC (org.keepassxc.KeePassXC):\n  - Window: (blocked; title hidden)"
    assert hidden in host.call("list_windows")
    host.fails("BLOCKED_APP", "open_app", bundleId="KeePassXC")

    person.run("swaymsg", f"[pid={manager.pid}] focus")
    eventually(lambda: host.call("list_windows").split("\n\n")[1].startswith(hidden))
    for window in (None, f"{manager.pid}/KeePassXC", f"{manager.pid}/a wrong guess"):
        for tool, arguments in CALLS_ON_A_WINDOW:
            host.fails("BLOCKED_APP", tool, windowID=window, **arguments)
