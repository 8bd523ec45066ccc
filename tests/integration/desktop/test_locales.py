"""Apps that speak another language, and write numbers with a comma."""

import os
import re

import pytest
from support.driver import element, window_id
from support.locales import switch_to, use_german_numbers
from support.waiting import eventually


@pytest.fixture
def german(monkeypatch):
    """Name it before any fixture that starts a desktop."""
    switch_to("de_DE", monkeypatch)


def test_a_spin_box_with_german_numbers(monkeypatch, tmp_path_factory, connect):
    use_german_numbers(tmp_path_factory.mktemp("locales"), monkeypatch)
    check_numbers(connect(), "gtk3")


@pytest.mark.slow
def test_numbers_have_a_point_in_german(german, desktop):
    check_numbers(desktop, "gtk3", "gtk4", "qt5", "qt6")


def check_numbers(desktop, *toolkits):
    script = f"{os.environ['XDG_DATA_HOME']}/applications/spinboxes.py"
    for toolkit in toolkits:
        desktop.start("/usr/bin/python3", "-B", script, toolkit, title=toolkit)
        stable_id = window_id(desktop.call("list_windows"))
        eventually(lambda: 'spinbox "Price" = "1.25"' in desktop.read(windowID=stable_id))  # noqa: B023
        window = desktop.read()
        for name, text, number in [
            ("Price", "12.50", 12.5),
            ("Price", "-1234.5", -1234.5),
            ("Weight", "1.234", 1.234),
            ("Weight", "1234", 1234),
            ("Count", "1234", 1234),
            *([("Zoom", "12.5", 12.5)] if "gtk" in toolkit else []),
        ]:
            desktop.do("fill", element(window, name, "(?:spinbox|slider)"), text=text)
            assert desktop.state("spinboxes")[name.lower()] == pytest.approx(number), toolkit
            assert float(re.search(rf'"{name}" = "([-\d.]+)[ "]', desktop.read())[1]) == number
        count = element(window, "Count", "spinbox")
        desktop.fails("VALUE_CHANGED", "perform", action="fill", elementID=count, text="1.5")
        desktop.kill_apps()
        (desktop.home / "spinboxes.jsonl").unlink()


@pytest.mark.slow
def test_libreoffices_measures_in_german(german, desktop):
    desktop.open("libreoffice-writer")
    desktop.do("type", text="Hallo")
    desktop.do("shortcut", shortcut="ctrl+a")
    size = element(desktop.read(query="Schriftgröße"), "Schriftgröße", "entry")
    desktop.do("fill", size, text="11.5")
    desktop.do("fill", size, text="10.5")
    desktop.do("shortcut", shortcut="enter")
    assert "10.5 pt" in desktop.read(query="Hallo", details=True)

    dialog = desktop.do("shortcut", shortcut="alt+shift+p")
    page = desktop.do("click", element(dialog, "Seite", "tab"))
    assert 'spinbox "Breite" = "21.00 cm"' in page
    left = element(page, "Links", "spinbox")
    for text, held in [("2.5", "2.50"), ("1.25 cm", "1.25"), ("12.5 mm", "1.25"), ("3,5", "3.50")]:
        desktop.do("fill", left, text=text)
        assert f'spinbox "Links" = "{held} cm"' in desktop.read()
    assert "Von oben 2,0 cm" in dialog
    desktop.do("fill", element(page, "Oben", "spinbox"), text="1.5")
    # The dialog's own summary of the style.
    summary = re.search(r'tab "(?:Verwalten|Allgemein)".*@(\w+)', page)[1]
    assert "Von oben 1,5 cm" in desktop.do("click", summary)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "paste"), [("de_DE", "Bearbeiten > Einfügen"), ("ja_JP", "編集 > 貼り付け")]
)
def test_the_persons_clipboard_is_spared_in_any_language(
    monkeypatch, log_in, connect, language, paste
):
    switch_to(language, monkeypatch)
    person = log_in()
    person.open("mousepad")
    monkeypatch.setenv("LANG", "C.UTF-8")  # As an MCP client may start us.
    host = connect("host")
    eventually(lambda: "Mousepad" in host.call("list_windows"))
    (window,) = (each for each in host.send("list_windows", {}).windows if "Mousepad" in each.title)
    host.read(windowID=window.id)
    assert "clipboard" in host.fails("NOT_DELIVERED", "perform", action="select", text=paste)


@pytest.mark.slow
@pytest.mark.parametrize("editor", ["mousepad", "featherpad", "org.gnome.TextEditor"])
def test_a_file_chooser_gets_its_guidance_in_japanese(monkeypatch, connect, editor):
    switch_to("ja_JP", monkeypatch)
    desktop = connect()
    desktop.open(editor)
    dialog = desktop.do("shortcut", shortcut="ctrl+shift+s")
    assert "保存" in dialog
    assert "Don't walk through folders" in dialog
    assert desktop.run("fc-list", ":lang=ja")
