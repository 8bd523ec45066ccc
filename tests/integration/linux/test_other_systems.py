"""What differs in other builds of Python, D-Bus and at-spi2-core than Debian's."""

import asyncio
import subprocess
import sys
from contextlib import closing

import pytest
from support.commands import PIPES, path_with
from support.person import PersonsSession

from deskhand.linux.atspi import status
from deskhand.linux.atspi.bus import AccessibilityBus
from deskhand.linux.dbus import get_property

LISTENER = """import asyncio, sys
from deskhand.linux.atspi.bus import AccessibilityBus
async def listen():
    bus = await AccessibilityBus.open(sys.argv[1], lambda *_: None)
    print(flush=True)
    sys.stdin.read()
asyncio.run(listen())"""


def test_a_desktop_starts_under_conda_and_avoids_dbus_broker(monkeypatch, tmp_path, connect):
    monkeypatch.setenv("PATH", path_with(tmp_path, dbus_daemon="exit 1"))
    (tmp_path / "sitecustomize.py").write_text(
        "import os\nfor name in 'memfd_create', 'pidfd_open', 'setns', 'unshare':\n"
        "    vars(os).pop(name, None)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert connect().shell("echo $ATSPI_DBUS_IMPLEMENTATION") == "dbus-daemon"


@pytest.fixture
def session_bus(deskhand_home):
    with closing(PersonsSession(deskhand_home / "person")) as person:
        yield person.environment["DBUS_SESSION_BUS_ADDRESS"]


def test_without_its_property_a_screen_reader_is_known_by_its_listening(session_bus, monkeypatch):
    monkeypatch.setattr(status, "get_property", lambda of, _: get_property(of, "Removed"))

    async def while_we_listen():
        with closing(await AccessibilityBus.open(session_bus, lambda *_: None)):
            return await status.screen_reader_is_on(session_bus)

    assert not asyncio.run(while_we_listen())
    command = [sys.executable, "-c", LISTENER, session_bus]
    with subprocess.Popen(command, stdin=subprocess.PIPE, **PIPES) as reader:
        reader.stdout.readline()
        assert asyncio.run(while_we_listen())
