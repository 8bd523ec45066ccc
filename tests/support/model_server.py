"""A stand-in for a model, on loopback HTTP. It tests the harness, and proves nothing of models.

A script is a generator. It yields what the model answers, and is sent the replies that came back
in the next request, so it can only use IDs that really crossed the wire.
"""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.model_dialects import dialect_for


@dataclass
class Answer:
    calls: list = field(default_factory=list)
    """Pairs of a name and its arguments. Arguments that are a string are sent as they are."""

    text: str = ""
    edit: Callable[[dict], object] = lambda body: None
    """Changes the answer's JSON before it is sent."""

    def __add__(self, other):
        return Answer(self.calls + other.calls, self.text + other.text)


@dataclass
class Failure:
    status: int
    message: str = "it went wrong"
    headers: dict = field(default_factory=dict)
    code: str | None = None


@dataclass
class Raw:
    body: str
    content_type: str = "application/json"
    status: int = 200


@dataclass
class Request:
    path: str
    headers: dict
    body: dict


STALL = object()
HANG_UP = object()


def call(tool, **arguments):
    return Answer([(tool, arguments)])


def say(text):
    return Answer(text=text)


def finish(summary="Done.", achieved=True):
    return call("finish", achieved=achieved, summary=summary)


def script(*answers):
    for answer in answers:  # noqa: UP028 (it is sent replies)
        yield answer


class ModelServer:
    def __init__(self, script):
        self.requests = []
        self.pages = {}
        """The JSON that a GET of each path gives."""

        self.stalled = threading.Event()
        self._script = script
        self._errors = []
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/v1"
        self.flags = ("--model", "scripted", "--model-url", self.url)
        self.variables = {"DESKHAND_MODEL": "scripted", "DESKHAND_MODEL_URL": self.url}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
        if self._errors:
            raise self._errors[0]

    def _next(self, request):
        self.requests.append(request)
        replies = "\n".join(dialect_for(request.path).replies(request.body))
        try:
            return self._script.send(replies if len(self.requests) > 1 else None)
        except StopIteration:
            self._errors.append(AssertionError(f"A request after the script's end:\n{replies}"))
        except Exception as error:
            self._errors.append(error)
        return Failure(400, "the script failed")

    def _handler(server):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                headers = {name.lower(): value for name, value in self.headers.items()}
                answer = server._next(Request(self.path, headers, body))
                if answer is STALL:
                    server.stalled.set()
                    server._closing.wait()
                elif isinstance(answer, Failure):
                    error = {"message": answer.message, "code": answer.code or answer.status}
                    self._send(answer.status, json.dumps({"error": error}), answer.headers)
                elif isinstance(answer, Raw):
                    self._send(answer.status, answer.body, {"Content-Type": answer.content_type})
                elif answer is not HANG_UP:
                    turn = len(server.requests)
                    calls = [(f"call_{turn}_{n}", *each) for n, each in enumerate(answer.calls)]
                    answer.edit(whole := dialect_for(self.path).answer(answer.text, calls))
                    self._send(200, whole if isinstance(whole, bytes) else json.dumps(whole))

            def do_GET(self):
                page = server.pages.get(self.path)
                self._send(200 if page else 404, json.dumps(page))

            def _send(self, status, text, headers=None):
                self.send_response(status)
                for name, value in ({"Content-Type": "application/json"} | (headers or {})).items():
                    self.send_header(name, value)
                content = text if isinstance(text, bytes) else text.encode()
                self.send_header("Content-Length", len(content))
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_):
                pass

        return Handler
