"""One episode of a MiniWoB++ page, served on loopback and judged by the page's own reward."""

import asyncio
import json
import re
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution
from pathlib import Path

from deskhand import ToolError, connect
from evals.task import Case, Stage, Task, Unmet

Solver = Callable[..., Awaitable[None]]
"""Takes the desktop, and as keywords the values that stand in the goal."""

_PAGES = str(distribution("miniwob").locate_file("miniwob/html"))
_SCRIPT = b"<script>%s</script>" % Path(__file__).with_suffix(".js").read_bytes()
_START_SECONDS = 30


class _Site(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=_PAGES))
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.has_begun = threading.Event()
        self.goal = ""
        self.reward: float | None = None

    async def check(self) -> None:
        if self.reward is None:
            raise Unmet("The episode has not ended.")
        if self.reward != 1:
            raise Unmet(f"The page's reward is {self.reward:g}.")


class _Handler(SimpleHTTPRequestHandler):
    server: _Site

    def do_GET(self) -> None:
        page = Path(self.translate_path(self.path))
        if self.path == "/":
            self._answer(b"<title>Blank</title>")
        elif page.suffix == ".html" and page.is_file():
            self._answer(page.read_bytes() + _SCRIPT)
        else:
            super().do_GET()

    def do_POST(self) -> None:
        news = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "goal" in news:
            self.server.goal = news["goal"]
            self.server.has_begun.set()
        elif self.server.reward is None:  # Reloading the page gives no second try.
            self.server.reward = news["reward"]
        self._answer(b"")

    def _answer(self, page: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(page)

    def log_message(self, *_: object) -> None:
        pass


def episodes(name: str, wording: str, solver: Solver) -> Task:
    """The named groups of the pattern `wording` take the values from the goal."""

    @asynccontextmanager
    async def prepare(stage: Stage, seed: int) -> AsyncIterator[Case]:
        async with _open(stage, f"/miniwob/{name}.html?seed={seed}") as site:
            if not (found := re.search(wording, site.goal)):
                raise ValueError(f"The goal is not worded as expected: {site.goal}")
            values = {key: value for key, value in found.groupdict().items() if value is not None}
            yield Case(
                goal=f"In the web page that is open: {site.goal}",
                values=values,
                check=site.check,
                solve=partial(solver, **values),
            )

    return Task(name, prepare, shares_desktop=True)


@asynccontextmanager
async def _open(stage: Stage, path: str) -> AsyncIterator[_Site]:
    with _Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        try:
            # By a conversation that ends, so that the page is left for whoever comes next.
            async with connect(stage.name) as opener:
                if not (await opener.list_windows()).windows:
                    await opener.open_urls(urls=[site.origin])  # This tab keeps the browser open.
                (window,) = (await opener.open_urls(urls=[site.origin + path])).windows
            if not await asyncio.to_thread(site.has_begun.wait, _START_SECONDS):
                raise TimeoutError("The page did not start its episode.")
            yield site
            with suppress(ToolError):  # A model may have closed the window.
                async with connect(stage.name) as closer:
                    await closer.perform(shortcut="ctrl+w", window_id=window.id)
        finally:
            site.shutdown()
