"""Listing, making, naming, stopping and destroying environments."""

import asyncio
from typing import Annotated

from pydantic import StringConstraints

from deskhand.config.paths import HOST
from deskhand.environments.profiles import tables
from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import now
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import (
    Key,
    Omittable,
    Params,
    Payload,
    RpcError,
)
from deskhand.gateway.protocol.shapes import (
    EnvironmentInfo,
    EnvironmentStatus,
    SessionInfo,
)
from deskhand.gateway.state import Gateway

# The published schema's words for our states.
_STATES = {
    "starting": ("provisioning", "connecting"),
    "available": ("ready", "connected"),
    "unavailable": ("idle", "stopped"),
    "stopping": ("destroying", "stopped"),
    "error": ("failed", "stopped"),
}


class EnvironmentParams(Params):
    environment_id: Key


class WorkerInfo(Payload):
    provider_id: str
    state: str
    tunnel_status: str
    age_ms: int
    attached_session_ids: list[str]
    error: Omittable[str] = None


class EnvironmentSummary(Payload):
    id: str
    label: Omittable[str] = None
    type: str
    status: EnvironmentStatus
    desktop: bool
    worker: WorkerInfo


class ProfileInfo(Payload):
    id: str
    provider_id: str


class EnvironmentList(Payload):
    environments: list[EnvironmentSummary]
    profiles: list[ProfileInfo]


@method("environments.list", Scope.READ)
async def list_environments(
    gateway: Gateway, connection: Connection, params: Params
) -> EnvironmentList:
    await gateway.environments.find_again()
    return EnvironmentList(
        environments=[
            _summary(gateway, connection, each)
            for each in gateway.environments.seen_by(connection.actor)
        ],
        profiles=[ProfileInfo(id=name, provider_id=kind) for name, kind in _kinds(gateway).items()],
    )


class EnvironmentDetails(Payload):
    environments: list[EnvironmentInfo]
    default_id: str | None
    """Someone who can only read has none."""

    profiles: list[str]


@method("environments.details", Scope.READ)
async def details(gateway: Gateway, connection: Connection, params: Params) -> EnvironmentDetails:
    await gateway.environments.find_again()
    may_write = Scope.WRITE in connection.scopes
    default_id = gateway.environments.default_of(connection.person.id) if may_write else None
    return EnvironmentDetails(
        environments=[
            gateway.environments.describe(each)
            for each in gateway.environments.seen_by(connection.actor)
        ],
        default_id=default_id,
        profiles=list(_kinds(gateway)),
    )


@method("environments.status", Scope.READ)
async def status(
    gateway: Gateway, connection: Connection, params: EnvironmentParams
) -> EnvironmentSummary:
    def reach() -> Environment:
        return gateway.environments.reach(connection.actor, params.environment_id, Right.SEE)

    await reach().find_again()
    return _summary(gateway, connection, reach())


class CreateEnvironmentParams(Params):
    profile_id: Key
    idempotency_key: Key


@method("environments.create", Scope.ADMIN)
async def create(
    gateway: Gateway, connection: Connection, params: CreateEnvironmentParams
) -> EnvironmentSummary:
    creator = connection.person.id
    created = await gateway.environments.create(params.profile_id, creator, params.idempotency_key)
    return _summary(gateway, connection, created)


class RenameEnvironmentParams(EnvironmentParams):
    label: Annotated[str, StringConstraints(strip_whitespace=True, max_length=80)]


@method("environments.rename", Scope.WRITE)
async def rename(
    gateway: Gateway, connection: Connection, params: RenameEnvironmentParams
) -> EnvironmentSummary:
    environment = gateway.environments.reach(connection.actor, params.environment_id, Right.MANAGE)
    gateway.environments.rename(environment, params.label or None)
    return _summary(gateway, connection, environment)


@method("environments.start", Scope.WRITE)
async def start(
    gateway: Gateway, connection: Connection, params: EnvironmentParams
) -> EnvironmentSummary:
    environment = gateway.environments.reach(connection.actor, params.environment_id, Right.USE)
    if not (connection.actor.is_admin or gateway.environments.is_a_default(environment)):
        raise RpcError.missing(Scope.ADMIN)
    await gateway.environments.start(environment)
    return _summary(gateway, connection, environment)


class WorkList(Payload):
    lines: list[str]
    """One for each window and job, or one that says why they are not known."""

    sessions: list[SessionInfo]
    """The chats that are attached to it."""


@method("environments.work", Scope.ADMIN)
async def work(gateway: Gateway, connection: Connection, params: EnvironmentParams) -> WorkList:
    open_work = await gateway.environments.get(params.environment_id).open_work()
    actor, sessions = connection.actor, gateway.sessions
    attached = filter(None, map(sessions.find, sessions.attached_to(actor, params.environment_id)))
    return WorkList(
        lines=open_work.lines(),
        sessions=[gateway.turns.describe_session(actor, each) for each in attached],
    )


@method("environments.stop", Scope.ADMIN)
async def stop(gateway: Gateway, connection: Connection, params: EnvironmentParams) -> WorkList:
    ended: WorkList = await work(gateway, connection, params)
    await gateway.environments.stop(gateway.environments.get(params.environment_id))
    return ended


@method("environments.destroy", Scope.ADMIN)
async def destroy(
    gateway: Gateway, connection: Connection, params: EnvironmentParams
) -> EnvironmentSummary:
    environment = gateway.environments.get(params.environment_id)

    async def list_and_destroy() -> list[str]:
        lines = [] if environment.status == "starting" else (await environment.open_work()).lines()
        await gateway.environments.destroy(environment)
        return lines

    ended = await asyncio.shield(list_and_destroy())  # Even if the caller leaves.
    summary = _summary(gateway, connection, environment)
    if ended:  # The published shape has no room for a field of our own.
        loss = "That ended these, with whatever was unsaved in them:"
        summary.worker.error = "\n".join((f"It was destroyed. {loss}", *ended))
    return summary


def _kinds(gateway: Gateway) -> dict[str, str]:
    return {name: str(t.get("provider", "local")) for name, t in tables(gateway.settings()).items()}


def _summary(
    gateway: Gateway, connection: Connection, environment: Environment
) -> EnvironmentSummary:
    state, tunnel = _STATES[environment.status]
    kind = _kinds(gateway).get(environment.profile_id, "unknown")
    return EnvironmentSummary(
        id=environment.id,
        label=environment.label,
        type=kind,
        status=environment.status,
        desktop=environment.id != HOST,
        worker=WorkerInfo(
            provider_id=kind,
            state=state,
            tunnel_status=tunnel,
            age_ms=max(0, now() - environment.created_at),
            attached_session_ids=gateway.sessions.attached_to(connection.actor, environment.id),
            error=environment.error or None,
        ),
    )
