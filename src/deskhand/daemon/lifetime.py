"""A desktop process from its start to its end."""

import asyncio
import gc
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any

from deskhand import logs
from deskhand.backend.session import DesktopSession
from deskhand.daemon.server import Server
from deskhand.daemon.state import Daemon, Setup
from deskhand.errors import DesktopDown
from deskhand.ipc import pod_link, protocol

_CHECK_SECONDS = 1


def run(setup: Setup, session: DesktopSession) -> None:
    # A read makes thousands of short-lived objects. Collecting among the modules' too is waste.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    # The thread that guards the person's focus must never wait long for its turn.
    sys.setswitchinterval(0.001)
    asyncio.run(_serve(setup, session))


async def _serve(setup: Setup, session: DesktopSession) -> None:
    reason: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    def leave(why: str) -> None:
        if not reason.done():
            reason.set_result(why)

    session.watch(leave)
    async with AsyncExitStack() as stack:
        # The loop closes its end first, and Python would complain of each child that ended then.
        stack.callback(signal.set_wakeup_fd, -1)
        starting = asyncio.create_task(stack.enter_async_context(session.backend()))
        either: list[asyncio.Future[Any]] = [starting, reason]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if reason.done():
            raise DesktopDown(reason.result())
        daemon = Daemon(setup, session, starting.result())
        stack.callback(daemon.commands.close)
        await _listen(setup, daemon, reason, leave)


async def _listen(
    setup: Setup, daemon: Daemon, reason: asyncio.Future[str], leave: Callable[[str], None]
) -> None:
    session = daemon.session
    await session.refresh_ports()  # It returns once the network is up.
    server = Server(daemon)
    door = socket.socket(fileno=setup.listener)
    if setup.link_keys:
        listener = await pod_link.listen(server.serve, door, setup.link_keys)
    else:
        limit = protocol.MAX_FRAME_BYTES
        listener = await asyncio.start_server(server.serve, sock=door, limit=limit)
    session.report_ready()
    logs.note("desktop.started", why_unconfined=setup.why_unconfined)
    idle_seconds = setup.options.idle_seconds
    last_wanted = time.monotonic()
    while not (await asyncio.wait([reason], timeout=_CHECK_SECONDS))[0]:
        if problem := session.check():
            leave(problem)
        elif server.client_count or daemon.holds_work():
            last_wanted = time.monotonic()
            await session.refresh_ports()
        elif time.monotonic() - max(last_wanted, server.last_client_left) >= idle_seconds:
            leave(f"It had no window and no client for {idle_seconds} s.")
    session.report_leaving(reason.result())
    listener.close()
    await server.cancel_calls()
