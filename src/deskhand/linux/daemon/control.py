"""The keeper's own socket, for what only a client outside may ask: to widen a confined desktop.

It lies in the state folder, which no sandbox sees. A connection carries one request and its answer.
"""

import socket
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from deskhand import logs
from deskhand.config.paths import DesktopPaths
from deskhand.errors import InternalError, ToolError
from deskhand.ipc import protocol
from deskhand.linux.process.addresses import listener_at

Handlers = Mapping[type[protocol.Message[object]], Callable[[Any], object]]
_REQUEST_SECONDS = 5


def listen(paths: DesktopPaths) -> socket.socket:
    """Before the desktop starts, so that whoever it has greeted finds the keeper too."""
    listener = listener_at(paths.keeper_socket)
    listener.listen()
    return listener


def serve(listener: socket.socket, handlers: Handlers) -> None:
    """Answers in a thread, one request at a time."""

    def accept() -> None:
        while True:
            with suppress(OSError), listener.accept()[0] as client, client.makefile("rb") as lines:
                client.settimeout(_REQUEST_SECONDS)
                line = lines.readline(protocol.MAX_FRAME_BYTES)
                client.sendall(protocol.encode(_answer(line, handlers)))

    threading.Thread(target=accept, daemon=True).start()


def _answer(line: bytes, handlers: Handlers) -> protocol.Frame:
    try:
        request = protocol.request_from(line)
        for kind, handle in handlers.items():
            if kind.__name__ == request.method:
                return {"answer": handle(kind(**request.params))}
        raise protocol.malformed("a request that its keeper knows")
    except ToolError as error:
        return protocol.error_frame(error)
    except Exception as error:
        logs.unexpected(error)
        return protocol.error_frame(InternalError(f"The keeper failed ({type(error).__name__})."))
