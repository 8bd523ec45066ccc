"""The person types in a native window under GNOME Shell, throughout a task."""

from types import SimpleNamespace

import pytest
from support.compositors import install_extension
from support.driver import element
from support.launches import WAYS, bring_up, open_in_nautilus, open_launcher
from support.typist import Typist
from support.waiting import eventually


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_5000_keys_through_launches_and_dialogs(log_in, connect, site, tmp_path):
    person, host = log_in("gnome-shell", prepare=install_extension), connect("host")
    (letter := tmp_path / "letter.txt").write_text("Dear\n")
    # The session needs the pointer, to find out which window is on top.
    keyboard = SimpleNamespace(key=person.key, tap=person.tap, move=lambda x, y: None)

    with Typist(keyboard, at_least=5000) as typist:
        for app in ("gtk3-form", "qt-form"):
            form = host.open(app)
            host.do("type", element(form, "Name"), text="Ada")
            for _ in range(3):
                host.do("click", element(host.do("click", element(form, "Ask")), "Yes"))
            assert person.state(app) == {"name": "Ada", "sure": True}

        host.open("mousepad")
        host.do("type", text="A note")
        host.do("select", text="File > Save As")
        host.do("type", text=f"{person.home}/note.txt\n")
        eventually((person.home / "note.txt").exists)

        launcher = open_launcher(person, host)
        for way in WAYS:
            bring_up(person, host, launcher, way)
        editor = open_in_nautilus(person, host, letter)
        assert host.send("computer_use_screenshot", {"windowID": editor}).image

        page = host.call("open_urls", urls=[site.url("matrix.html")])
        host.do("fill", element(page, "Name"), text="Ada")

    person.has_received("key", typist.typed)
    assert person.journal("latecomer") == person.received("click") == []
    assert (person.home / "note.txt").read_text() == "A note"
    assert site.state == {"name": "Ada"}
    assert person.active() == person.editor == person.stacking()[-1]
