"""A scratch desktop for Deskhand and cua-driver, and a site that keeps what its apps report."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from unittest import mock

import psutil

from benchmarks.contenders import Deskhand, Peer, Window, WrongResult
from deskhand.config.paths import DesktopPaths
from deskhand.environments import local
from deskhand.linux.apps.browsers import QUIET_CHROMIUM

_TWIN_PATH = "/twin"
_ACCESSIBLE = ("--force-renderer-accessibility", "--disable-backgrounding-occluded-windows")


def until(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise WrongResult(f"The app did not come to the expected state in {seconds} s.")
        time.sleep(0.005)


@contextmanager
def scratch_home(**variables: str) -> Iterator[Path]:
    home = tempfile.mkdtemp(prefix="deskhand-")
    kept = {name: os.environ[name] for name in ("PATH", "HOME")}
    environment = {**kept, "LANG": "C.UTF-8", "DESKHAND_HOME": home, **variables}
    with mock.patch.dict(os.environ, environment, clear=True):
        try:
            yield Path(home)
        finally:
            for each in local.list_desktops():
                local.stop(each.name)
            shutil.rmtree(home)


class Stage(ExitStack):
    def __init__(self, with_peer: bool = True) -> None:
        super().__init__()
        self._states: dict[str, dict[str, Any]] = defaultdict(dict)
        self._path = "/"
        self._twins: dict[Window, Window] = {}
        self.page = ""
        """What the site serves: HTML, or else plain text."""

        self._site = self.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), self._handler()))
        threading.Thread(target=self._site.serve_forever, daemon=True).start()
        self.callback(self._site.shutdown)
        self.url = f"http://127.0.0.1:{self._site.server_port}/"
        # Unconfined, or the peer could not reach it.
        self.enter_context(scratch_home(DESKHAND_CONFINE="false"))
        self.home = DesktopPaths("main").home
        self.ours = self.enter_context(closing(Deskhand()))
        self.ours.call("list_windows")
        self.desktop = psutil.Process(local.list_desktops()[0].pid)
        (manager,) = (each for each in self.desktop.children() if each.name() == "openbox")
        self.environment = manager.environ()
        if with_peer:
            self.peer = self.enter_context(closing(Peer(self.environment)))

    @property
    def state(self) -> dict[str, Any]:
        """What the app in front last reported of itself."""
        return self._states[self._path]

    def start(self, *command: str, title: str) -> Window:
        quiet = subprocess.DEVNULL
        before = self._windows()
        subprocess.Popen(command, env=self.environment, cwd=self.home, stdout=quiet, stderr=quiet)
        until(lambda: title in self.ours.call("list_windows").text and self._windows() != before)
        return next(each for each in self._windows() if each not in before)

    def xdotool(self, *arguments: str) -> None:
        subprocess.run(["xdotool", *arguments], env=self.environment, check=True)

    def browse(self, page: str, browser: str = "chromium") -> Window:
        self.page = page
        self.ours.call("open_app", bundleId=browser)
        self.ours.call("perform", action="shortcut", shortcut="ctrl+l")
        self.ours.call("perform", action="type", text=f"{self.url}\n")
        until(lambda: "in_view" in self.state)
        (window,) = self._windows()
        if browser == "chromium":
            self._twins[window] = self._start_twin()
            self.turn_to(window, is_peer=False)
        return window

    def _start_twin(self) -> Window:
        """The peer reads Chromium by AT-SPI, which the agent's own need not serve."""
        flags = [*_ACCESSIBLE, *QUIET_CHROMIUM, "--user-data-dir=.browsers/peer"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        twin = self.start("chromium", *flags, self.url.rstrip("/") + _TWIN_PATH, title="Chromium")
        until(lambda: "in_view" in self._states[_TWIN_PATH])
        return twin

    def has_twin(self, window: Window) -> bool:
        return window in self._twins

    def turn_to(self, window: Window, is_peer: bool) -> Window:
        """The window that this contender works, brought to the front before its time counts."""
        if window not in self._twins:
            return window
        self._path, own = (_TWIN_PATH, self._twins[window]) if is_peer else ("/", window)
        self.xdotool("windowactivate", "--sync", str(own.number))
        return own

    def close_app(self, window: Window) -> None:
        for each in {window, self._twins.pop(window, window)}:
            app = psutil.Process(each.pid)
            for process in (*app.children(recursive=True), app):
                with suppress(psutil.Error):
                    process.kill()
        until(lambda: "(0 total)" in self.ours.call("list_windows").text)
        for folder in (".browsers", ".config/libreoffice"):  # Or they would offer a recovery.
            shutil.rmtree(self.home / folder, ignore_errors=True)
        self._states.clear()
        self._path = "/"

    def _windows(self) -> list[Window]:
        found = re.findall(r"Stable Window ID: (\d+)/(\d+)", self.ours.call("list_windows").text)
        return [Window(int(pid), int(number)) for pid, number in found]

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        stage, in_order = self, threading.Lock()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self.send_response(200)
                kind = "html" if stage.page.startswith("<") else "plain"
                self.send_header("Content-Type", f"text/{kind}; charset=utf-8")
                self.end_headers()
                if self.path != "/favicon.ico":
                    self.wfile.write(stage.page.encode())

            def do_POST(self) -> None:
                report = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                with in_order:
                    if report["at"] >= stage._states[self.path].get("at", 0):
                        stage._states[self.path].update(report)
                self.send_response(204)
                self.end_headers()

            def log_message(self, format: str, *args: object) -> None:
                pass

        return Handler
