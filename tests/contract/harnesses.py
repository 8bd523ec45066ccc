"""What tests/contract needs to know of each backend. A new platform adds one entry to HARNESSES.

A harness is an async context manager that takes a Deskhand home and yields an object with:

- `backend`, and `actions_only`: whether it may refuse keys, the pointer and launches;
- `form_app`: the name of an installed app that looks like `support.fake.apps.form`;
- `start_form()`: starts that as the person would, without the backend;
- `state()`: the form's own word on what has changed, as `contract_form.py` reports it;
- `frozen(window)`: a context within which the window's app answers nothing;
- `end(window)`: ends the window's app at once, and forgets its state.
"""

import tempfile
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest
from support.driver import last_reports, read_journal
from support.fake.backend import FakeBackend
from support.homes import FIXTURE_APPS
from support.person import PersonsSession
from support.sway import SwaySession
from support.waiting import eventually

from deskhand.config.paths import HOST, DesktopPaths
from deskhand.linux.daemon.backends import backend_for
from deskhand.linux.host.session import HostSession
from deskhand.linux.private.home import prepare_folders, short_runtime_path
from deskhand.linux.private.session import PrivateSession
from deskhand.linux.process.children import Children, ask_to_end


class FakeHarness:
    form_app = "form"

    def __init__(self, actions_only):
        self.actions_only = actions_only
        self.backend = FakeBackend(actions_only)

    def start_form(self):
        self.backend.start("form")

    def state(self):
        (form,) = (each for each in self.backend.open_windows if each.title == "Form")
        new = self.backend.installed["form"]()
        before, now = self._values(new), self._values(form)
        return {key: value for key, value in now.items() if value != before[key]}

    def _values(self, form):
        commands = [each for each in form.had("pressed") if each in ("OK", "Save", "Locked")]
        return {
            **{name.lower(): form[name].value for name in ("Name", "Password", "Colour")},
            "volume": float(form["Volume"].value),
            "agree": "checked" in form["Agree"].states,
            "pressed": commands[-1] if commands else None,
        }

    @contextmanager
    def frozen(self, window):
        self.backend.hung.add(window.pid)
        yield
        self.backend.hung.remove(window.pid)

    def end(self, window):
        for each in [each for each in self.backend.open_windows if each.pid == window.pid]:
            each.close()


class LinuxHarness:
    form_app = "contract-form"

    def __init__(self, backend, home, start, actions_only):
        self.backend = backend
        self.actions_only = actions_only
        self._home = home
        self._start = start

    def start_form(self):
        self._start("/usr/bin/python3", "-B", str(FIXTURE_APPS / "contract_form.py"))

    def state(self):
        return last_reports(read_journal(self._home, self.form_app))

    @contextmanager
    def frozen(self, window):
        app = psutil.Process(window.pid)
        app.suspend()
        try:
            yield
        finally:
            app.resume()

    def end(self, window):
        with suppress(psutil.NoSuchProcess):
            psutil.Process(window.pid).kill()
        (self._home / f"{self.form_app}.jsonl").unlink(missing_ok=True)


class _OpensBehind(PersonsSession):
    def open(self, *command):
        """The backend is in this process, so it may keep a child of ours from taking the focus."""
        before = set(self.stacking())
        self.start(*command)
        eventually(lambda: set(self.stacking()) - before)
        self.run("xdotool", "windowactivate", str(self.editor))
        self.come_back()


@asynccontextmanager
async def _fake(home, actions_only):
    yield FakeHarness(actions_only)


@asynccontextmanager
async def _private(home):
    async with _linux_backend("contract") as (backend, session):

        def start(*command):
            session.start_app(command, {})

        yield LinuxHarness(backend, session.home, start, actions_only=False)


@asynccontextmanager
async def _host(home, log_in, actions_only):
    """The form lies behind the person's editor."""
    with (
        tempfile.TemporaryDirectory(dir=home) as folder,
        closing(log_in(Path(folder))) as person,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name in ("DISPLAY", "WAYLAND_DISPLAY"):
            patch.delenv(name, raising=False)
        for name, value in person.environment.items():
            patch.setenv(name, value)
        async with _linux_backend(HOST) as (backend, _):
            yield LinuxHarness(backend, person.home, person.open, actions_only)


@asynccontextmanager
async def _linux_backend(name):
    """As a desktop process makes it, but in this process and unconfined."""
    paths, children = DesktopPaths(name), Children()
    paths.state.mkdir(parents=True, exist_ok=True)
    prepare_folders(paths)
    if name == HOST:
        session = HostSession(paths, children)
    else:
        session = PrivateSession(paths, short_runtime_path(paths), children)
    try:
        session.finish_starting()
        async with backend_for(session) as backend:
            yield backend, session
    finally:
        ask_to_end(children.pids)


HARNESSES = {
    "fake": partial(_fake, actions_only=False),
    "fake-actions-only": partial(_fake, actions_only=True),
    "private-x11": _private,
    "host-x11": partial(_host, log_in=_OpensBehind, actions_only=False),
    "wayland": partial(_host, log_in=partial(SwaySession, xwayland=False), actions_only=True),
}
