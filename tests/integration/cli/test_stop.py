"""`deskhand stop` loses no work without a word."""

import os
import re
import subprocess

from support.commands import deskhand, running, start
from support.driver import DESKHAND, Driver
from support.waiting import eventually

from deskhand.config.settings import config_file
from deskhand.environments import local
from deskhand.ipc import protocol


def stop_at_a_terminal(answer, *flags):
    """Its status, and what the terminal showed up to the question."""
    ours, theirs = os.openpty()
    command = [DESKHAND, "stop", *flags]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while not re.search(rb"\[y/N]|Stopped.*\n", shown):
            shown += os.read(ours, 4096)
        os.write(ours, answer)
    os.close(ours)
    return process.returncode, shown.decode()


def test_a_terminal_asks_and_a_script_is_told(monkeypatch):
    start(app="mousepad")
    local.call_once("main", "perform", {"action": "type", "text": "unsaved"})
    Driver(None).shell("nohup sleep 600 &>/dev/null &")

    for answer in (b"\n", b"n\n", b"\x04"):
        status, shown = stop_at_a_terminal(answer)
        assert status == 1
        assert 'Window "*Untitled 1 - Mousepad"' in shown
        assert 'Job "sleep"' in shown
    assert '"unsaved"' in local.call_once("main", "read_screen_ax", {}).text
    for settings in ("not TOML", 'blocked_apps = ["mousepad"]'):
        config_file().write_text(settings)
        shown = stop_at_a_terminal(b"n\n", "--desktop", "main")[1]
        assert 'Window (title hidden) of "Mousepad"' in shown
        assert "Untitled" not in shown

    config_file().unlink()
    told = deskhand("stop", stdin=subprocess.DEVNULL)
    assert told.startswith("Stopped main. That ended these")
    assert 'Window "*Untitled 1 - Mousepad"' in told
    assert not running()


def test_one_that_is_stuck_or_of_another_version_is_asked_about_all_the_same(monkeypatch):
    desktop = start()
    with monkeypatch.context() as patch:
        patch.setattr(protocol, "PROTOCOL", protocol.PROTOCOL + 1)
        assert "another version" in local.open_work("main").lines()[0]
    desktop.suspend()

    status, shown = stop_at_a_terminal(b"y\n")

    assert "could not be listed. It gave no answer" in shown
    assert (status, running()) == (0, {})


def test_with_nothing_to_lose_a_terminal_is_not_asked():
    start()
    assert stop_at_a_terminal(b"") == (0, "Stopped main.\r\n")


def test_no_lock_file_of_its_libreoffice_stays_in_a_share(tmp_path):
    document = tmp_path / "Q1, R&D ä.txt"
    document.write_text("Figures")
    anothers = tmp_path / ".~lock.other.odt#"
    anothers.write_text(",me,here,01.01.2020 10:00,file:///home/me/.config/libreoffice/4;")
    start()
    Driver(None).shell(f"soffice --writer '{document}' &>/dev/null &")
    eventually(lambda: "Q1" in local.call_once("main", "list_windows", {}).text, 90)
    assert (tmp_path / f".~lock.{document.name}#").exists()

    assert "Q1" in deskhand("stop", stdin=subprocess.DEVNULL)

    assert set(tmp_path.iterdir()) == {document, anothers}
