"""The open portals, and the ports that they listen on."""

import asyncio
import re
import socket
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import partial

from deskhand import logs
from deskhand.config.advice import where
from deskhand.config.settings import Settings
from deskhand.errors import Code, NotThere, ToolError, Unavailable
from deskhand.gateway.auth.access import Access
from deskhand.gateway.auth.people import Actor, People
from deskhand.gateway.connections import Connection, Connections
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.listener import listen
from deskhand.gateway.portals import proxy
from deskhand.gateway.portals.heads import UNREADABLE, own_response, read_request
from deskhand.gateway.portals.portal import Portal
from deskhand.gateway.protocol.events import PortalsChanged
from deskhand.gateway.protocol.shapes import PortalInfo
from deskhand.text import brief

MOST_PORTALS = 64
_HEAD_SECONDS = 30


def wildcard_origin(settings: Settings) -> str | None:
    url = settings.portal_url.lower().rstrip("/")
    if url and not re.fullmatch(r"https?://\*(\.[a-z0-9-]+)+(:[0-9]{1,5})?", url):
        raise ToolError(
            Code.INVALID_ARGUMENT, "--portal-url must look like https://*.apps.example.org."
        )
    return url.removesuffix(":443" if url.startswith("https") else ":80") or None


class Portals:
    def __init__(
        self,
        database: sqlite3.Connection,
        settings: Settings,
        people: People,
        access: Access,
        connections: Connections,
    ) -> None:
        self.wildcard = wildcard_origin(settings)
        self.by_id: dict[str, Portal] = {}
        self._database = database
        self._settings = settings
        self._connections = connections
        self._people = people
        self._access = access
        self._own_ports: set[int] = set()
        self._wildcard_port = 0

    async def start(self, gateway_port: int, environments: Iterable[Environment]) -> None:
        """Opens again those that an earlier Gateway had."""
        self._own_ports.add(gateway_port)
        if self.wildcard:
            listener = listen(self._settings.host, self._settings.portal_port, "--portal-port")
            self._wildcard_port = listener.getsockname()[1]
            self._own_ports.add(self._wildcard_port)
            await asyncio.start_server(partial(self._visit, None), sock=listener)
        by_id = {each.id: each for each in environments}
        query = "SELECT * FROM portals ORDER BY created_at"
        for row in map(dict, self._database.execute(query).fetchall()):
            if environment := by_id.get(row.pop("environment_id")):
                try:
                    await self._add(Portal(environment, wildcard=self.wildcard, **row))
                except ToolError as error:
                    logs.warn("portal.failed", id=row["id"], cause=error.message)

    def seen_by(self, actor: Actor) -> dict[str, Portal]:
        may_see = partial(self._access.to_environment, actor)
        return {each.id: each for each in self.by_id.values() if may_see(each.environment.id)}

    def get(self, actor: Actor, portal_id: str) -> Portal:
        if portal_id not in self.seen_by(actor):
            raise NotThere(Code.INVALID_ARGUMENT, f"There is no open portal {brief(portal_id)}.")
        return self.by_id[portal_id]

    async def open(
        self, environment: Environment, port: int, title: str | None, path: str | None
    ) -> Portal:
        """A port that is open already keeps its portal."""
        same = (p for p in self.by_id.values() if (p.environment, p.port) == (environment, port))
        if portal := next(same, None):
            portal.title, portal.path = title or portal.title, path or portal.path
            self._store(portal)
        else:
            portal = Portal(environment, port, title or f"Port {port}", path or "/", self.wildcard)
            await self._add(portal)
        self._announce(portal)
        return portal

    def close(self, portal_id: str) -> bool:
        self._database.execute("DELETE FROM portals WHERE id = ?", (portal_id,))
        if not (portal := self.by_id.pop(portal_id, None)):
            return False
        if portal.listener:
            portal.listener.close()
        for visit in portal.visits:
            visit.cancel()
        self._announce(portal)
        return True

    def close_all_of(self, environment_id: str) -> None:
        for portal in list(self.by_id.values()):
            if portal.environment.id == environment_id:
                self.close(portal.id)
        self._database.execute("DELETE FROM portals WHERE environment_id = ?", (environment_id,))

    def describe(self, portal: Portal, connection: Connection) -> PortalInfo:
        may_enter = self._access.may_work_in(connection.actor, portal.environment.id)
        return portal.describe(connection.host, connection.person.id if may_enter else None)

    def listing(self, connection: Connection) -> list[PortalInfo]:
        return [self.describe(each, connection) for each in self.seen_by(connection.actor).values()]

    def _check(self, port: int) -> None:
        if port in self._own_ports | {each.listen_port for each in self.by_id.values()}:
            raise ToolError(
                Code.INVALID_ARGUMENT, f"Port {port} is Deskhand's own.", "Use another."
            )
        if len(self.by_id) >= MOST_PORTALS:
            raise Unavailable(f"{MOST_PORTALS} portals are open.", "Close one first.")
        if not self.wildcard and self._settings.public_url.lower().startswith("https"):
            raise Unavailable(
                "Behind TLS, portals need a wildcard domain.",
                f"Give portals an address {where('portal_url')}, and restart the Gateway.",
            )

    async def _add(self, portal: Portal) -> None:
        self._check(portal.port)
        listener = None if self.wildcard else self._listen(portal.listen_port)
        portal.listen_port = listener.getsockname()[1] if listener else self._wildcard_port
        self._store(portal)
        self.by_id[portal.id] = portal
        if listener:
            visit = partial(self._visit, portal.id)
            portal.listener = await asyncio.start_server(visit, sock=listener)

    def _listen(self, earlier_port: int) -> socket.socket:
        """There, unless another program has taken it meanwhile."""
        with suppress(Unavailable):
            return listen(self._settings.host, earlier_port, "--host")
        return listen(self._settings.host, 0, "--host")

    def _store(self, portal: Portal) -> None:
        self._database.execute(
            "REPLACE INTO portals VALUES "
            "(:id, :environment_id, :port, :title, :path, :listen_port, :created_at, :key)",
            vars(portal) | {"environment_id": portal.environment.id},
        )

    async def _visit(
        self, portal_id: str | None, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        with closing(writer), suppress(OSError, ValueError, *UNREADABLE, asyncio.CancelledError):
            request = await asyncio.wait_for(read_request(reader), _HEAD_SECONDS)
            portal = self.by_id.get(portal_id or request.get("host").lower().partition(".")[0])
            if not portal:
                writer.write(own_response(404, "This portal is closed."))
                return
            visit = asyncio.create_task(
                proxy.answer(portal, request, (reader, writer), self._people, self._access)
            )
            portal.visits.add(visit)
            visit.add_done_callback(portal.visits.discard)
            await visit

    def _announce(self, changed: Portal) -> None:
        for connection in self._connections:
            if self._access.to_environment(connection.actor, changed.environment.id):
                listing = PortalsChanged(portals=self.listing(connection))
                self._connections.publish(listing, [connection.id])
