"""A reply names the files that its steps wrote, and no others."""

import itertools
import threading
from contextlib import contextmanager

import pytest
from support.driver import element, window_id
from support.waiting import eventually

SAVE = {"action": "shortcut", "shortcut": "ctrl+s"}
SAVE_AS = {"action": "shortcut", "shortcut": "ctrl+shift+s"}


@contextmanager
def another_program_writing(folder):
    def write():
        for number in itertools.takewhile(lambda _: not stop.wait(0.02), itertools.count()):
            (folder / f"foreign-{number}.txt").write_text("x")

    stop, writer = threading.Event(), threading.Thread(target=write)
    writer.start()
    try:
        yield
    finally:
        stop.set()
        writer.join()


def open_document(desktop, *command, file):
    desktop.start(*command, str(file), title=file.name)
    desktop.read(windowID=window_id(desktop.call("list_windows")))


def save_as(desktop, path):
    desktop.send("perform", SAVE_AS)
    desktop.do("shortcut", shortcut="ctrl+a")
    desktop.do("type", text=str(path))
    return desktop.send("perform", {"action": "shortcut", "shortcut": "enter"})


def test_saves_and_exports_are_named_to_their_own_conversation(connect, tmp_path):
    one, other = connect(), connect()
    window = one.open("gtk3-exporter")
    other.read()

    def click(label):
        return one.send("perform", {"elementID": element(window, label)})

    totals = one.workspace / "reports/new/totals.csv"
    assert click("Export").text == f'Clicked button "Export".\nFile written: "{totals}" (4 bytes)'
    film = click("Render")
    assert film.files == (str(one.workspace / "film.mp4"),)
    assert "(36 bytes)" in film.text
    assert other.send("wait", {"milliseconds": 1}).files == ()

    (folder := tmp_path / "letters/2026").mkdir(parents=True)
    (letter := folder / "letter.txt").write_text("")
    with another_program_writing(folder):
        open_document(other, "mousepad", file=letter)
        tidied = click("Tidy")
        assert "no change was seen" in tidied.text
        assert not tidied.files
        typing = {"action": "type", "text": "Dear"}
        saved = other.send("perform_sequence", {"steps": [typing, SAVE]})
    assert (saved.files, letter.read_text()) == ((str(letter),), "Dear")
    assert click("Tidy").files == ()


@pytest.mark.slow
@pytest.mark.parametrize("editor", ["mousepad", "featherpad", "gnome-text-editor"])
def test_an_editor_saves_in_folders_that_are_not_watched(desktop, tmp_path, editor):
    for name in (".one", ".two"):
        (tmp_path / name).mkdir()
    (note := tmp_path / ".one/.note").write_text("\n")
    open_document(desktop, editor, file=note)
    desktop.do("type", text="abc")
    assert desktop.send("perform", SAVE).files == (str(note),)
    copy = tmp_path / ".two/copy.txt"
    assert save_as(desktop, copy).files == (str(copy),)
    assert note.read_text().strip() == copy.read_text().strip() == "abc"
    assert "the person cannot see" in save_as(desktop, "/var/tmp/lost.txt").text


@pytest.mark.slow
@pytest.mark.parametrize(("app", "ending"), [("calc", "ods"), ("writer", "odt")])
def test_libreoffice_saves(desktop, tmp_path, app, ending):
    desktop.open(f"libreoffice-{app}")
    desktop.do("type", text="first\n")
    file = tmp_path / f"work.{ending}"
    assert save_as(desktop, tmp_path / "work").files == (str(file),)
    before = file.read_bytes()
    reply = desktop.send(
        "perform_sequence", {"steps": [{"action": "type", "text": "second\n"}, SAVE, SAVE]}
    )
    assert reply.files == (str(file),)
    assert f"({file.stat().st_size} bytes)" in reply.text
    assert "No change seen" not in reply.text
    assert file.read_bytes() != before


@pytest.mark.slow
def test_a_download_goes_to_the_conversation_that_asked(connect, site, monkeypatch):
    monkeypatch.setenv("DESKHAND_BROWSER", "chromium")
    one, other = connect(), connect()
    for each in (one, other):
        each.call("open_urls", urls=[site.url("blue.html")])
    reply = one.send("open_urls", {"urls": [site.url("parcel.bin")]})
    assert reply.files == (str(one.workspace / "parcel.bin"),)
    assert "parcel" not in other.call("wait", milliseconds=1)


@pytest.mark.slow
def test_a_save_on_the_persons_desktop(log_in, connect):
    person = log_in()
    (folder := person.home / "Documents/taxes").mkdir(parents=True)
    (note := folder / "note.txt").write_text("")
    person.open("mousepad", str(note))
    host = connect("host")
    eventually(lambda: note.name in host.call("list_windows"))
    (window,) = (each for each in host.send("list_windows", {}).windows if note.name in each.title)
    host.do("fill", element(host.read(windowID=window.id), "", "entry"), text="abc")
    with another_program_writing(folder):
        assert host.send("perform", SAVE).files == (str(note),)
    assert note.read_text() == "abc"
