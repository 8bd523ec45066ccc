import asyncio
import fcntl
import os
import subprocess

import pytest
from support.commands import (
    PIPES,
    assert_nothing_is_left,
    deskhand,
    path_of_only,
    path_with,
    processes_in,
    running,
    start,
)
from support.driver import DESKHAND
from support.processes import names
from support.waiting import eventually

from deskhand.config.paths import DesktopPaths
from deskhand.environments import local
from deskhand.errors import ToolError
from deskhand.ipc import protocol
from deskhand.linux.x11 import manager
from deskhand.linux.x11.display import Display


def test_racing_commands_get_one_desktop(deskhand_home):
    racers = [subprocess.Popen([DESKHAND, "call", "list_windows"], **PIPES) for _ in range(6)]
    outcomes = {(*racer.communicate(), racer.returncode) for racer in racers}

    assert outcomes == {(deskhand("call", "list_windows"), "", 0)}
    assert names(processes_in(deskhand_home)).count("Xvnc") == 1
    assert not DesktopPaths("main").earlier_log.exists(), "it was started more than once"


@pytest.mark.parametrize(
    "folder", ["/".join(["deep" * 20] * 4), "my files, 100% naïve;a=b"], ids=["long", "odd"]
)
def test_apps_work_in_any_home(deskhand_home, monkeypatch, folder):
    monkeypatch.setenv("DESKHAND_HOME", str(deskhand_home / folder))
    try:
        start(app="mousepad")
        typed = local.call_once("main", "perform", {"action": "type", "text": "works"})
    finally:
        local.stop("main")

    assert '= "works"' in typed.text
    assert_nothing_is_left(deskhand_home)


def test_a_relative_home_counts_from_the_callers_folder(deskhand_home, monkeypatch):
    monkeypatch.chdir(deskhand_home)
    monkeypatch.setenv("DESKHAND_HOME", ".")
    process = start()

    assert str(deskhand_home / "desktops/main/home") in deskhand("desktops")
    assert process.cwd() == "/"
    monkeypatch.setenv("DESKHAND_HOME", str(deskhand_home))
    assert start() == process


def test_a_module_in_the_callers_folder_is_not_imported(tmp_path):
    (tmp_path / "psutil.py").write_text("raise SystemExit('the wrong psutil')")
    deskhand("call", "list_windows", cwd=tmp_path)
    assert list(running()) == ["main"]


@pytest.mark.parametrize(
    ("program", "package"),
    [("Xvnc", "tigervnc-standalone-server"), ("dbus-daemon", "dbus"), ("openbox", "openbox")],
)
def test_a_missing_server_is_named(deskhand_home, monkeypatch, tmp_path, program, package):
    others = {"Xvnc", "dbus-daemon", "openbox"} - {program}
    monkeypatch.setenv("PATH", path_of_only(tmp_path, *others))

    said = deskhand("call", "list_windows", status=1)

    assert f"{program} is missing: install the {package} package" in said
    assert processes_in(deskhand_home) == []


@pytest.mark.parametrize(
    ("program", "problem"),
    [("Xvnc", "The X server ended as it started"), ("openbox", "openbox ended with status 3")],
)
def test_a_server_that_fails_is_named(deskhand_home, monkeypatch, tmp_path, program, problem):
    monkeypatch.setenv("PATH", path_with(tmp_path, **{program: "echo no luck >&2; exit 3"}))

    assert problem in deskhand("call", "list_windows", status=1)
    assert "no luck" in DesktopPaths("main").log.read_text()
    assert processes_in(deskhand_home) == []


def test_a_desktop_that_fails_before_its_network_is_up_gives_its_own_cause(monkeypatch, tmp_path):
    late = 'until grep -qs "(bwrap) Z $PPID " /proc/[0-9]*/stat; do sleep 0.05; done; exit 1'
    monkeypatch.setenv("PATH", path_with(tmp_path, Xvnc="exit 3", slirp4netns=late))

    said = deskhand("call", "list_windows", status=1)

    assert "did not start. The X server ended as it started. Run" in said
    assert local.why_stopped("main") == "The X server ended as it started."


def test_a_start_that_hangs_is_given_up_and_cleaned_up(deskhand_home, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", path_with(tmp_path, Xvnc="exec sleep 600"))
    monkeypatch.setattr(local, "START_SECONDS", 1.5)

    with pytest.raises(ToolError, match=r"not ready after 1\.5 s"):
        start()
    assert_nothing_is_left(deskhand_home)


def test_a_command_that_hangs_while_starting_it_is_named(monkeypatch):
    paths = DesktopPaths("main")
    paths.state.mkdir(parents=True)
    monkeypatch.setattr(local, "START_SECONDS", 0.05)
    with paths.start_lock.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(ToolError, match="another deskhand command has held"):
            start()


def test_a_home_of_an_unknown_format_is_refused_and_untouched():
    paths = DesktopPaths("main")
    paths.home.mkdir(parents=True)
    paths.format.write_text("2\n")

    said = deskhand("call", "list_windows", status=1)

    assert f"{paths.folder} has format '2', and this Deskhand reads 1" in said
    assert (paths.format.read_text(), list(paths.home.iterdir())) == ("2\n", [])


def test_a_folder_that_cannot_be_made_is_named(deskhand_home):
    (deskhand_home / "desktops").write_text("a file")
    said = deskhand("call", "list_windows", status=1)
    assert f"Not a directory: '{deskhand_home}/desktops/main'" in said


def test_a_desktop_of_another_version_is_refused_and_can_be_stopped(monkeypatch):
    start()
    monkeypatch.setattr(protocol, "PROTOCOL", protocol.PROTOCOL + 1)

    with pytest.raises(ToolError, match=r"another version.*deskhand stop --desktop main"):
        start()
    assert local.stop("main")


def test_no_name_leads_out_of_the_folder(deskhand_home):
    for use in (local.attach, local.stop):
        with pytest.raises(ToolError, match="The desktop name"):
            use("../outside")
    assert not list(deskhand_home.rglob("outside"))


def test_a_desktop_keeps_no_pipe_of_its_starter_open():
    reader, writer = os.pipe()
    deskhand("call", "list_windows", pass_fds=[writer])
    os.close(writer)
    os.set_blocking(reader, False)

    with os.fdopen(reader, "rb") as pipe:
        assert pipe.read() == b""


@pytest.mark.parametrize("attempt", range(6))
def test_the_very_first_window_is_managed(open_display, attempt):
    display = Display(open_display)
    window = display.connection.generate_id()
    display.core.CreateWindow(0, window, display.root, 0, 0, 99, 99, 0, 0, 0, 0, [])
    environment = os.environ | {"DISPLAY": open_display}
    with subprocess.Popen(["openbox", "--sm-disable"], env=environment) as openbox:
        try:
            assert asyncio.run(manager.comes_up(display, 30))
            display.core.MapWindow(window)
            eventually(lambda: window in display.numbers(display.root, "_NET_CLIENT_LIST"))
        finally:
            openbox.kill()


def test_it_starts_with_the_temporary_folder_on_pythons_path(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "/tmp")
    listing = subprocess.run([DESKHAND, "call", "list_windows"], check=False, **PIPES)
    assert "(0 total)" in listing.stdout, listing.stderr
