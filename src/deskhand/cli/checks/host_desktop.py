"""Tool calls on the person's own desktop, for the platform's checks of it."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack, aclosing, contextmanager
from functools import cache

from deskhand.backend.doctor import CallTool
from deskhand.config.paths import HOST
from deskhand.environments import local
from deskhand.environments.local_provider import local_client
from deskhand.reply import Reply


@contextmanager
def host_calls() -> Iterator[CallTool]:
    """If a call has to start the desktop, it is stopped afterwards."""

    @cache
    def stop_later_unless_running() -> None:
        if not any(each.name == HOST and each.pid for each in local.list_desktops()):
            cleanup.callback(local.stop, HOST)

    def call(tool: str, **arguments: object) -> Reply:
        stop_later_unless_running()
        return asyncio.run(_send(tool, arguments))

    with ExitStack() as cleanup:
        yield call


async def _send(tool: str, arguments: dict[str, object]) -> Reply:
    """In a conversation of its own, so that `deskhand call` keeps its target and its IDs."""
    async with aclosing(local_client(HOST)) as client:
        return await client.call(tool, arguments)
