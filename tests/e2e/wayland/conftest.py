import re

import pytest
from support.sway import SwaySession
from support.waiting import eventually

from deskhand.environments import local


@pytest.fixture
def log_in(deskhand_home, monkeypatch):
    """Starts the person's session, and puts it in the environment as a terminal there would."""
    sessions = []

    def log_in(**options):
        sessions.append(SwaySession(deskhand_home / "person", **options))
        monkeypatch.delenv("DISPLAY", raising=False)
        for name, value in sessions[-1].environment.items():
            monkeypatch.setenv(name, value)
        return sessions[-1]

    yield log_in
    local.stop("host")
    for session in sessions:
        session.close()


@pytest.fixture
def person(log_in):
    """Deskhand is running already, so apps start with accessibility on."""
    session = log_in(xwayland=False)
    local.call_once("host", "list_windows", {})
    return session


@pytest.fixture
def host(connect):
    """Ask for `person` first."""
    return connect("host")


@pytest.fixture
def window_of(host):
    """The stable ID of a process's oldest window, once it is listed."""

    def window_of(process):
        pattern = rf"Stable Window ID: {process.pid}/(\d+)"
        numbers = eventually(lambda: re.findall(pattern, host.call("list_windows")))
        return f"{process.pid}/{min(map(int, numbers))}"

    return window_of
