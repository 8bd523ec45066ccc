"""A scratch desktop with both products on it, and a site that keeps what its apps report."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
import time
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
    def __init__(self) -> None:
        super().__init__()
        self.state: dict[str, Any] = {}
        """What the apps last reported of themselves."""

        self._page = ""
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
        self.peer = self.enter_context(closing(Peer(self.environment)))

    def start(self, *command: str, title: str) -> Window:
        quiet = subprocess.DEVNULL
        subprocess.Popen(command, env=self.environment, cwd=self.home, stdout=quiet, stderr=quiet)
        until(lambda: title in self.ours.call("list_windows").text)
        return _window_in(self.ours.call("list_windows").text)

    def browse(self, page: str, browser: str = "chromium") -> Window:
        self._page = page
        self.ours.call("open_app", bundleId=browser)
        self.ours.call("perform", action="shortcut", shortcut="ctrl+l")
        self.ours.call("perform", action="type", text=f"{self.url}\n")
        until(lambda: "in_view" in self.state)
        return _window_in(self.ours.call("list_windows").text)

    def close_app(self, window: Window) -> None:
        app = psutil.Process(window.pid)
        for process in (*app.children(recursive=True), app):
            with suppress(psutil.Error):
                process.kill()
        until(lambda: "(0 total)" in self.ours.call("list_windows").text)
        for folder in (".browsers", ".config/libreoffice"):  # Or they would offer a recovery.
            shutil.rmtree(self.home / folder, ignore_errors=True)
        self.state.clear()

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        stage, in_order = self, threading.Lock()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self.send_response(200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.end_headers()
                self.wfile.write(stage._page.encode())

            def do_POST(self) -> None:
                report = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                with in_order:
                    if report["at"] >= stage.state.get("at", 0):
                        stage.state.update(report)
                self.send_response(204)
                self.end_headers()

            def log_message(self, format: str, *args: object) -> None:
                pass

        return Handler


def _window_in(listing: str) -> Window:
    found = re.search(r"Stable Window ID: (\d+)/(\d+)", listing)
    assert found, listing
    return Window(int(found[1]), int(found[2]))
