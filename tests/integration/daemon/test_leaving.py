import json
import shutil

import pytest
from support.commands import (
    assert_nothing_is_left,
    child_named,
    deskhand,
    install_app,
    processes_in,
    running,
    start,
)
from support.driver import Driver
from support.processes import names, of_each
from support.waiting import eventually

from deskhand.config.paths import DesktopPaths
from deskhand.environments import local
from deskhand.ipc import protocol
from deskhand.ipc.messages import OpenTerminal


def outlast_an_idle_desktop():
    """Takes longer than any desktop that is idle by now would stay."""
    start("clock")
    eventually(lambda: "clock" not in running())


def test_it_stays_for_a_window_or_a_client_and_leaves_without(deskhand_home, monkeypatch):
    monkeypatch.setenv("DESKHAND_IDLE_SECONDS", "1")
    with_window = start("window", app="mousepad")
    local.call_once("window", "perform", {"action": "type", "text": "unsaved"})
    client = local.attach("client")

    outlast_an_idle_desktop()

    assert running() == {"window": with_window.pid, "client": start("client").pid}
    assert '"unsaved"' in local.call_once("window", "read_screen_ax", {}).text

    client.socket.close()
    child_named(with_window, "mousepad").kill()

    eventually(lambda: not running())
    assert_nothing_is_left(deskhand_home)
    for paths in map(DesktopPaths, ("window", "client")):
        assert "no window and no client for 1 s" in paths.log.read_text()
        assert not paths.socket.exists()
        assert not paths.session.exists()


def test_it_stays_for_a_job_however_it_detached_but_not_for_its_own_daemons(
    deskhand_home, monkeypatch
):
    monkeypatch.setenv("DESKHAND_IDLE_SECONDS", "1")
    job = "until [ -e done ]; do sleep 0.05; done"
    install_app(
        deskhand_home,
        "console",
        f"""exec xterm -e bash -c 'nohup sh -c "{job}" & {job.replace("-e done", "-e close")}'""",
    )
    start("app", app="console")
    (DesktopPaths("app").workspace / "close").touch()
    for name, line in (("nohup", "nohup {} &"), ("daemon", "env -i setsid -f {}")):
        Driver(None, name).shell("cd workspace; " + line.format(f"sh -c '{job}' &>/dev/null"))
    with local.attach("nohup").socket as connection:
        connection.sendall(protocol.request_line(OpenTerminal((80, 24))))
        assert connection.recv(1)  # A shell at its prompt is no job.

    outlast_an_idle_desktop()

    assert set(running()) == {"app", "nohup", "daemon"}
    for name in running():
        (DesktopPaths(name).workspace / "done").touch()
    eventually(lambda: not running())


def test_an_idle_desktop_with_a_window_does_next_to_no_work(deskhand_home, monkeypatch):
    desktop = start(app="mousepad")
    processes = [desktop.parent(), desktop, *desktop.children(recursive=True)]

    def seconds_used():
        return sum(of_each(processes, lambda each: sum(each.cpu_times()[:2])).values())

    before = seconds_used()
    monkeypatch.setenv("DESKHAND_IDLE_SECONDS", "2")
    outlast_an_idle_desktop()

    # Processor time, so a slow machine does not count against it. A spin would take 2 s or more.
    assert seconds_used() - before < 0.25


def test_the_home_persists_and_the_persons_changes_to_it_stand():
    home = DesktopPaths("main").home
    start()
    (seeded,) = (home / ".config").rglob("*.xcu")
    seeded.write_text("changed")
    (home / "notes.txt").write_text("kept")

    local.stop("main")
    start()

    assert (seeded.read_text(), (home / "notes.txt").read_text()) == ("changed", "kept")


def test_apps_are_asked_to_end_while_their_screen_is_still_there(deskhand_home):
    script = "trap 'xdpyinfo >goodbye; exit' TERM; xterm & wait"
    install_app(deskhand_home, "polite", script)
    start(app="polite")

    local.stop("main")

    assert "dimensions:" in (DesktopPaths("main").workspace / "goodbye").read_text()


def test_stop_ends_a_daemon_that_detached_and_ignores_it(deskhand_home):
    install_app(deskhand_home, "stubborn", "(trap '' TERM; setsid -f sleep 600); exec xterm")
    start(app="stubborn")
    assert "sleep" in names(processes_in(deskhand_home))

    assert deskhand("stop").startswith("Stopped main. That ended these")
    assert_nothing_is_left(deskhand_home)


def test_it_leaves_when_its_folder_is_deleted_and_spares_its_successor():
    old = start(app="xterm")
    family = [old.parent(), old, *old.children(recursive=True)]
    old.suspend()
    shutil.rmtree(DesktopPaths("main").state)
    new = start()
    old.resume()

    eventually(lambda: not set(family) & set(processes_in(DesktopPaths("main").folder.parents[1])))
    assert start() == new
    assert (DesktopPaths("main").session / "Xauthority").exists()


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
@pytest.mark.slow
def test_a_cookie_set_just_before_a_stop_is_kept(browser, site, monkeypatch):
    monkeypatch.setenv("DESKHAND_BROWSER", browser)
    found = "[]"
    for visit in range(3):
        urls = json.dumps({"urls": [site.url(f"cookie.html?{visit}")]})
        assert f"Found {found}" in deskhand("call", "open_urls", urls)
        deskhand("stop")
        found = f"[visit={visit}]"
