"""A stand-in for the chat model, which the test answers by hand. It proves nothing of models.

    request = model.next()            # Waits until the Gateway has asked.
    request.stream("Half an ")        # The turn stays in mid-answer until the test goes on.
    request.say("answer.")

Requests from a task (`is_task`) come the same way.
"""

import itertools
import json
import queue
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.model_dialects import ChatCompletions

_CALL_NUMBERS = itertools.count(1)
_USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}


class ModelRequest:
    def __init__(self, handler, body):
        self.body = body
        self.model = "scripted"
        self.tools = ChatCompletions().tools(body)
        self.is_task = "finish" in self.tools
        self.latest = "\n".join(ChatCompletions().replies({"messages": body["messages"][1:]}))
        """All that is new since the model last spoke: tool replies and people's messages."""

        self.everything = "\n".join(str(each.get("content")) for each in body["messages"])
        self.answered = threading.Event()
        self._handler = handler
        self._has_begun = False

    def stream(self, text):
        self._chunk({"content": text})

    def say(self, text=""):
        self._answer(text, [])

    def call(self, tool, /, **arguments):
        self._answer("", [(f"call_{next(_CALL_NUMBERS)}", tool, arguments)])

    def finish(self, summary="Done.", achieved=True):
        self.call("finish", achieved=achieved, summary=summary)

    def fail(self, status, message="it went wrong", code=None):
        self._write(json.dumps({"error": {"message": message, "code": code or status}}), status)
        self._end()

    def fail_in_stream(self, message):
        """As LM Studio does, after HTTP 200."""
        self._write(f"event: error\ndata: {json.dumps({'error': {'message': message}})}\n\n")
        self._end()

    def hang_up(self):
        self.answered.set()

    def _answer(self, text, calls):
        whole = ChatCompletions().answer(text, calls)
        if self.body.get("stream"):
            (choice,) = whole["choices"]
            listed = [{"index": 0, **each} for each in choice["message"]["tool_calls"] or ()]
            self._chunk({"content": text or None, "tool_calls": listed or None})
            self._chunk({}, choice["finish_reason"], usage=_USAGE)
            self._write("data: [DONE]\n\n")
        else:
            self._write(json.dumps(whole))
        self._end()

    def _end(self):
        self._write("")
        self.answered.set()

    def _chunk(self, delta, reason=None, **extra):
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        chunk = {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": self.model}
        self._write(f"data: {json.dumps({**chunk, 'choices': [choice], **extra})}\n\n")

    def _write(self, text, status=200):
        handler = self._handler
        with suppress(OSError):  # The turn may have been stopped.
            if not self._has_begun:
                self._has_begun = True
                is_stream = self.body.get("stream") and status == 200
                handler.send_response(status)
                kind = "text/event-stream" if is_stream else "application/json"
                handler.send_header("Content-Type", kind)
                handler.send_header("Retry-After", "0")
                handler.send_header("Transfer-Encoding", "chunked")
                handler.send_header("Connection", "close")
                handler.end_headers()
            handler.wfile.write(b"%x\r\n%b\r\n" % (len(text.encode()), text.encode()))


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class ChatModel:
    def __init__(self, address="127.0.0.1"):
        self.answer_all = None
        """A function that answers each request, in place of the test's calls of `next`."""

        self.requests = []
        self._waiting = queue.Queue()
        self._server = _Server((address, 0), self._handler())
        self.url = f"http://{address}:{self._server.server_port}/v1"
        self.flags = ("--model", "scripted", "--model-url", self.url)
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def next(self, seconds=90):
        return self._waiting.get(timeout=seconds)

    def reply_to(self, request, tool, /, **arguments):
        """Calls a tool, and returns the request that follows. Its `latest` is the tool's reply."""
        request.call(tool, **arguments)
        return self.next()

    def close(self):
        for request in self.requests:
            request.answered.set()
        self._server.shutdown()
        self._server.server_close()

    def _handler(model):
        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_POST(self):
                sent = self.rfile.read(length := int(self.headers["Content-Length"]))
                if len(sent) == length:
                    request = ModelRequest(self, json.loads(sent))
                    model.requests.append(request)
                    (model.answer_all or model._waiting.put)(request)
                    request.answered.wait()

            def log_message(self, *_):
                pass

        return Handler


class Turn:
    """A turn in which the test calls the agent's tools, one after another."""

    def __init__(self, model):
        self._model = model
        self.request = model.next()

    def use(self, tool, /, **arguments):
        """The tool's reply."""
        self.request = self._model.reply_to(self.request, tool, **arguments)
        return self.request.latest

    def bash(self, command, **arguments):
        return self.use("workspace_bash", command=command, **arguments)
