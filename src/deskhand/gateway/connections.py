"""Signed-in connections, and who gets an event. Sending never waits, and needs no socket."""

import asyncio
import itertools
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager

from deskhand.gateway.auth.people import Actor, People, Person, Requester
from deskhand.gateway.auth.scopes import Scope, Scopes, spelled_out
from deskhand.gateway.protocol import frames
from deskhand.gateway.protocol.events import AccessChanged, GatewayEvent, PeopleChanged
from deskhand.gateway.protocol.frames import Fault, RpcError

MAX_BUFFERED_BYTES = 32 * 2**20
UI_COMMANDS = "ui-commands"
SESSION_LIST = ("sessions",)
PEOPLE_LIST = ("people",)
Topic = tuple[str, ...]


class Connection:
    def __init__(self, person: Person, asked: Scopes, takes_ui_commands: bool) -> None:
        self.id = secrets.token_hex(8)
        self.person = person
        self.takes_ui_commands = takes_ui_commands
        self.host = "localhost"
        self.topics: set[Topic] = set()
        self.outbox: deque[str] = deque()
        self.has_mail = asyncio.Event()
        self.caught_up = asyncio.Event()
        self.access_changed = asyncio.Event()
        self.closed = asyncio.Event()
        self.why_closed = ""
        self._asked = asked
        self._calls: dict[str, asyncio.Timeout] = {}
        self._buffered = 0
        self._seq = itertools.count(1)

    @property
    def scopes(self) -> Scopes:
        return frozenset() if self.closed.is_set() else self._asked & self.person.scopes

    @property
    def actor(self) -> Actor:
        return Actor(self.person.id, self.scopes)

    def tell_access(self) -> None:
        """What it may see or do has changed, so its lists are out of date."""
        changed = AccessChanged(scopes=[*spelled_out(self.scopes)])
        self.emit(changed.NAME, frames.encode(changed))

    async def loses(self, scope: Scope) -> None:
        """Returns when it does."""
        while scope in self.scopes:
            self.access_changed.clear()
            await self.access_changed.wait()

    @asynccontextmanager
    async def cancellable(self, request_id: str) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(None) as limit:
                self._calls[request_id] = limit
                yield
        except TimeoutError:
            if not limit.expired():
                raise
            raise RpcError(Fault.CANCELLED, "It was stopped, and may have run in part.") from None
        finally:
            self._calls.pop(request_id, None)

    def cancel(self, request_id: str) -> None:
        if limit := self._calls.pop(request_id, None):
            limit.reschedule(0)

    def as_requester(self) -> Requester:
        person, target = self.person, self.id if self.takes_ui_commands else None
        return Requester(
            person.id, person.name, self.scopes, person.access_version, target, self.id
        )

    def send(self, frame: str) -> None:
        self._buffered += len(frame)
        if self._buffered > MAX_BUFFERED_BYTES:
            self.close("This client cannot keep up.")
        if not self.closed.is_set():
            self.outbox.append(frame)
            self.caught_up.clear()
            self.has_mail.set()

    def emit(self, name: str, encoded_payload: str) -> None:
        self.send(frames.event(name, encoded_payload, next(self._seq)))

    def take(self) -> str:
        self._buffered -= len(self.outbox[0])
        return self.outbox.popleft()

    def close(self, why: str) -> None:
        if not self.closed.is_set():
            self.why_closed = why
            self.closed.set()
            self.access_changed.set()


class Connections:
    def __init__(self, people: People) -> None:
        self._people = people
        self._by_id: dict[str, Connection] = {}
        self._by_topic: dict[Topic, set[str]] = {}
        self._known = list(people)
        people.on_change += [self._follow_access, self._announce_people]

    def __iter__(self) -> Iterator[Connection]:
        self._people.refresh()
        return iter(list(self._by_id.values()))

    def add(self, connection: Connection) -> None:
        self._by_id[connection.id] = connection

    def remove(self, connection: Connection) -> None:
        connection.close("")
        del self._by_id[connection.id]
        for topic in list(connection.topics):
            self.unsubscribe(connection, topic)

    def close_replaced(self, connection_id: str, successor: Connection) -> None:
        """A client may know of a cut link long before the Gateway does."""
        if (old := self.get(connection_id)) and old.person.id == successor.person.id:
            old.close("A newer connection replaced this one.")

    def get(self, connection_id: str) -> Connection | None:
        connection = self._by_id.get(connection_id)
        return connection if connection and not connection.closed.is_set() else None

    def subscribe(self, connection: Connection, topic: Topic) -> None:
        if self.get(connection.id):
            connection.topics.add(topic)
            self._by_topic.setdefault(topic, set()).add(connection.id)

    def unsubscribe(self, connection: Connection, topic: Topic) -> None:
        if topic in connection.topics:
            connection.topics.remove(topic)
            self._by_topic[topic].remove(connection.id)
            if not self._by_topic[topic]:
                del self._by_topic[topic]

    def subscribers(self, topic: Topic) -> set[str]:
        return self._by_topic.get(topic, set())

    def publish(
        self,
        event: GatewayEvent,
        to: Iterable[str] | None = None,
        scope: Scope = Scope.READ,
        only: Callable[[Actor], object] = lambda _: True,
    ) -> None:
        """To these connections, or else to all. Each must hold the scope and pass `only` now."""
        self._people.refresh()
        encoded = frames.encode(event)
        for connection_id in self._by_id if to is None else to:
            connection = self._by_id.get(connection_id)
            if connection and scope in connection.scopes and only(connection.actor):
                connection.emit(event.NAME, encoded)

    def _follow_access(self) -> None:
        for connection in self._by_id.values():
            before = connection.scopes
            if not (person := self._people.get(connection.person.id)):
                connection.close("Your access was removed.")
                continue
            connection.person = person
            if connection.scopes != before:
                connection.access_changed.set()
                connection.tell_access()

    def _announce_people(self) -> None:
        before, self._known = self._known, list(self._people)
        if before != self._known:
            self.publish(PeopleChanged(), self.subscribers(PEOPLE_LIST), Scope.ADMIN)
