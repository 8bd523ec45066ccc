"""The web set's apps, each served on loopback, with a way to its own state."""

import json
import secrets
import select
import socket
import socketserver
import sqlite3
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from deskhand.locks import within
from evals.web.packages import from_npm, from_pypi

_SITES = Path(__file__).with_name("sites")
_START_SECONDS = 60

INSTALL: dict[str, Callable[[], Path]] = {
    "django": partial(from_pypi, "django"),
    "jupyterlab": partial(from_pypi, "jupyterlab"),
    "monaco": partial(from_npm, "monaco-editor@0.58.0"),
    "quill": partial(from_npm, "quill@2.0.3"),
    "antd": partial(from_npm, "antd@6.7.5", "react@18.3.1", "react-dom@18.3.1", "dayjs@1.11.23"),
    "shoelace": partial(from_npm, "@shoelace-style/shoelace@2.20.1"),
    "ag-grid": partial(from_npm, "ag-grid-community@36.3.0"),
}


class App(ExitStack):
    """Runs until it is closed."""

    address: str

    def _listen(self, server: socketserver.TCPServer) -> None:
        self.enter_context(server)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        self.callback(server.shutdown)
        self.address = f"http://127.0.0.1:{server.server_address[1]}/"

    def _new_folder(self) -> Path:
        return Path(self.enter_context(tempfile.TemporaryDirectory(prefix="deskhand-app-")))

    def _launch(self, command: list[str | Path], folder: Path, sign_of_life: Path) -> None:
        variables = {"PATH": "/usr/bin:/bin", "HOME": str(folder), "LANG": "C.UTF-8"}
        with (log := folder / "log").open("w") as out:
            process = subprocess.Popen(
                command, cwd=_SITES, env=variables, stdin=subprocess.DEVNULL, stdout=out, stderr=out
            )
        self.callback(process.wait)
        self.callback(process.kill)
        within(_START_SECONDS, lambda: sign_of_life.exists() or process.poll() is not None)
        if not sign_of_life.exists():
            said = log.read_text()[-2000:]
            self.close()
            raise OSError(f"{type(self).__name__} did not start:\n{said}")


class Component(App):
    """A page of sites/ around a library from npm. It reports what the library's own API says."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.given: dict[str, Any] = {}
        """What the page starts with."""

        self.state: dict[str, Any] = {}
        app, page = self, (_SITES / f"{name}.html").read_text(encoding="utf-8")
        reporting = (_SITES / "report.js").read_text()

        class Handler(SimpleHTTPRequestHandler):
            def do_GET(self) -> None:
                if self.path != "/":
                    return super().do_GET()
                script = f"<script>const given = {json.dumps(app.given)};\n{reporting}</script>"
                return self._answer(f"<!doctype html>{script}{page}".encode())

            def do_POST(self) -> None:
                app.state = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                self._answer(b"Saved")

            def _answer(self, body: bytes) -> None:
                self.send_response(200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_: object) -> None:
                pass

        handler = partial(Handler, directory=INSTALL[name]())
        self._listen(ThreadingHTTPServer(("127.0.0.1", 0), handler))

    def start_with(self, **given: object) -> None:
        self.given, self.state = given, {}


class Django(App):
    """The admin of a small shop."""

    USER, PASSWORD = "clerk", "Vq7-harbour-kx"

    def __init__(self) -> None:
        super().__init__()
        python, self._folder = INSTALL["django"](), self._new_folder()
        port = self._folder / "port"
        command: list[str | Path] = [python, "-B", "-m", "shop", self.USER, self.PASSWORD]
        self._launch(command, self._folder, port)
        self.address = f"http://127.0.0.1:{port.read_text()}/"

    def sql(self, statement: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self._folder / "shop.db")) as database, database:
            return database.execute(statement, values).fetchall()


class JupyterLab(App):
    """Its kernels run what an agent writes, so it gets no network and nobody's files."""

    def __init__(self) -> None:
        super().__init__()
        python, home = INSTALL["jupyterlab"](), self._new_folder()
        self.files = home / "files"
        self.files.mkdir()
        self.settings = home / ".jupyter" / "lab" / "user-settings" / "@jupyterlab"
        notifications = self.settings / "apputils-extension" / "notification.jupyterlab-settings"
        notifications.parent.mkdir(parents=True)
        notifications.write_text(json.dumps({"fetchNews": "false", "checkForUpdates": False}))
        token, door = secrets.token_hex(8), home / "socket"
        command: list[str | Path] = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session"]
        command += ["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]
        system = ("/usr", "/bin", "/lib", "/lib64", "/etc/hosts", "/etc/passwd", sys.base_prefix)
        for folder in (*system, str(python.parents[1])):
            command += ["--ro-bind-try", folder, folder]
        command += ["--bind", home, home, "--chdir", self.files, python, "-m", "jupyterlab"]
        command += [
            "--no-browser",
            "--allow-root",
            f"--ServerApp.sock={door}",
            f"--IdentityProvider.token={token}",
            "--ServerApp.terminals_enabled=False",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
        self._launch(command, home, door)
        self._listen(_Relay(door))
        self._origin, self._token = self.address, token
        self.address = self.address_of("lab")

    def address_of(self, path: str) -> str:
        return f"{self._origin}{path}?token={self._token}"


class _Relay(socketserver.ThreadingTCPServer):
    """From a port on loopback to a Unix socket."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, path: Path) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self._path = path

    def finish_request(self, request: Any, client_address: Any) -> None:
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with socket.socket(socket.AF_UNIX) as inner, suppress(OSError):
            inner.connect(str(self._path))
            while True:
                for source in select.select([request, inner], [], [])[0]:
                    if not (data := source.recv(1 << 16)):
                        return
                    (inner if source is request else request).sendall(data)


def start(name: str) -> App:
    servers = {"django": Django, "jupyterlab": JupyterLab}
    return servers[name]() if name in servers else Component(name)
