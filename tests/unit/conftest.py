"""Unit tests are quick and start no process. Here `connect` and `desktop` reach a fake backend."""

import asyncio
import subprocess
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from support.driver import Driver, element
from support.fake.backend import FakeBackend

from deskhand.backend.openers import Opener
from deskhand.config.settings import desktop_rules
from deskhand.daemon.methods import Methods
from deskhand.desktop.conversation import DesktopState
from deskhand.ipc.messages import BeginTask, EndTask
from deskhand.ipc.protocol import Call


@pytest.fixture(autouse=True)
def no_processes(monkeypatch):
    def refuse(_, command, *arguments, **options):
        pytest.fail(f"A test that starts {command} belongs in tests/integration.")

    monkeypatch.setattr(subprocess.Popen, "__init__", refuse)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.delenv(name, raising=False)


class DirectClient:
    """A DesktopClient with no socket between it and the desktop."""

    name = "main"
    is_connected = True

    def __init__(self, methods):
        self._methods = methods
        self._state = methods.new_client()

    async def request(self, message, approved_apps=None):
        return await self._methods.answer(message, self._state, desktop_rules(approved_apps))

    async def greeting(self):
        return {"why_unconfined": ""}

    async def keeper(self):
        return None

    @asynccontextmanager
    async def task(self, name="another task", on_wait=None):
        await self.request(BeginTask(name))
        try:
            yield
        finally:
            await self.request(EndTask())


class DirectDriver(Driver):
    def __init__(self, client, runner):
        super().__init__(lambda tool, arguments: self.request(Call(tool, arguments)))
        self.client = client
        self.loop = runner.get_loop()
        self.wait_for = runner.run

    def request(self, message, approved_apps=None):
        return self.wait_for(self.client.request(message, approved_apps))


@pytest.fixture
def backend():
    return FakeBackend()


@pytest.fixture
def desktop_state(deskhand_home, backend):
    def find(path, app_name):
        return Opener(backend.find_app(app_name or "editor"), path, has_tabs=True)

    return DesktopState(deskhand_home / "workspace", SimpleNamespace(find=find))


@pytest.fixture
def until_a_call_waits(desktop_state):
    async def wait():
        async with asyncio.timeout(10):
            while not desktop_state.holds._queue:
                await asyncio.sleep(0)

    return wait


@pytest.fixture
def connect(backend, desktop_state):
    """Opens one more conversation. The desktop has no workspace."""
    methods = Methods(backend, desktop_state, None, None, lambda: asyncio.sleep(0))
    with asyncio.Runner() as runner:
        yield lambda: DirectDriver(DirectClient(methods), runner)


@pytest.fixture
def form(backend):
    """The form is open before the conversation begins, if it is named before `desktop`."""
    return backend.start("form")


@pytest.fixture
def ids(desktop):
    """The ID of an element, by its name, from a fresh read."""
    return lambda name, **arguments: element(desktop.read(**arguments), name)
