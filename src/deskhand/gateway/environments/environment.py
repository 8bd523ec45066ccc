"""One environment, from its start to its end, as the Gateway follows it."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import aclosing, asynccontextmanager, closing, contextmanager, suppress
from typing import TypeVar

from deskhand import logs
from deskhand.config.settings import Settings
from deskhand.environments.profiles import profile_named
from deskhand.environments.provider import Provider
from deskhand.errors import DesktopDown, ToolError
from deskhand.gateway.protocol.frames import explain
from deskhand.gateway.protocol.shapes import EnvironmentInfo, EnvironmentStatus, PersonName
from deskhand.ipc import protocol
from deskhand.ipc.client import Channel, DesktopClient
from deskhand.ipc.messages import StreamMessage, answer_to
from deskhand.ipc.work import LISTING_SECONDS, NO_ANSWER, ListWork, OpenWork

_CAUSE_SECONDS = 30


A = TypeVar("A")
Starter = Callable[[], Awaitable[None]]


class Environment:
    def __init__(
        self,
        environment_id: str,
        profile_id: str,
        created_at: int,
        settings: Callable[[], Settings],
        announce: Callable[["Environment"], None],
    ) -> None:
        self.id = environment_id
        self.label: str | None = None
        self.profile_id = profile_id
        self.created_at = created_at
        self.status: EnvironmentStatus = "unavailable"
        self.progress: list[str] = []
        self.error: str | None = None
        self.greeting: protocol.Greeting | None = None
        self.controller: PersonName | None = None
        self.controlling_connection: str | None = None
        self.start_at_use: Starter | None = None
        """Set for a person's default that has yet to run, or has given up its place."""

        self.last_used = time.monotonic()
        self.turns_at_work: dict[object, Callable[[], None]] = {}
        """Those that may write in its workspace, each with what tells it of another."""

        self._settings = settings
        self._announce = announce
        self._changed = asyncio.Event()
        self._provider: Provider | None = None
        self._built_from: Settings | None = None
        self._life: asyncio.Task[None] | None = None
        self._stops = 0
        self._last_cause = ""
        self._uses = 0
        self._watchers: set[asyncio.Task[None]] = set()

    @property
    def is_confined(self) -> bool:
        return bool(self.greeting and not self.greeting["why_unconfined"])

    @property
    def is_stopped(self) -> bool:
        return self.status in ("unavailable", "error")

    @property
    def starts_at_use(self) -> bool:
        return self.is_stopped and self.start_at_use is not None

    def describe(self, maker: PersonName | None) -> EnvironmentInfo:
        return EnvironmentInfo(
            id=self.id,
            label=self.label,
            profile_id=self.profile_id,
            status=self.status,
            confined=self.is_confined,
            progress=self.progress,
            error=self.error,
            controller=self.controller,
            maker=maker,
            starts_at_use=self.starts_at_use,
        )

    def start(self) -> None:
        if self.is_stopped:
            self.progress = ["Asking for a desktop"]
            self._set("starting")
            self._life = asyncio.create_task(self._start_and_follow())

    async def find_again(self) -> None:
        """It may have outlived an earlier Gateway, or have been started by a command."""
        if not self.is_stopped:
            return
        try:
            channel = await self._new_provider().connect(self.id)
        except ToolError as error:
            channel = None
            if self.is_stopped and self.error != error.message:
                self._set("error", error.message)
        if channel and self.is_stopped:
            self._become_available(channel)
            self._life = asyncio.create_task(self._follow(channel))
        elif channel:
            channel.close()

    async def recall(self) -> None:
        """At start-up. It may have ended while no Gateway was there to say why."""
        await self.find_again()
        if self.status == "unavailable":
            self._set("unavailable", await self._why_stopped())

    async def open_work(self) -> OpenWork:
        """What `stop` would end. One that counts as failed may run all the same."""
        try:
            async with asyncio.timeout(LISTING_SECONDS):
                if not (channel := await self._current_provider().connect(self.id)):
                    return OpenWork(why_unknown=NO_ANSWER if self.status == "available" else "")
                with closing(channel):
                    request = ListWork.under_the_settings()
                    channel.writer.write(protocol.request_line(request, 1))
                    return answer_to(request, await channel.answer())
        except ToolError as error:
            return OpenWork(why_unknown=error.cause)
        except TimeoutError:
            return OpenWork(why_unknown=NO_ANSWER)

    async def stop(self, removing: bool, start_at_use: Starter | None = None) -> None:
        await self.until(lambda: self.status != "stopping")
        self.start_at_use = start_at_use
        self._set("stopping")
        try:
            await self.let_go()
            provider = self._provider or self._new_provider()
            await (provider.remove(self.id) if removing else provider.stop(self.id))
        except BaseException as error:
            self._set("error", explain(error).message if isinstance(error, Exception) else None)
            raise
        self._set("unavailable")

    async def give_way(self, idle_since: float, start_at_use: Starter) -> None:
        """Stops it if nothing has used it since then, and that ends no window or job."""

        def is_idle() -> bool:
            return self.status == "available" and not self._uses and self.last_used <= idle_since

        if is_idle() and not (await self.open_work()).lines() and is_idle():
            with suppress(ToolError):  # Its status tells why, to those who may see it.
                await self.stop(removing=False, start_at_use=start_at_use)

    async def let_go(self) -> None:
        if self._life and self._life.cancel():
            await asyncio.wait([self._life])

    async def ready(self) -> None:
        """Waits out a start. One that has stopped is an error, unless it starts at use."""
        with self._in_use():
            await self.until(lambda: not (self.start_at_use and self.status == "stopping"))
            await self.find_again()
            if self.start_at_use:
                await self.start_at_use()
            await self.until(lambda: self.status != "starting")
        if self.status != "available":
            raise self._not_running()

    async def connect(self) -> Channel:
        await self.ready()
        stops_before = self._stops
        if not (channel := await self._current_provider().connect(self.id)):
            await self._cause(stops_before)
            raise self._not_running()
        self.greeting = channel.greeting  # It may have gained a share.
        if self.status == "available" and self.error != channel.why_unshared:
            self._set("available", channel.why_unshared)
        self._watchers.add(watcher := asyncio.create_task(self._in_use_while_open(channel)))
        watcher.add_done_callback(self._watchers.remove)
        return channel

    def client(self, conversation: str) -> DesktopClient:
        stops_before = 0

        async def connect() -> Channel:
            nonlocal stops_before
            channel = await self.connect()
            stops_before = self._stops
            return channel

        return DesktopClient(self.id, connect, lambda: self._cause(stops_before), conversation)

    async def ask(self, message: protocol.Message[A]) -> A:
        """One message, in a conversation of its own."""
        async with aclosing(self.client("")) as client:
            return await client.request(message)

    @asynccontextmanager
    async def stream(self, message: StreamMessage[A]) -> AsyncIterator[tuple[Channel, A]]:
        with closing(await self.connect()) as channel:
            yield channel, await channel.begin_stream(message)

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._changed.wait()

    def set_controller(
        self, controller: PersonName | None, connection_id: str | None = None
    ) -> None:
        self.controller, self.controlling_connection = controller, connection_id
        self._set(self.status, self.error)

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        self._uses += 1
        try:
            yield
        finally:
            self._uses -= 1
            self.last_used = time.monotonic()

    async def _in_use_while_open(self, channel: Channel) -> None:
        with self._in_use(), suppress(OSError):
            await channel.writer.wait_closed()

    async def _start_and_follow(self) -> None:
        try:
            seconds = profile_named(self.profile_id, self._settings()).start_seconds
            channel = await self._started(self._new_provider(), seconds)
        except Exception as error:
            self._set("error", explain(error).message)
        else:
            self._become_available(channel)
            await self._follow(channel)

    async def _started(self, provider: Provider, seconds: float) -> Channel:
        try:
            async with asyncio.timeout(seconds):
                await provider.start(self.id, self._report)
        except TimeoutError:
            await provider.stop(self.id)
            raise DesktopDown(
                f"It was not ready after {seconds:g} s. Its last step: {self.progress[-1]}"
            ) from None
        if not (channel := await provider.connect(self.id)):
            raise DesktopDown(await provider.why_stopped(self.id))
        return channel

    async def _follow(self, channel: Channel) -> None:
        """The open connection keeps an idle desktop from leaving, and tells us when it has."""
        with closing(channel), suppress(OSError):
            await channel.reader.read(1)
        self._set("unavailable", await self._why_stopped())

    async def _why_stopped(self) -> str:
        try:
            return await self._new_provider().why_stopped(self.id)
        except ToolError as error:
            return error.message

    async def _cause(self, stops_before: int) -> str:
        """A caller may notice a stop before we know its cause, or only after the next start."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_CAUSE_SECONDS):
                await self.until(lambda: self._stops > stops_before)
                return self._last_cause
        return "The connection to it broke."

    def _current_provider(self) -> Provider:
        """A new one only after a change of settings, such as one more share."""
        with suppress(ToolError):  # A mistake in them cuts nobody off from what runs.
            if self._settings() != self._built_from:
                return self._new_provider()
        return self._provider or self._new_provider()

    def _new_provider(self) -> Provider:
        """From the settings as they stand, so that a folder which is no longer shared is not."""
        settings = self._settings()
        self._provider = profile_named(self.profile_id, settings).build(settings)
        self._built_from = settings
        return self._provider

    def _become_available(self, channel: Channel) -> None:
        self.greeting = channel.greeting
        self._set("available", channel.why_unshared)

    def _report(self, step: str) -> None:
        if self.status == "starting" and step != self.progress[-1]:
            self.progress = [*self.progress[-19:], step]
            self._set("starting")

    def _set(self, status: EnvironmentStatus, error: str | None = None) -> None:
        if (status, error) != (self.status, self.error):
            logs.note("environment", id=self.id, status=status, cause=error)
        if self.status == "available" and status != "available":
            self._stops += 1
            self._last_cause = error or "It was stopped."
        self.status, self.error = status, error
        if status in ("starting", "available"):
            self.start_at_use = None
        self._changed.set()
        self._changed.clear()
        self._announce(self)

    def _not_running(self) -> DesktopDown:
        cause = self.error or self._last_cause or "It was stopped."
        return DesktopDown(
            f"Environment {self.id} is not running. {cause}",
            "Start it in the Control UI, or with the environment tool's attach.",
        )
