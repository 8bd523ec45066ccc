"""The environments that sessions can be attached to: the Gateway's own, and those created."""

import asyncio
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress

from deskhand import logs
from deskhand.config.settings import Settings
from deskhand.environments.profiles import BUILT_IN, profile_named, tables
from deskhand.errors import Code, NotThere, ToolError, Unavailable
from deskhand.gateway.connections import Connections
from deskhand.gateway.database import now
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.protocol.events import EnvironmentChanged
from deskhand.gateway.protocol.shapes import EnvironmentInfo
from deskhand.ipc.client import DesktopClient
from deskhand.text import brief

_SWEEP_SECONDS = 300


class Environments:
    def __init__(
        self,
        database: sqlite3.Connection,
        connections: Connections,
        settings: Callable[[], Settings],
    ) -> None:
        self.default_id = settings().desktop
        self.on_destroyed: Callable[[str], None] = lambda _: None
        self._database = database
        self._connections = connections
        self._settings = settings
        self._by_id: dict[str, Environment] = {}
        self._add(self.default_id, BUILT_IN, now())
        query = "SELECT id, profile_id, created_at FROM environments ORDER BY rowid"
        for row in database.execute(query).fetchall():
            self._add(*row)

    def __iter__(self) -> Iterator[Environment]:
        return iter(list(self._by_id.values()))

    async def find_again(self) -> None:
        await asyncio.gather(*(each.find_again() for each in self))

    async def keep_removing_orphans(self) -> None:
        while True:
            with suppress(ToolError):  # Settings that cannot be read are told to whoever acts.
                await self._remove_orphans(self._settings())
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _remove_orphans(self, settings: Settings) -> None:
        for name in tables(settings):
            try:
                await profile_named(name, settings).build(settings).remove_orphans(self._by_id)
            except ToolError as error:
                logs.warn("orphans.failed", profile=name, cause=error.message)

    def get(self, environment_id: str) -> Environment:
        if environment_id not in self._by_id:
            raise NotThere(
                Code.UNAVAILABLE,
                f"There is no environment {brief(environment_id)}.",
                f"Attach one of these: {', '.join(self._by_id)}.",
            )
        return self._by_id[environment_id]

    def client(self, environment_id: str, conversation: str) -> DesktopClient:
        return self.get(environment_id).client(conversation)

    def create(self, profile_id: str, creator_id: str, idempotency_key: str) -> Environment:
        query = "SELECT id FROM environments WHERE creator_id = ? AND idempotency_key = ?"
        if earlier := self._database.execute(query, (creator_id, idempotency_key)).fetchone():
            return self._by_id[earlier["id"]]
        profile_named(profile_id, self._settings())
        self._check_room()
        row = f"env-{secrets.token_hex(4)}", profile_id, now()
        self._database.execute(
            "INSERT INTO environments VALUES (?, ?, ?, ?, ?)", (*row, creator_id, idempotency_key)
        )
        environment = self._add(*row)
        environment.start()
        return environment

    def start(self, environment: Environment) -> None:
        if environment.is_stopped and environment.id != self.default_id:
            self._check_room()
        environment.start()

    async def destroy(self, environment: Environment) -> None:
        if environment.id == self.default_id:
            raise ToolError(
                Code.INVALID_ARGUMENT,
                f"{environment.id} is this Gateway's own environment, and cannot be destroyed.",
            )
        await environment.stop(removing=True)
        self._database.execute("DELETE FROM environments WHERE id = ?", (environment.id,))
        if self._by_id.pop(environment.id, None):
            self.on_destroyed(environment.id)
            self._publish(environment.id, None)

    def _check_room(self) -> None:
        most = self._settings().max_environments
        if sum(each.id == self.default_id or not each.is_stopped for each in self) >= most:
            raise Unavailable(
                f"{most} environments are running, which is the cap.",
                "Release or destroy one, or raise max_environments in the settings.",
            )

    def _add(self, environment_id: str, profile_id: str, created_at: int) -> Environment:
        self._by_id[environment_id] = Environment(
            environment_id,
            profile_id,
            created_at,
            self._settings,
            announce=lambda changed: self._publish(changed.id, changed.describe()),
        )
        return self._by_id[environment_id]

    def _publish(self, environment_id: str, detail: EnvironmentInfo | None) -> None:
        self._connections.publish(
            EnvironmentChanged(environment_id=environment_id, environment=detail)
        )
