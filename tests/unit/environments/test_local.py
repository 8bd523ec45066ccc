"""Starting and stopping on a platform that is not Linux, and that goes wrong in each way."""

import socket
import sys

import pytest

from deskhand import platforms
from deskhand.environments import local
from deskhand.errors import DesktopDown, Unavailable
from deskhand.ipc import protocol


class FakePlatform:
    def __init__(self):
        self.problem = ""
        self.listens = True
        self.refusal = None
        self.running = False
        self.starts = 0

    def spawn(self, name, options, report, seconds):
        report("Warming up")
        self.starts += 1
        self.greeting = {"protocol": protocol.PROTOCOL, "why_unconfined": "", **options._asdict()}
        self.running = True
        return self.problem

    def connect(self, paths, seconds):
        if self.refusal:
            raise self.refusal
        if not (self.running and self.listens):
            raise ConnectionRefusedError
        ours, theirs = socket.socketpair()
        with theirs:
            theirs.sendall(protocol.encode(self.greeting))
        return ours

    def pid(self, paths):
        return 7 if self.running else None

    def end(self, paths, seconds):
        if self.refusal:
            raise self.refusal
        self.running = False

    def why_stopped(self, paths, seconds):
        return "It fell over."


@pytest.fixture
def platform(monkeypatch, tmp_path):
    fake = FakePlatform()
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path))
    monkeypatch.setattr(local, "current_platform", lambda: fake)
    monkeypatch.setattr(local, "START_SECONDS", 0.02)
    return fake


def test_it_is_started_once_and_stopped_once(platform):
    steps = []
    for _ in range(2):
        local.attach("main", report=steps.append).socket.close()

    assert (platform.starts, steps) == (1, ["Warming up"])
    assert [local.stop("main"), local.stop("main")] == [True, False]
    assert local.find("main") is None


@pytest.mark.parametrize(("problem", "why"), [("No screen.", "No screen."), ("", "It fell over.")])
def test_one_that_never_listens_is_ended_and_explained(platform, problem, why):
    platform.problem, platform.listens = problem, False

    with pytest.raises(DesktopDown) as caught:
        local.attach("main")

    assert caught.value.cause == f"Desktop main did not start. {why}"
    assert caught.value.advice.startswith("Run `deskhand doctor`")
    assert not platform.running


@pytest.mark.parametrize("refusal", [TimeoutError(), PermissionError("denied")])
def test_one_that_cannot_be_reached_is_down(platform, refusal):
    platform.refusal = refusal
    with pytest.raises(DesktopDown):
        local.attach("main")
    assert platform.starts == 0


def test_one_that_hangs_up_in_a_call_is_down(platform):
    with pytest.raises(DesktopDown, match="It fell over"):
        local.call_once("main", "list_windows", {})


def test_one_that_cannot_be_stopped_is_not_down(platform):
    local.attach("main").socket.close()
    platform.refusal = PermissionError("denied")
    with pytest.raises(Unavailable, match="cannot be stopped") as caught:
        local.stop("main")
    assert not isinstance(caught.value, DesktopDown)


def test_an_unknown_system_is_named(monkeypatch):
    monkeypatch.setattr(sys, "platform", "plan9")
    with pytest.raises(Unavailable, match="no desktops on plan9"):
        platforms.current_platform()
