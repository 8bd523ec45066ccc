import os
import shutil
import signal
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from hypothesis import settings
from support.chat_model import ChatModel
from support.driver import Driver
from support.gateway import ServedGateway
from support.site import Site

from deskhand.environments import local
from deskhand.environments.client import DesktopClient

FIXTURE_APPS = Path(__file__).with_name("fixtures") / "apps"
_PROVIDER_VARIABLES = ("ANTHROPIC_", "OPENAI_", "GOOGLE_", "GEMINI_", "PYDANTIC_AI_", "LOGFIRE_")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job ignores SIGINT, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def deskhand_home(monkeypatch):
    """Every test has a Deskhand of its own, which can reach no real model."""
    for name in list(os.environ):
        is_proxy = name.lower().endswith("_proxy")
        if is_proxy or name.startswith(("DESKHAND_", *_PROVIDER_VARIABLES)):
            monkeypatch.delenv(name)
    home = Path(tempfile.mkdtemp(prefix="deskhand-"))
    monkeypatch.setenv("DESKHAND_HOME", str(home))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("DESKHAND_ALLOW", "*")  # Tests of approvals take it away.
    monkeypatch.setenv("LANG", "C.UTF-8")
    for name in ("LC_ALL", "LANGUAGE"):
        monkeypatch.delenv(name, raising=False)
    _install_fixture_apps(home / "data" / "applications")
    yield home
    monkeypatch.setenv("DESKHAND_HOME", str(home))
    for each in local.list_desktops():
        local.stop(each.name)
    for log in home.glob("run/*/log"):
        print(log.read_text(errors="replace"))  # Shown only if the test failed.
    shutil.rmtree(home, ignore_errors=True)


@pytest.fixture
def portal():
    with start_blocking_portal() as portal:
        yield portal


@pytest.fixture
def connect(portal):
    """Opens one more conversation."""
    clients = []

    def connect(name="main"):
        client = DesktopClient(name)
        clients.append(client)
        driver = Driver(lambda tool, arguments: portal.call(client.call, tool, arguments), name)
        driver.client = client
        return driver

    yield connect
    for client in clients:
        portal.call(client.close)


@pytest.fixture
def desktop(connect):
    return connect()


@pytest.fixture
def model():
    model = ChatModel()
    yield model
    model.close()


@pytest.fixture
def serve(deskhand_home):
    """Starts a Gateway with these flags."""
    with ExitStack() as stack:
        yield lambda *flags: stack.enter_context(closing(ServedGateway(*flags)))


@pytest.fixture
def gateway(model, serve):
    return serve(*model.flags)


@pytest.fixture
def site():
    site = Site()
    yield site
    site.close()


def _install_fixture_apps(folder):
    """`gtk3_form.py` becomes the app `gtk3-form`. They use the system's GTK and Qt bindings."""
    folder.mkdir(parents=True)
    for script in FIXTURE_APPS.glob("*_*.py"):
        name = script.stem.replace("_", "-")
        entry = f'Type=Application\nName={name}\nExec=/usr/bin/python3 -B "{script}"'
        (folder / f"{name}.desktop").write_text(f"[Desktop Entry]\n{entry}\n")
