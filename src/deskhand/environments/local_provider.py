"""Environments that are desktops on this machine."""

import asyncio
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from deskhand.config.settings import Settings
from deskhand.environments import local
from deskhand.environments.provider import Report
from deskhand.errors import DesktopDown, ToolError, Unavailable
from deskhand.ipc.client import Channel, DesktopClient
from deskhand.ipc.secrets import the_owners

_RETRY_SECONDS = 0.1


def local_client(
    name: str, settings: Settings | None = None, conversation: str = ""
) -> DesktopClient:
    """For a desktop on this machine, which is started with `settings` if need be."""
    connect = partial(attach, name, settings)
    client = DesktopClient(name, connect, partial(why_stopped, name), conversation)
    client.whose_secrets = the_owners
    return client


async def attach(name: str, settings: Settings | None) -> Channel:
    return await _channel(name, await asyncio.to_thread(local.attach, name, settings))


async def _channel(name: str, attachment: local.Attachment) -> Channel:
    channel = await Channel.over(attachment.socket, attachment.greeting)
    return replace(channel, keeper=local.keeper_of(name, attachment))


async def why_stopped(name: str) -> str:
    return await asyncio.to_thread(local.why_stopped, name)


class LocalProvider:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._has_set_network = False

    async def start(self, name: str, report: Report) -> None:
        loop = asyncio.get_running_loop()

        def relay(step: str) -> None:
            loop.call_soon_threadsafe(report, step)

        starting = loop.run_in_executor(
            None, lambda: local.attach(name, self._settings, relay).socket.close()
        )
        try:
            await asyncio.shield(starting)
        finally:
            # A thread cannot be cancelled, but it returns when what it waits for has ended.
            while not starting.done():
                await asyncio.to_thread(local.interrupt, name)
                await asyncio.wait([starting], timeout=_RETRY_SECONDS)
            starting.exception()

    async def connect(self, name: str) -> Channel | None:
        why_unshared = None
        try:
            attachment = await asyncio.to_thread(local.find, name, self._settings)
        except DesktopDown:
            raise
        except ToolError as error:  # A bad share cuts nobody off from what runs.
            attachment = await asyncio.to_thread(local.find, name)
            why_unshared = error.message
        if not attachment:
            return None
        if not self._has_set_network:  # A command may have started it, with other settings.
            await asyncio.to_thread(local.set_network, name, attachment, self._settings)
            self._has_set_network = True
        return replace(await _channel(name, attachment), why_unshared=why_unshared)

    async def why_stopped(self, name: str) -> str:
        return await why_stopped(name)

    async def stop(self, name: str) -> None:
        await asyncio.to_thread(local.stop, name)

    async def remove(self, name: str) -> None:
        try:
            await asyncio.to_thread(local.remove, name)
        except OSError as error:
            raise Unavailable(f"Its home cannot be deleted: {error}.") from None

    async def remove_orphans(self, known: Collection[str]) -> None:
        """Commands start desktops here too, so none is the Gateway's alone."""
