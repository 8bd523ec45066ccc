"""The kinds of fault that the background makes harder."""

import os
import signal

import psutil
import pytest
from support.driver import element, pid_in, window_id
from support.matrix import picture
from support.waiting import eventually


def test_two_covered_windows_of_one_process(person, host):
    first, second = person.home / "first.txt", person.home / "second.txt"
    first.write_text("alpha")
    second.write_text("beta")
    host.call("list_windows")
    pid = person.start("mousepad", "--opening-mode=window", str(first), str(second)).pid
    eventually(lambda: all(file.name in host.call("list_windows") for file in (first, second)))
    person.come_back()
    for file, text in ((second, "more "), (first, "less ")):
        folder = "~" if os.geteuid() else person.home  # Mousepad shows root whole paths.
        host.read(windowID=f"{pid}/{folder}/{file.name} - Mousepad")
        host.do("type", text=text)
        host.do("select", text="File > Save")
    eventually(lambda: (first.read_text(), second.read_text()) == ("less alpha", "more beta"))
    assert person.active() == person.editor
    assert person.received("key") == []


def test_pictures_with_a_dropdown_open_and_half_off_screen(person, host):
    form = host.open("qt-form")
    window = window_id(form)
    closed = picture(host, window)
    assert '"Green"' in host.do("click", element(form, "Colour"))
    assert picture(host, window).height > closed.height
    host.do("shortcut", shortcut="escape")

    person.run("xdotool", "windowmove", "--sync", window.partition("/")[2], "1300", "800")
    hidden_part = (200, 0, *closed.size)
    before = picture(host, window).crop(hidden_part).tobytes()
    host.do("fill", element(form, "Volume"), text="100")
    eventually(lambda: picture(host, window).crop(hidden_part).tobytes() != before)


@pytest.mark.slow
def test_many_loans_of_their_keycodes_into_a_busy_page(person, host, site):
    page = host.call("open_urls", urls=[site.url("widgets.html")])
    keymap = person.keymap()
    text = "naïve 👍🏽" + "".join(chr(0x4E00 + 7 * index) for index in range(120))
    host.do("type", element(page, "Busy"), text=text)
    eventually(lambda: len(site.state.get("busy", "")) >= len(text))
    assert site.state["busy"] == text
    assert person.keymap() == keymap


def test_an_app_that_freezes_in_mid_action_does_not_hold_up_the_person(person, host, portal):
    app = psutil.Process(pid_in(host.open("key-counter")))
    long_text = {"action": "type", "text": "a\n" * 40_000}
    call = portal.start_task_soon(host.client.call, "perform", long_text)
    eventually(lambda: person.journal("key-counter"))
    app.send_signal(signal.SIGSTOP)
    try:
        person.tap(24)
        person.has_received("key", ["q"])
        assert call.exception().code == "NOT_RESPONDING"
        assert "Key Counter" in host.call("list_windows")
    finally:
        app.kill()
