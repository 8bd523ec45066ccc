"""`deskhand extension`, and what `deskhand doctor` says of it, in a real GNOME Shell."""

import json
import re

import pytest
from support.commands import deskhand, path_of_only, path_with
from support.compositors import install_extension
from support.waiting import eventually

from deskhand.linux.wayland.compositor import installation

ENABLED = ("org.gnome.shell", "enabled-extensions")


@pytest.fixture(autouse=True)
def persons_own_folders(deskhand_home, monkeypatch):
    monkeypatch.delenv("XDG_DATA_HOME")


def verdict(status=0):
    report = deskhand("doctor", "--desktop", "host", status=status)
    return " ".join(re.search(r"^\w+ +compositor.*(\n .*)*", report, re.MULTILINE)[0].split())


@pytest.mark.slow
def test_it_is_installed_beside_others_and_waits_for_a_new_login(log_in):
    person = log_in("gnome-shell")
    person.run("gsettings", "set", *ENABLED, "['other@example.org']")
    assert re.match(r"skip .* is refused.* `deskhand extension install`", verdict())

    for _ in range(2):
        assert "Log out" in deskhand("extension", "install")
    assert (
        person.run("gsettings", "get", *ENABLED) == "['other@example.org', 'deskhand@deskhand']\n"
    )
    assert re.match(r"FAIL .* Log out", verdict(status=1))
    (installation.folder() / "installation.json").write_text(json.dumps({"checksum": "older"}))
    assert re.match(r"FAIL .* Run `deskhand extension install`", verdict(status=1))

    deskhand("extension", "remove")
    assert person.run("gsettings", "get", *ENABLED) == "['other@example.org']\n"
    assert not installation.folder().exists()
    assert "not installed" in deskhand("extension", "remove")


@pytest.mark.slow
def test_it_answers_the_desktop_until_it_is_removed(log_in, connect):
    person = log_in("gnome-shell", prepare=install_extension)
    host = connect("host")
    assert verdict().startswith("ok compositor with the GNOME Shell extension")
    theirs = f"{person.editor_pid}/The person's editor"
    assert host.send("computer_use_screenshot", {"windowID": theirs}).image
    host.open("mousepad")

    deskhand("extension", "remove")

    eventually(lambda: "Left out" in host.call("list_windows"))
    host.fails("CAPTURE_FAILED", "computer_use_screenshot", windowID=theirs)
    host.fails("NOT_DELIVERED", "open_app", bundleId="org.gnome.TextEditor")
    assert "deskhand@" not in (person.home / "compositor.log").read_text()


def test_with_no_fitting_shell_nothing_is_installed(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", path_of_only(tmp_path))
    assert "GNOME Shell is not installed" in deskhand("extension", "install", status=1)
    path_with(tmp_path, gnome_shell="echo GNOME Shell 42.9")
    assert "needs GNOME Shell 43" in deskhand("extension", "install", status=1)
    assert not installation.folder().exists()
