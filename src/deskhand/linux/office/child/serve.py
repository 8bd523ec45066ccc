"""Answers the desktop process, in JSON lines on the socket that is our standard output."""

import ctypes
import json
import os
import queue
import select
import signal
import socket
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import uno

from . import calc, calc_edits, impress, impress_edits, writer, writer_edits  # noqa: F401 (they list their operations)
from .documents import OPERATIONS, Declined, OpenDocuments
from .pipe import NoPipe, UnoPipe

_SIGN_OF_LIFE_SECONDS = 0.5
_PIDFD_OPEN = 434


class _Withdrawn(Exception):
    """Nobody waits for the answer any more."""


class _Server:
    def __init__(self, line: socket.socket, pipe: UnoPipe) -> None:
        self._line = line
        self._pipe = pipe
        self._requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._wanted: set[int] = set()
        self._said_at = 0.0

    def listen(self, office: int) -> None:
        """Until either end has gone. It makes no UNO call, since those can block for ever."""
        unfinished = bytearray()
        while office not in select.select([self._line.fileno(), office], [], [])[0]:
            if not (data := self._line.recv(2**20)):
                return
            unfinished += data
            if b"\n" in data:
                *lines, unfinished = unfinished.split(b"\n")
                for request in map(json.loads, lines):
                    if "operation" in request:
                        self._wanted.add(request["id"])
                        self._requests.put(request)
                    else:
                        self._wanted.discard(request["id"])

    def work(self) -> None:
        try:
            self._say({})
            documents = OpenDocuments(self._pipe.open())
            while True:
                request = self._requests.get()
                with suppress(_Withdrawn):
                    self._say({"id": request["id"], **self._answer(documents, request)})
                self._wanted.discard(request["id"])
        except NoPipe as error:
            self._say({"unlinked": str(error)})
        finally:
            self._line.shutdown(socket.SHUT_RDWR)

    def _answer(self, documents: OpenDocuments, request: dict[str, Any]) -> dict[str, Any]:
        def check_wanted() -> None:
            if request["id"] not in self._wanted:
                raise _Withdrawn

        def keep_alive() -> None:
            check_wanted()
            if time.monotonic() - self._said_at > _SIGN_OF_LIFE_SECONDS:
                self._say({})

        try:
            if not (document := documents.in_window(*request["window"])):
                return {"gone": True}
            check_wanted()
            document.check_wanted, document.keep_alive = check_wanted, keep_alive
            return {"result": OPERATIONS[request["operation"]](document, **request["arguments"])}
        except _Withdrawn:
            raise
        except Declined as refusal:
            return {"declined": refusal.args}
        except uno.getClass("com.sun.star.lang.DisposedException"):
            return {"gone": True}
        except Exception as error:
            # Without its message, which may quote the document.
            frames = traceback.extract_tb(error.__traceback__)
            at = [each for each in frames if Path(each.filename).parent == Path(__file__).parent]
            return {"failed": f"{type(error).__name__} in {at[-1].name}, line {at[-1].lineno}"}

    def _say(self, message: dict[str, Any]) -> None:
        self._said_at = time.monotonic()
        self._line.sendall(json.dumps(message).encode() + b"\n")


def _end_of(pid: int) -> int:
    """Readable once it has ended. A Python that LibreOffice brings may lack os.pidfd_open."""
    descriptor: int = ctypes.CDLL(None).syscall(_PIDFD_OPEN, pid, 0)
    if descriptor < 0:
        raise ProcessLookupError
    return descriptor


def serve(pid: int) -> NoReturn:
    line, pipe = socket.socket(fileno=os.dup(1)), UnoPipe(pid)
    for stream in (1, 2):
        os.dup2(0, stream)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        server = _Server(line, pipe)
        threading.Thread(target=server.work, daemon=True).start()
        server.listen(_end_of(pid))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        pipe.close()
        os._exit(0)  # `uno` crashes in an orderly exit, once LibreOffice has gone.
