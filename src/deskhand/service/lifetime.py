"""A desktop process from its start to its end."""

import asyncio
import gc
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from deskhand import wire
from deskhand.desktop.conversation import Desktop
from deskhand.errors import Code, ToolError
from deskhand.linux.desktops import SessionBackend, backend_for
from deskhand.linux.host.session import HostSession
from deskhand.linux.processes import Children
from deskhand.linux.session import Session
from deskhand.paths import DesktopPaths
from deskhand.service.server import Server
from deskhand.settings import Settings, load_settings

_CHECK_SECONDS = 1


def run(
    paths: DesktopPaths,
    session: Session | HostSession,
    children: Children,
    on_ready: Callable[[], None],
) -> None:
    session.finish_starting()
    # A read makes thousands of short-lived objects. Collecting among the modules' too is waste.
    gc.freeze()
    gc.set_threshold(20_000)
    # The thread that guards the person's focus must never wait long for its turn.
    sys.setswitchinterval(0.001)
    asyncio.run(_serve(paths, session, children, on_ready))


async def _serve(
    paths: DesktopPaths,
    session: Session | HostSession,
    children: Children,
    on_ready: Callable[[], None],
) -> None:
    loop = asyncio.get_running_loop()
    reason: asyncio.Future[str] = loop.create_future()

    def leave(why: str) -> None:
        if not reason.done():
            reason.set_result(why)

    def on_child_ended() -> None:
        children.reap()
        if ended := session.ended_server():
            leave(ended)

    loop.add_signal_handler(signal.SIGCHLD, on_child_ended)
    loop.add_signal_handler(signal.SIGTERM, leave, "It was asked to stop.")
    on_child_ended()
    async with AsyncExitStack() as stack:
        starting = asyncio.create_task(stack.enter_async_context(backend_for(session)))
        either: list[asyncio.Future[Any]] = [starting, reason]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if reason.done():
            raise ToolError(Code.UNAVAILABLE, reason.result())
        await _listen(paths, starting.result(), reason, leave, on_ready)
    print(f"The desktop is leaving. {reason.result()}", file=sys.stderr, flush=True)


async def _listen(
    paths: DesktopPaths,
    backend: SessionBackend,
    reason: asyncio.Future[str],
    leave: Callable[[str], None],
    on_ready: Callable[[], None],
) -> None:
    server = Server(Desktop(backend))
    listener = await asyncio.start_unix_server(
        server.serve, sock=_listening_socket(paths), limit=wire.MAX_FRAME_BYTES
    )
    socket_inode = _inode(paths.socket)
    on_ready()
    idle_seconds = _idle_seconds()
    last_wanted = time.monotonic()
    while not (await asyncio.wait([reason], timeout=_CHECK_SECONDS))[0]:
        if not backend.is_whole:
            leave("The X server or the accessibility bus ended.")
        elif _inode(paths.socket) != socket_inode:
            leave("Its socket was deleted, so nothing could reach it or stop it.")
        elif server.client_count or backend.holds_work():
            last_wanted = time.monotonic()
        elif time.monotonic() - max(last_wanted, server.last_client_left) >= idle_seconds:
            leave(f"It had no window and no client for {idle_seconds} s.")
    listener.close()
    await server.cancel_calls()


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None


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
