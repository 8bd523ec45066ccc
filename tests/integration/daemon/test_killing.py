import os
import subprocess
from pathlib import Path

import psutil
import pytest
from support.commands import (
    PIPES,
    assert_nothing_is_left,
    child_named,
    deskhand,
    install_app,
    path_with,
    processes_in,
    running,
    start,
)
from support.driver import DESKHAND
from support.processes import names, of_each
from support.waiting import eventually

from deskhand.config.paths import DesktopPaths
from deskhand.environments import local
from deskhand.errors import ToolError
from deskhand.ipc import protocol


@pytest.fixture
def app(deskhand_home):
    """A window, and a daemon that neither the end of X nor that of its parent would end."""
    install_app(deskhand_home, "forking", "setsid -f sleep 600; exec mousepad")
    return "forking"


def alive(processes, deskhand_home):
    return set(processes) & set(processes_in(deskhand_home))


@pytest.mark.slow
def test_killing_the_desktop_process_twenty_times_leaves_nothing(deskhand_home, app):
    earlier = []
    for _ in range(20):
        # With no pause, so that each start races the last one's clean-up.
        desktop = start(app=app)
        assert not alive(earlier, deskhand_home)
        earlier = [desktop, *desktop.children(recursive=True)]
        assert {"Xvnc", "mousepad", "sleep"} <= set(names(earlier))
        desktop.kill()
        eventually(lambda desktop=desktop: running().get("main") != desktop.pid)

    assert_nothing_is_left(deskhand_home)
    assert not DesktopPaths("main").session.exists()


def accessibility_bus(desktop):
    return child_named(child_named(desktop, "at-spi-bus-launcher"), "dbus-daemon")


VICTIMS = {
    "keeper": lambda desktop: desktop.parent().parent(),
    "bubblewrap": lambda desktop: desktop.parent(),
    "X": lambda desktop: child_named(desktop, "Xvnc"),
    "session bus": lambda desktop: child_named(desktop, "dbus-daemon"),
    "accessibility bus": accessibility_bus,
    "window manager": lambda desktop: child_named(desktop, "openbox"),
}


@pytest.mark.parametrize("victim", VICTIMS)
@pytest.mark.slow
def test_killing_any_part_ends_the_rest_and_the_next_start_works(deskhand_home, app, victim):
    desktop = start(app=app)
    display = child_named(desktop, "openbox").environ()["DISPLAY"]

    VICTIMS[victim](desktop).kill()

    assert_nothing_is_left(deskhand_home)
    assert not Path("/tmp/.X11-unix", display.replace(":", "X")).exists()
    assert start() != desktop
    assert "Traceback" not in DesktopPaths("main").earlier_log.read_text()


@pytest.mark.parametrize("victim", [psutil.Process.parent, lambda desktop: desktop])
def test_an_unconfined_desktop_leaves_nothing_either(unconfined, deskhand_home, app, victim):
    victim(start(app=app)).kill()
    assert_nothing_is_left(deskhand_home)


def test_killing_the_keeper_and_the_desktop_process_at_once_ends_servers_and_apps(
    unconfined, deskhand_home
):
    desktop = start(app="mousepad")
    both = desktop, desktop.parent()
    for process in both:
        process.suspend()
    for process in both:
        process.kill()

    assert_nothing_is_left(deskhand_home)
    assert start() != desktop


def test_killed_clients_leave_a_desktop_that_works_and_then_leaves(
    unconfined, deskhand_home, monkeypatch
):
    monkeypatch.setenv("DESKHAND_IDLE_SECONDS", "1")
    desktop = start(app="mousepad")

    def clients():
        return sum(each.laddr.endswith("/socket") for each in desktop.net_connections("unix")) - 1

    for _ in range(20):
        eventually(lambda: clients() == 0)
        client = subprocess.Popen([DESKHAND, "call", "wait", '{"milliseconds": 60000}'])
        eventually(clients)
        client.kill()
        client.wait()

    assert "Mousepad" in deskhand("call", "list_windows")
    child_named(desktop, "mousepad").kill()
    assert_nothing_is_left(deskhand_home)


def test_a_client_killed_while_it_starts_the_desktop_blocks_nobody(
    deskhand_home, monkeypatch, tmp_path
):
    gate = tmp_path / "gate"
    os.mkfifo(gate)
    slow = f'read _ <{gate}; PATH="{os.environ["PATH"]}" exec Xvnc "$@"'
    monkeypatch.setenv("PATH", path_with(tmp_path, Xvnc=slow))
    client = subprocess.Popen([DESKHAND, "call", "list_windows"])
    with gate.open("w"):
        client.kill()
        client.wait()
        monkeypatch.setenv("PATH", os.environ["PATH"].partition(":")[2])
        first = running()["main"]

    assert start().pid == first
    assert not DesktopPaths("main").earlier_log.exists(), "a second one was started"
    assert names(processes_in(deskhand_home)).count("Xvnc") == 1


def test_a_call_in_flight_learns_that_its_desktop_died(deskhand_home):
    install_app(deskhand_home, "windowless", "touch begun; exec sleep 600")
    client = subprocess.Popen([DESKHAND, "call", "open_app", '{"bundleId": "windowless"}'], **PIPES)
    eventually((DesktopPaths("main").workspace / "begun").exists)

    start().kill()

    assert "UNAVAILABLE: Desktop main stopped before it answered" in client.communicate()[0]
    assert client.returncode == 1


@pytest.mark.slow
def test_a_suspended_desktop_is_reported_listed_and_stopped(deskhand_home, monkeypatch):
    desktop = start(app="xterm")
    of_each((desktop.parent(), desktop, *desktop.children(recursive=True)), psutil.Process.suspend)
    monkeypatch.setattr(local, "START_SECONDS", 0.1)

    with pytest.raises(ToolError, match=r"has not answered.*deskhand stop --desktop main"):
        start()
    assert f"running (pid {desktop.pid})" in deskhand("desktops")
    monkeypatch.setattr(local, "STOP_SECONDS", 3)
    assert local.stop("main")
    assert_nothing_is_left(deskhand_home)


def test_a_desktop_that_hangs_on_its_x_server_is_stopped(deskhand_home, monkeypatch):
    desktop = start(app="xterm")
    with local.attach("main").socket as client:
        child_named(desktop, "Xvnc").suspend()
        client.sendall(protocol.request_line(protocol.Call("list_windows", {}), 1))
        monkeypatch.setattr(local, "STOP_SECONDS", 3)
        assert local.stop("main")
    assert_nothing_is_left(deskhand_home)


def test_a_start_that_is_interrupted_within_bubblewrap(deskhand_home, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", path_with(tmp_path, bwrap=f"touch {tmp_path}/begun; exec sleep 600"))
    with subprocess.Popen([DESKHAND, "call", "list_windows"], **PIPES):
        eventually((tmp_path / "begun").exists)
        local.interrupt("main")
    assert_nothing_is_left(deskhand_home)
