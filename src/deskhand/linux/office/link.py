"""The line to one LibreOffice's own model.

`uno` imports only in the Python that LibreOffice was built for, so it lives in a child process.
That takes the fixed operations of `child/`, never code, and ends when we or LibreOffice do.
"""

import asyncio
import itertools
import json
import os
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from deskhand.backend.types import Window
from deskhand.errors import Code, InternalError, ToolError, Unavailable
from deskhand.linux.apps.launcher import AppStarter
from deskhand.linux.dbus import HUNG_SECONDS, Gone, Hung

_SYSTEM_PYTHON = "/usr/bin/python3"
_START = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from child.serve import serve; serve(int(sys.argv[2]))"
)
_LONGEST_LINE = 2**28
_START_SECONDS = 10
# The IDs of a document's paragraphs end with the link, so it outlasts a person's pause.
_IDLE_SECONDS = 3600


class LinkLost(Unavailable):
    """The child process did not start, or has ended while LibreOffice runs on."""

    def __init__(self, why: str) -> None:
        super().__init__(
            f"There is no link to LibreOffice's own model: {why}.",
            "Read the window again to see how it stands.",
        )
        self.why = why


class OfficeLink:
    def __init__(self, starter: AppStarter, pid: int) -> None:
        self.has_worked = False
        self._pid = pid
        self._numbers = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}
        # The child says when it is up. Until then, silence is not LibreOffice's.
        self._heard_at = time.monotonic() + _START_SECONDS
        self._why_lost = "its process ended"
        self._idle: asyncio.TimerHandle | None = None
        self._socket, theirs = socket.socketpair()
        with theirs, suppress(OSError, psutil.Error):
            python = python_beside(Path(psutil.Process(pid).exe()))
            command = [python, "-I", "-c", _START, str(Path(__file__).parent), str(pid)]
            starter.start_app(command, {}, theirs.fileno())
        self._streams = asyncio.ensure_future(
            asyncio.open_unix_connection(sock=self._socket, limit=_LONGEST_LINE)
        )
        self._listening = asyncio.ensure_future(self._listen())

    @property
    def is_open(self) -> bool:
        return not self._listening.done()

    def close(self) -> None:
        """The child then closes LibreOffice's pipe, and ends."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    async def ask(self, window: Window, operation: str, **arguments: object) -> Any:
        """Of the window's document. Raises Hung, Gone, LinkLost, or the operation's ToolError."""
        _, writer = await asyncio.shield(self._streams)
        number, loop = next(self._numbers), asyncio.get_running_loop()
        answer = self._waiting[number] = loop.create_future()
        request = {"operation": operation, "window": (window.number, window.title)}
        asked_at = time.monotonic()
        try:
            if self.is_open:
                writer.write(_line({"id": number, **request, "arguments": arguments}))
            while self.is_open and not answer.done():
                left = max(asked_at, self._heard_at) + HUNG_SECONDS - time.monotonic()
                if left <= 0:
                    raise Hung
                await asyncio.wait(
                    (answer, self._listening),
                    timeout=min(left, HUNG_SECONDS),
                    return_when=asyncio.FIRST_COMPLETED,
                )
        finally:
            del self._waiting[number]
            if self.is_open and not answer.done():
                writer.write(_line({"id": number}))  # Or LibreOffice would do it when it wakes.
            if self._idle:
                self._idle.cancel()
            self._idle = loop.call_later(_IDLE_SECONDS, self.close)
        if not answer.done():
            raise LinkLost(self._why_lost) if is_running(self._pid) else Gone
        self.has_worked = True
        return _result(answer.result())

    async def _listen(self) -> None:
        reader, writer = await self._streams
        try:
            with suppress(OSError, ValueError):
                async for line in reader:
                    self._receive(line)
        finally:
            writer.close()

    def _receive(self, line: bytes) -> None:
        self._heard_at = time.monotonic()
        if not line.startswith(b"{"):  # Python's own last words.
            if b"No module named" in line:
                self._why_lost = "python3-uno is not installed"
            return
        message = json.loads(line)
        self._why_lost = message.get("unlinked", self._why_lost)
        if answer := self._waiting.get(message.get("id")):
            answer.set_result(message)


def is_running(pid: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def is_within_reach(pid: int) -> bool:
    """Not in another sandbox, such as Flatpak's, nor another user's: the link runs its Python."""
    with suppress(OSError, psutil.Error):
        theirs, ours = (Path(f"/proc/{each}/ns/mnt").readlink() for each in (pid, "self"))
        return theirs == ours and psutil.Process(pid).uids().effective == os.getuid()
    return False


def python_beside(program: Path) -> str:
    """The Document Foundation's builds bring their own."""
    own = program.with_name("python")
    return str(own) if own.exists() else _SYSTEM_PYTHON


def _line(message: dict[str, object]) -> bytes:
    return json.dumps(message).encode() + b"\n"


def _result(answer: dict[str, Any]) -> Any:
    if "gone" in answer:
        raise Gone
    if "declined" in answer:
        code, cause, advice = answer["declined"]
        raise ToolError(Code(code), cause, advice)
    if "failed" in answer:
        raise InternalError(
            f"LibreOffice's own model refused the request ({answer['failed']}).",
            "Read the window again to see how it stands.",
        )
    return answer["result"]
