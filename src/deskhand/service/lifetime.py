"""A desktop process from its start to its end."""

import asyncio
import gc
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from deskhand import wire
from deskhand.desktop.conversation import Desktop
from deskhand.errors import ToolError
from deskhand.linux.backend import LinuxBackend
from deskhand.linux.processes import Children
from deskhand.linux.session import Session
from deskhand.paths import DesktopPaths
from deskhand.service.server import Server
from deskhand.settings import Settings, load_settings

_CHECK_SECONDS = 1


def run(
    paths: DesktopPaths, session: Session, children: Children, on_ready: Callable[[], None]
) -> None:
    session.finish_starting()
    # A read makes thousands of short-lived objects. Collecting among the modules' too is waste.
    gc.freeze()
    gc.set_threshold(20_000)
    asyncio.run(_serve(paths, session, children, on_ready))


async def _serve(
    paths: DesktopPaths, session: Session, children: Children, on_ready: Callable[[], None]
) -> None:
    leaving = asyncio.Event()

    def on_child_ended() -> None:
        children.reap()
        if not session.is_whole:
            leaving.set()

    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGCHLD, on_child_ended)
    loop.add_signal_handler(signal.SIGTERM, leaving.set)
    on_child_ended()
    backend = await LinuxBackend.start(session, children)
    server = Server(Desktop(backend))
    listener = await asyncio.start_unix_server(
        server.serve, sock=_listening_socket(paths), limit=wire.MAX_FRAME_BYTES
    )
    on_ready()
    idle_seconds = _idle_seconds()
    last_wanted = time.monotonic()
    while not leaving.is_set() and backend.is_whole:
        with suppress(TimeoutError):
            await asyncio.wait_for(leaving.wait(), _CHECK_SECONDS)
        if not leaving.is_set() and (server.client_count or backend.has_windows()):
            last_wanted = time.monotonic()
        if time.monotonic() - max(last_wanted, server.last_client_left) >= idle_seconds:
            break
    listener.close()


def _idle_seconds() -> int:
    """A mistake in the settings is reported by each call, and is no reason not to start."""
    try:
        return load_settings().idle_seconds
    except ToolError:
        return Settings.idle_seconds


def _listening_socket(paths: DesktopPaths) -> socket.socket:
    paths.socket.unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    with wire.socket_address(paths.socket) as address:
        listener.bind(address)
    paths.socket.chmod(0o600)
    return listener
