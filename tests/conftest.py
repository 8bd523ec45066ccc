import os
import signal
import subprocess
from contextlib import ExitStack, closing, nullcontext
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from hypothesis import settings
from support.chat_model import ChatModel
from support.compositors import COMPOSITORS, CompositorSession
from support.driver import Driver
from support.gateway import ServedGateway
from support.homes import new_home
from support.locales import use_locale
from support.person import PersonsSession
from support.site import Site

from deskhand.environments import local
from deskhand.environments.local_provider import local_client

_PROVIDER_VARIABLES = (
    "ANTHROPIC_",
    "OPENAI_",
    "GOOGLE_",
    "GEMINI_",
    "PYDANTIC_AI_",
    "LOGFIRE_",
    "AWS_",
    "AZURE_",
    "DEEPSEEK_",
    "MISTRAL_",
    "OLLAMA_",
    "OPENROUTER_",
)
_NO_CLOUD_SIGN_IN = {
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_EC2_METADATA_DISABLED": "true",
    "CLOUDSDK_CONFIG": os.devnull,
    "NO_GCE_CHECK": "true",
}
# These run in the caller's locale. Other tests match the words of shells, browsers and apps.
_IN_ANY_LOCALE = [
    Path(__file__).parent / folder
    for folder in ("contract", "integration/desktop", "integration/linux", "integration/office")
]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job ignores SIGINT, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def deskhand_home(request, monkeypatch):
    """Every test has a Deskhand of its own, which can reach no real model."""
    for name in list(os.environ):
        is_proxy = name.lower().endswith("_proxy")
        if is_proxy or name.startswith(("DESKHAND_", *_PROVIDER_VARIABLES)):
            monkeypatch.delenv(name)
    for name, value in _NO_CLOUD_SIGN_IN.items():
        monkeypatch.setenv(name, value)
    if request.path.parent not in _IN_ANY_LOCALE:
        use_locale({"LANG": "C.UTF-8"}, monkeypatch)
    is_shared = "shared_home" in request.fixturenames
    if "tmp_path" in request.fixturenames and not is_shared:
        monkeypatch.setenv("DESKHAND_SHARE", str(request.getfixturevalue("tmp_path")))
    if "site" in request.fixturenames:
        monkeypatch.setenv("DESKHAND_REACH", "localhost")  # Before a Gateway or a desktop starts.
    with nullcontext(request.getfixturevalue("shared_home")) if is_shared else new_home() as home:
        monkeypatch.setenv("DESKHAND_HOME", str(home))
        monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
        yield home


@pytest.fixture
def english(monkeypatch):
    """For a test that matches an app's English words. Numbers and dates stay the caller's."""
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.delenv("LANGUAGE", raising=False)
    monkeypatch.setenv("LC_MESSAGES", "C.UTF-8")


@pytest.fixture(scope="module")
def shared_home():
    """The tests of a module that ask for this have one Deskhand between them."""
    with new_home() as home:
        yield home


@pytest.fixture
def shared_desktop(shared_home, connect):
    """The desktop stays for the module's next test. Its apps and their journals do not."""
    yield
    tidier = connect()
    tidier.kill_apps()
    for journal in tidier.home.glob("*.jsonl"):
        journal.unlink()


@pytest.fixture
def unconfined(monkeypatch):
    """Name it before any fixture that starts a desktop."""
    monkeypatch.setenv("DESKHAND_CONFINE", "false")


@pytest.fixture
def open_display():
    """An X server that lets anyone in."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-ac"], stdout=subprocess.PIPE) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


@pytest.fixture
def log_in(deskhand_home, monkeypatch):
    """Starts the person's session, and puts it in the environment as a terminal there would."""
    sessions = []

    def log_in(window_manager="openbox", **options):
        kind = CompositorSession if window_manager in COMPOSITORS else PersonsSession
        sessions.append(kind(deskhand_home / "person", window_manager, **options))
        for name, value in sessions[-1].environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("DESKHAND_BROWSER", "chromium")
        return sessions[-1]

    yield log_in
    local.stop("host")
    for session in sessions:
        session.close()


@pytest.fixture
def portal():
    with start_blocking_portal() as portal:
        yield portal


@pytest.fixture
def connect(portal):
    """Opens one more conversation."""
    clients = []

    def connect(name="main"):
        client = local_client(name)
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
        yield lambda *flags, port=0: stack.enter_context(closing(ServedGateway(flags, port)))


@pytest.fixture
def gateway(model, serve):
    return serve(*model.flags)


@pytest.fixture
def site():
    site = Site()
    yield site
    site.close()
