"""The person's clipboard stays as they left it."""

import random
import subprocess

import psutil
import pytest
from support.driver import element, window_id
from support.matrix import PYTHON
from support.waiting import eventually

from deskhand.linux.host.clipboard import MOST_BYTES

COPY_A_PASSWORD = """
from PyQt5 import QtCore, QtGui
app, data = QtGui.QGuiApplication(["manager"]), QtCore.QMimeData()
data.setText("made up")
data.setData("x-kde-passwordManagerHint", b"secret")
app.clipboard().setMimeData(data)
app.exec()
"""
COPY_FILES = """
import pathlib, sys
from PyQt5 import QtCore, QtGui
app, data = QtGui.QGuiApplication(["copier"]), QtCore.QMimeData()
for form, file in zip(sys.argv[1::2], sys.argv[2::2]):
    data.setData(form, pathlib.Path(file).read_bytes())
app.clipboard().setMimeData(data)
app.exec()
"""
COPY_SLOWLY = """
import sys, time
from PyQt5 import QtWidgets
app, window = QtWidgets.QApplication(["slow"]), QtWidgets.QMainWindow(windowTitle="Slow")
def share():
    time.sleep(float(sys.argv[1]))
    app.clipboard().setText("link")
    button.setText("Shared")
window.setCentralWidget(button := QtWidgets.QPushButton("Share", clicked=share))
window.show()
app.exec()
"""
CLEAR_THEN_SELECT = """
from PyQt5 import QtWidgets
app, window = QtWidgets.QApplication(["picky"]), QtWidgets.QMainWindow(windowTitle="Picky")
def select():
    board = app.clipboard()
    if button.text() != "Select":
        board.clear(board.Selection)
    board.setText("cells", board.Selection)
    button.setText(button.text() + "!")
window.setCentralWidget(button := QtWidgets.QPushButton("Select", clicked=select))
window.show()
app.exec()
"""


def press_copy_button(host, site):
    page = host.call("open_urls", urls=[site.url("widgets.html")])
    host.do("click", element(page, "Share"))
    eventually(lambda: site.state == {"copied": True})


@pytest.mark.slow
def test_a_pages_copy_button_does_not_cost_them_it(person, host, site, portal, deskhand_home):
    (deskhand_home / "config.toml").write_text("version = 1\nidle_seconds = 1\n")
    press_copy_button(host, site)
    eventually(lambda: person.selection("clipboard") == b"the person's CLIPBOARD")

    desktop = host.process()
    portal.call(host.client.close)
    with pytest.raises(psutil.TimeoutExpired):
        desktop.wait(3)
    assert person.selection("clipboard") == b"the person's CLIPBOARD"
    person.clear_clipboard()
    desktop.wait(30)


def test_a_copied_password_is_never_kept(person, host, site):
    person.start(*PYTHON, "-c", COPY_A_PASSWORD)
    eventually(lambda: person.selection("clipboard") == b"made up")
    press_copy_button(host, site)
    host.do("shortcut", shortcut="escape")
    assert person.selection("clipboard") == b"link"


def let_an_app_copy(person, host, after_seconds=0):
    host.call("list_windows")
    app = person.start(*PYTHON, "-c", COPY_SLOWLY, str(after_seconds))
    eventually(lambda: '"Slow" ⭐' in host.call("list_windows"))
    person.come_back()
    host.call("wait", until="Share", windowID=f"{app.pid}/Slow")
    assert "Shared" in host.do("click", element(host.read(), "Share"))


def test_an_app_that_is_slow_to_copy_does_not_cost_them_it(person, host):
    let_an_app_copy(person, host, after_seconds=1.6)
    eventually(lambda: person.selection("clipboard") == b"the person's CLIPBOARD")


def pasted(person, form):
    command = ("xclip", "-out", "-selection", "clipboard", "-target", form)
    return subprocess.run(command, env=person.environment, capture_output=True, timeout=30).stdout


@pytest.mark.parametrize(
    "size",
    [2**21, *(pytest.param(MOST_BYTES + more, marks=pytest.mark.slow) for more in (-4096, 1))],
)
def test_their_pictures_files_and_formatting_are_kept(person, host, tmp_path, size):
    forms = {
        "text/plain": "Zoë".encode(),
        "text/html": "<b>Zoë</b>".encode(),
        "text/uri-list": b"file:///a.txt\r\n",
        "x-special/gnome-copied-files": b"cut\nfile:///a.txt",
        "image/png": random.Random(1).randbytes(size),
        "application/x-its-own": b"\0\1\2",
    }
    arguments = []
    for number, (form, data) in enumerate(forms.items()):
        (file := tmp_path / str(number)).write_bytes(data)
        arguments += [form, str(file)]
    copier = person.start(*PYTHON, "-c", COPY_FILES, *arguments)
    eventually(lambda: pasted(person, "text/html") == forms["text/html"])
    let_an_app_copy(person, host)
    copier.kill()
    eventually(lambda: person.selection("clipboard") == forms["text/plain"])
    kept = [form for form, data in forms.items() if pasted(person, form) == data]
    assert kept == [form for form, data in forms.items() if len(data) <= MOST_BYTES]


def test_an_app_that_clears_what_it_once_selected_does_not_cost_them_theirs(person, host):
    host.call("list_windows")
    app = person.start(*PYTHON, "-c", CLEAR_THEN_SELECT)
    eventually(lambda: '"Picky" ⭐' in host.call("list_windows"))
    person.come_back()
    other = window_id(host.open("key-counter"))
    for label in ("Select", "Select!"):
        host.call("wait", until=label, windowID=f"{app.pid}/Picky")
        assert f'"{label}!"' in host.do("click", element(host.read(), label))
        host.do("type", text="a", windowID=other)
        eventually(lambda: person.selection("primary") == b"the person's PRIMARY")


def test_what_they_clear_stays_clear(person, host, portal):
    host.open("key-counter")
    long_text = {"action": "type", "text": "a" * 99_000}
    call = portal.start_task_soon(host.client.call, "perform", long_text)
    eventually(lambda: person.journal("key-counter"))
    person.clear_clipboard()
    call.cancel()
    host.do("type", text="b")
    assert person.selection("clipboard") == b""


@pytest.mark.slow
def test_a_page_is_filled_without_it_or_left_alone(person, host, site):
    page = host.call("open_urls", urls=[site.url("editors.html")])
    for name, text in (("Cell", "one()\ntwo()"), ("Letter", "a\tb"), ("Source", "one")):
        field = element(page, name)
        refusal = host.fails("NOT_DELIVERED", "perform", action="fill", elementID=field, text=text)
        assert "the person's" in refusal
    host.do("fill", element(page, "Kiosk"), text="one line")
    host.do("click", element(page, "Save"))
    expected = {"cell": "old", "letter": "old", "source": "old", "kiosk": "one line"}
    eventually(lambda: site.state.items() >= expected.items())
    assert person.selection("clipboard") == b"the person's CLIPBOARD"
