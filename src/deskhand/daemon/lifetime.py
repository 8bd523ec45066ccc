"""A desktop process from its start to its end."""

import asyncio
import gc
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any

from deskhand import logs
from deskhand.daemon.server import Server
from deskhand.daemon.state import Daemon
from deskhand.errors import Code, ToolError
from deskhand.ipc import protocol, tcp_auth
from deskhand.linux.daemon import reporting
from deskhand.linux.daemon.backends import backend_for
from deskhand.linux.daemon.handover import Handover
from deskhand.linux.host.session import HostSession
from deskhand.linux.private.session import PrivateSession
from deskhand.linux.process.children import Children

_CHECK_SECONDS = 1


def run(handover: Handover, session: PrivateSession | HostSession, children: Children) -> None:
    reporting.progress("Connecting to the accessibility bus")
    # A read makes thousands of short-lived objects. Collecting among the modules' too is waste.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    # The thread that guards the person's focus must never wait long for its turn.
    sys.setswitchinterval(0.001)
    asyncio.run(_serve(handover, session, children))


async def _serve(
    handover: Handover, session: PrivateSession | HostSession, children: Children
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
        # The loop closes its end first, and Python would complain of each child that ended then.
        stack.callback(signal.set_wakeup_fd, -1)
        starting = asyncio.create_task(stack.enter_async_context(backend_for(session)))
        either: list[asyncio.Future[Any]] = [starting, reason]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if reason.done():
            raise ToolError(Code.UNAVAILABLE, reason.result())
        daemon = Daemon(handover, session, starting.result(), children)
        stack.callback(daemon.commands.close)
        await _listen(handover, daemon, reason, leave)


async def _listen(
    handover: Handover,
    daemon: Daemon,
    reason: asyncio.Future[str],
    leave: Callable[[str], None],
) -> None:
    await daemon.mirror.refresh()  # The keeper answers once the network is up.
    server = Server(daemon)
    digest = handover.credential_digest
    listener = await asyncio.start_server(
        tcp_auth.guarded(server.serve, digest) if digest else server.serve,
        sock=socket.socket(fileno=handover.listener),
        limit=protocol.MAX_FRAME_BYTES,
    )
    reporting.finish()
    logs.note("desktop.started", why_unconfined=handover.why_unconfined, network=handover.network)
    idle_seconds = handover.options.idle_seconds
    last_wanted = time.monotonic()
    while not (await asyncio.wait([reason], timeout=_CHECK_SECONDS))[0]:
        daemon.children.log_output()
        if not daemon.backend.is_whole:
            leave("The X server or the accessibility bus ended.")
        elif not os.fstat(handover.socket_file).st_nlink:
            leave("Its socket was deleted, so nothing could reach it or stop it.")
        elif server.client_count or daemon.holds_work():
            last_wanted = time.monotonic()
            await daemon.mirror.refresh()
        elif time.monotonic() - max(last_wanted, server.last_client_left) >= idle_seconds:
            leave(f"It had no window and no client for {idle_seconds} s.")
    reporting.leaving(handover.lock, reason.result())
    listener.close()
    await server.cancel_calls()
