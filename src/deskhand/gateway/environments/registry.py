"""The environments that sessions can be attached to: each person's default, and those created."""

import asyncio
import secrets
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from deskhand import logs
from deskhand.config.secrets import OWNER
from deskhand.config.settings import Settings
from deskhand.environments.profiles import BUILT_IN, profile_named, tables
from deskhand.errors import Code, NotThere, ToolError, Unavailable
from deskhand.gateway.auth.access import Access, Right
from deskhand.gateway.auth.people import Actor, People
from deskhand.gateway.auth.scopes import Scope, granted_by
from deskhand.gateway.connections import Connection, Connections
from deskhand.gateway.database import now
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.protocol.events import EnvironmentChanged
from deskhand.gateway.protocol.shapes import EnvironmentInfo, PersonName
from deskhand.ipc.client import DesktopClient
from deskhand.text import brief

_SWEEP_SECONDS = 300
_DEFAULT = ""
"""The idempotency key of a person's default. No client can send it."""


class Environments:
    def __init__(
        self,
        database: sqlite3.Connection,
        people: People,
        access: Access,
        connections: Connections,
        settings: Callable[[], Settings],
    ) -> None:
        self.own_id = settings().desktop
        self.on_ended: Callable[[str], None] = lambda _: None
        self._database = database
        self._people = people
        self._access = access
        self._connections = connections
        self._settings = settings
        self._by_id: dict[str, Environment] = {}
        self._personal: set[str] = set()
        self._making_room = asyncio.Lock()
        self._people_changed = asyncio.Event()
        people.on_change.append(self._people_changed.set)
        self._add(self.own_id, BUILT_IN, now())
        query = (
            "SELECT id, profile_id, created_at, idempotency_key FROM environments ORDER BY rowid"
        )
        for row in database.execute(query).fetchall():
            self._add(*row)
        labels = dict(database.execute("SELECT id, label FROM environment_labels").fetchall())
        for environment in self:
            environment.label = labels.get(environment.id)

    def __iter__(self) -> Iterator[Environment]:
        return iter(list(self._by_id.values()))

    async def find_again(self) -> None:
        await asyncio.gather(*(each.find_again() for each in self))

    async def keep_removing_orphans(self) -> None:
        while True:
            self._people_changed.clear()
            for environment in filter(self._is_abandoned, self):
                with suppress(ToolError):  # Open windows and jobs are an admin's to judge.
                    if not (await environment.open_work()).lines():
                        await self.stop(environment)
            with suppress(ToolError):  # Settings that cannot be read are told to whoever acts.
                await self._remove_orphans(self._settings())
            with suppress(TimeoutError):
                await asyncio.wait_for(self._people_changed.wait(), _SWEEP_SECONDS)

    def _is_abandoned(self, environment: Environment) -> bool:
        """A removed person's default, which runs although no chat lends it to anyone."""
        if environment.id not in self._personal or environment.status != "available":
            return False
        writers = (self._people.actor(each.id, granted_by([Scope.WRITE])) for each in self._people)
        return not self.describe(environment).maker and not any(
            self._access.may_work_in(actor, environment.id) for actor in writers
        )

    async def _remove_orphans(self, settings: Settings) -> None:
        for name in tables(settings):
            try:
                await profile_named(name, settings).build(settings).remove_orphans(self._by_id)
            except ToolError as error:
                logs.warn("orphans.failed", profile=name, cause=error.message)

    def get(self, environment_id: str) -> Environment:
        """For one whose access has been checked, such as a chat's own."""
        if environment_id not in self._by_id:
            raise _missing(environment_id)
        return self._by_id[environment_id]

    def reach(self, actor: Actor, environment_id: str, needed: Right) -> Environment:
        """One that they may not see is missing, like any other."""
        held = self._access.to_environment(actor, environment_id)
        if not held:
            raise _missing(environment_id)
        environment = self.get(environment_id)
        if needed >= Right.USE:
            self._access.require_work_in(actor, environment_id)
        if held < needed:
            raise ToolError(
                Code.DENIED, f"Only an admin or the maker of {environment_id} can do that."
            )
        return environment

    @asynccontextmanager
    async def working_in(
        self, connection: Connection, environment_id: str
    ) -> AsyncIterator[Environment]:
        async with self._access.as_long_as(
            lambda: self.reach(connection.actor, environment_id, Right.USE)
        ):
            yield self.get(environment_id)

    def seen_by(self, actor: Actor) -> list[Environment]:
        return [each for each in self if self._access.to_environment(actor, each.id)]

    def describe(self, environment: Environment) -> EnvironmentInfo:
        maker = self._people.get(self._access.maker_of_environment(environment.id) or "")
        return environment.describe(PersonName(id=maker.id, name=maker.name) if maker else None)

    def default_of(self, person_id: str) -> str:
        """Anyone's but the owner's is made when first asked for, and starts when first used."""
        if (owner := self._people.named(OWNER)) and owner.id == person_id:
            return self.own_id
        if not (environment := self._made_before(person_id, _DEFAULT)):
            self._announce(environment := self._make(BUILT_IN, person_id, _DEFAULT))
        return environment.id

    def is_a_default(self, environment: Environment) -> bool:
        """Whoever may work in one of these may also start it."""
        return environment.id == self.own_id or environment.id in self._personal

    def client(self, environment_id: str, conversation: str) -> DesktopClient:
        return self.get(environment_id).client(conversation)

    async def create(self, profile_id: str, creator_id: str, idempotency_key: str) -> Environment:
        async with self._making_room:
            if earlier := self._made_before(creator_id, idempotency_key):
                return earlier
            profile_named(profile_id, self._settings())
            await self._make_room()
            environment = self._make(profile_id, creator_id, idempotency_key)
            environment.start()
        return environment

    def rename(self, environment: Environment, label: str | None) -> None:
        query = "REPLACE INTO environment_labels VALUES (?, ?)"
        self._database.execute(query, (environment.id, label))
        environment.label = label
        self._announce(environment)

    async def start(self, environment: Environment) -> None:
        async with self._making_room:
            if environment.is_stopped and environment.id != self.own_id:
                await self._make_room()
            self.get(environment.id).start()  # It may have been destroyed meanwhile.

    async def stop(self, environment: Environment) -> None:
        await asyncio.shield(environment.stop(removing=False))  # Even if the caller leaves.
        self.on_ended(environment.id)

    async def destroy(self, environment: Environment) -> None:
        if environment.id == self.own_id:
            raise ToolError(
                Code.INVALID_ARGUMENT,
                f"{environment.id} is this Gateway's own environment, and cannot be destroyed.",
            )
        await environment.stop(removing=True)
        told = [c.id for c in self._connections if environment in self.seen_by(c.actor)]
        self.on_ended(environment.id)
        for table in ("environments", "environment_labels"):
            self._database.execute(f"DELETE FROM {table} WHERE id = ?", (environment.id,))
        if self._by_id.pop(environment.id, None):
            gone = EnvironmentChanged(environment_id=environment.id, environment=None)
            self._connections.publish(gone, to=told)

    async def _make_room(self) -> None:
        """Idle defaults give up their places, the longest unused first."""
        settings = self._settings()
        most, idle_since = settings.max_environments, time.monotonic() - settings.idle_seconds

        def is_full() -> bool:
            return sum(each.id == self.own_id or not each.is_stopped for each in self) >= most

        for each in sorted(self, key=lambda each: each.last_used):
            if not is_full():
                return
            if each.id in self._personal:
                await asyncio.shield(each.give_way(idle_since, partial(self.start, each)))
        if is_full():
            raise Unavailable(
                f"{most} environments are running, which is the cap.",
                "An admin can stop one, which loses its unsaved work, or raise max_environments in "
                "the settings.",
            )

    def _made_before(self, creator_id: str, idempotency_key: str) -> Environment | None:
        query = "SELECT id FROM environments WHERE creator_id = ? AND idempotency_key = ?"
        earlier = self._database.execute(query, (creator_id, idempotency_key)).fetchone()
        return self._by_id[earlier["id"]] if earlier else None

    def _make(self, profile_id: str, creator_id: str, idempotency_key: str) -> Environment:
        row = f"env-{secrets.token_hex(4)}", profile_id, now()
        self._database.execute(
            "INSERT INTO environments VALUES (?, ?, ?, ?, ?)", (*row, creator_id, idempotency_key)
        )
        return self._add(*row, idempotency_key)

    def _add(
        self, environment_id: str, profile_id: str, created_at: int, key: str | None = None
    ) -> Environment:
        settings = self._settings_without_shares if key == _DEFAULT else self._settings
        environment = Environment(environment_id, profile_id, created_at, settings, self._announce)
        if key == _DEFAULT:
            self._personal.add(environment_id)
            environment.start_at_use = partial(self.start, environment)
        self._by_id[environment_id] = environment
        return environment

    def _settings_without_shares(self) -> Settings:
        """The folders that `serve` was given are the owner's."""
        return replace(self._settings(), share=(), share_read_only=())

    def _announce(self, environment: Environment) -> None:
        self._connections.publish(
            EnvironmentChanged(
                environment_id=environment.id, environment=self.describe(environment)
            ),
            only=partial(self._access.to_environment, environment_id=environment.id),
        )


def _missing(environment_id: str) -> NotThere:
    return NotThere(
        Code.UNAVAILABLE,
        f"There is no environment {brief(environment_id)}.",
        "List the environments, and attach one of those.",
    )
