"""Portals."""

from pydantic import Field

from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import Key, Params, Payload
from deskhand.gateway.protocol.shapes import PortalInfo
from deskhand.gateway.state import Gateway


class PortalList(Payload):
    portals: list[PortalInfo]


@method("portal.list", Scope.READ)
async def list_portals(gateway: Gateway, connection: Connection, params: Params) -> PortalList:
    return PortalList(portals=gateway.portals.listing(connection))


class OpenPortalParams(Params):
    port: int = Field(ge=1, le=65535)
    title: Key | None = None
    path: str | None = Field(default=None, pattern="^/", max_length=2048)
    environment_id: Key | None = None


@method("portal.open", Scope.WRITE)
async def open_portal(
    gateway: Gateway, connection: Connection, params: OpenPortalParams
) -> PortalInfo:
    environment_id = params.environment_id or gateway.environments.default_of(connection.person.id)
    environment = gateway.environments.reach(connection.actor, environment_id, Right.USE)
    portal = await gateway.portals.open(environment, params.port, params.title, params.path)
    return gateway.portals.describe(portal, connection)


class CloseParams(Params):
    id: Key


class PortalClosed(Payload):
    closed: bool


@method("portal.close", Scope.WRITE)
async def close(gateway: Gateway, connection: Connection, params: CloseParams) -> PortalClosed:
    if not (portal := gateway.portals.seen_by(connection.actor).get(params.id)):
        return PortalClosed(closed=False)
    gateway.access.require_work_in(connection.actor, portal.environment.id)
    return PortalClosed(closed=gateway.portals.close(params.id))
