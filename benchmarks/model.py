"""A stand-in for a model that takes no time, so that what is timed is Deskhand."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Message = dict[str, Any]


def calling(tool: str, **arguments: object) -> Message:
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return {"tool_calls": [{"index": 0, "id": "1", "type": "function", "function": function}]}


def look_and_finish(request: Message) -> Message:
    """The shortest task that can be achieved."""
    if request["messages"][-1]["role"] != "tool":
        return calling("list_windows")
    return calling("finish", achieved=True, summary="Done.")


@contextmanager
def serving(answer: Callable[[Message], Message]) -> Iterator[list[str]]:
    """Yields the flags that name it. `answer` is given each request."""

    class Handler(BaseHTTPRequestHandler):
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            message, streams = {"role": "assistant"} | answer(request), request.get("stream")
            choice = {
                "index": 0,
                "finish_reason": "stop",
                "delta" if streams else "message": message,
            }
            kind = "chat.completion.chunk" if streams else "chat.completion"
            body = json.dumps(
                {"id": "1", "object": kind, "created": 1, "model": "instant", "choices": [choice]}
            )
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(
                    (f"data: {body}\n\ndata: [DONE]\n\n" if streams else body).encode()
                )

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield ["--model", "instant", "--model-url", f"http://127.0.0.1:{server.server_port}/v1"]
        finally:
            server.shutdown()
