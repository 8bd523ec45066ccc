"""Serves the fixture pages on loopback, and keeps what they send."""

import json
import mimetypes
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

PAGES = Path(__file__).parent.with_name("fixtures") / "pages"
STALL = "<!-- stall -->"


class Site:
    def __init__(self):
        self.reports = []
        self.forms = []
        self.gate = threading.Event()
        """Requests for /slow are answered once this is set, and a page goes on past its STALL."""

        self.pages = {}
        """More pages by path, each a text or a function that makes one."""

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def url(self, page):
        return f"http://127.0.0.1:{self._server.server_port}/{page}"

    @property
    def state(self):
        """The last that the pages have reported of each thing."""
        in_order = sorted(self.reports, key=lambda report: report["at"])
        return {key: value for report in in_order for key, value in report.items() if key != "at"}

    def close(self):
        self.gate.set()
        self._server.shutdown()
        self._server.server_close()

    def _handler(site):
        class Handler(SimpleHTTPRequestHandler):
            def __init__(self, *arguments):
                super().__init__(*arguments, directory=PAGES)

            def do_GET(self):
                if page := site.pages.get(self.path):
                    return self._answer(page() if callable(page) else page)
                if self.path == "/private":
                    self.send_response(401)
                    self.send_header("WWW-Authenticate", 'Basic realm="Staff"')
                    return self.end_headers()
                if self.path != "/slow":
                    return super().do_GET()
                site.gate.wait()
                return self._answer("<title>Slow</title><h1>At last</h1>")

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"])).decode()
                if self.path == "/report":
                    site.reports.append(json.loads(body))
                else:
                    site.forms.append(dict(parse_qsl(body)))
                self._answer("<title>Thanks</title><h1>Thank you</h1>")

            def _answer(self, page):
                self.send_response(200)
                self.send_header("Content-Type", mimetypes.guess_type(self.path)[0] or "text/html")
                if "sandboxed" in self.path:
                    self.send_header("Content-Security-Policy", "sandbox")
                self.end_headers()
                start, stall, rest = page.partition(STALL)
                self.wfile.write(start.encode())
                if stall:
                    site.gate.wait()
                    self.wfile.write(rest.encode())

            def log_message(self, *_):
                pass

        return Handler
