"""Real tool calls on a scratch desktop."""

import io
import json
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

from deskhand.api import element_id
from deskhand.backend.doctor import CheckFailed, CheckSkipped, Doctor
from deskhand.backend.platform import DidNotStart
from deskhand.config.paths import DesktopPaths
from deskhand.config.settings import config_file
from deskhand.environments import local
from deskhand.errors import Code, InternalError, ToolError
from deskhand.reply import Reply
from deskhand.text import escape

_LOG_LINES = 8
_OUR_FAULT = "Upgrade Deskhand. If that does not help, report this output as a bug."


class PrivateTrial:
    def __init__(self, name: str, doctor: Doctor) -> None:
        self._name = name
        self._doctor = doctor
        self._six = ""

    def start(self) -> str:
        try:
            local.call_once(self._name, "list_windows", {}, even_unconfined=True)
        except ToolError as error:
            problem = error.cause if isinstance(error, DidNotStart) else error.message
            raise CheckFailed(self._with_log(problem), self._doctor.fix("start")) from None
        return "started a scratch desktop"

    def confinement(self) -> str:
        attachment = local.attach(self._name)
        attachment.socket.close()
        if why := attachment.greeting["why_unconfined"]:
            if not attachment.greeting["confine"]:
                raise CheckSkipped(f"apps can open all your files, because {why}")
            problem = f"Apps can open all your files, because {why}."
            raise CheckFailed(problem, self._doctor.fix("confinement"))
        return "apps see only their own files, and your ports and network are closed to them"

    def read(self) -> str:
        fix = self._doctor.fix("read")
        absent = self._doctor.fix("no calculator")
        window = self._call("open_app", fix, absent, bundleId=self._doctor.calculator)
        try:
            self._six = element_id(window, "6", role="button")
        except LookupError:
            raise CheckFailed(
                f"The calculator's buttons are missing:\n{window.text}", fix
            ) from None
        return "read the calculator's buttons"

    def give_input(self) -> str:
        self._call("perform", _OUR_FAULT, action="click", elementID=self._six)
        if self._keys_give("*7", "42"):
            return "clicked 6, typed *7 and read 42"
        problem = "The calculator does not show 42 after a click on 6 and keys *7."
        fix = self._doctor.fix("keys")
        self._call("perform", fix, shortcut="escape")
        if self._keys_give("9*9", "81"):
            raise CheckFailed(f"{problem} Keys alone work, so the click went wrong.", _OUR_FAULT)
        raise CheckFailed(f"{problem} Keys alone do not work either.", fix)

    def _keys_give(self, keys: str, result: str) -> bool:
        fix = self._doctor.fix("keys")
        self._call("perform", fix, action="type", text=f"{keys}\n")
        self._call("wait", fix, until=result)
        shown = self._call("read_screen_ax", fix).elements
        return any((each.role, each.value) == ("entry", result) for each in shown)

    def capture(self) -> str:
        fix = self._doctor.fix("capture")
        picture = Image.open(io.BytesIO(self._call("computer_use_screenshot", fix).image or b""))
        if picture.getcolors(maxcolors=2):
            raise CheckFailed("The picture of the calculator is blank.", fix)
        return f"captured the calculator, {picture.width}x{picture.height}"

    def browse(self, preference: str) -> str:
        fix, absent = self._doctor.fix("browser"), self._doctor.fix("no browser")
        if preference:
            absent = (
                f"Install {preference}, or take it out of DESKHAND_BROWSER and {config_file()}."
            )
        word = secrets.token_hex(4)
        with _page(word) as url:
            self._call("open_urls", fix, absent, urls=[url])
            self._call("wait", fix, until=word)
            page = self._call("read_screen_ax", fix)
        if not any((each.role, each.name) == ("heading", word) for each in page.elements):
            raise CheckFailed("The browser opened, but its page cannot be read.", fix)
        return f"read a local page in {escape(page.windows[0].app)}"

    def _call(self, tool: str, fix: str, fix_if_absent: str = "", **arguments: object) -> Reply:
        try:
            return local.call_once(self._name, tool, arguments, even_unconfined=True)
        except ToolError as error:
            if error.code is Code.BLOCKED_APP:
                raise CheckFailed(
                    "The app that this check uses is blocked.",
                    f"Take it out of DESKHAND_BLOCKED_APPS and blocked_apps in {config_file()}.",
                ) from None
            if isinstance(error, InternalError):
                raise CheckFailed(self._with_log(error.message), _OUR_FAULT) from None
            is_absent = error.code is Code.APP_NOT_FOUND
            raise CheckFailed(error.message, fix_if_absent if is_absent else fix) from None

    def _with_log(self, problem: str) -> str:
        """The log goes with the scratch desktop, so it is quoted and not pointed to."""
        log = DesktopPaths(self._name).log
        said = log.read_text(errors="replace").splitlines() if log.exists() else []
        lines = [f"  | {each}" for line in said for each in _in_plain_words(line) if each.strip()]
        return "\n".join((problem, *lines[-_LOG_LINES:]))


def _in_plain_words(log_line: str) -> list[str]:
    try:
        entry = json.loads(log_line)
    except ValueError:
        return [log_line]  # Such as bubblewrap's, which writes there itself.
    return [*entry.get("trace", ()), *(entry.get(key, "") for key in ("error", "text"))]


@contextmanager
def _page(heading: str) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f"<title>Deskhand doctor</title><h1>{heading}</h1>".encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
