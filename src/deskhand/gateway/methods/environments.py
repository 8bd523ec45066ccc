"""Environments, and their screens."""

import asyncio
from contextlib import aclosing
from typing import Literal

from pydantic import Field

from deskhand.config.paths import HOST
from deskhand.environments.profiles import tables
from deskhand.errors import ToolError
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.database import now
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.environments.grants import TICKET_SECONDS, ScreenGrant
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.connections import Connection
from deskhand.gateway.protocol.frames import Fault, Json, Key, Params, RpcError
from deskhand.gateway.state import Gateway
from deskhand.ipc.messages import Paste, TakePreview
from deskhand.tools.parameters import MAX_TEXT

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


@method("environments.list", Scope.READ)
async def list_environments(gateway: Gateway, _: Connection, params: Params) -> Json:
    await gateway.environments.find_again()
    return {
        "environments": [_summary(gateway, each) for each in gateway.environments],
        "profiles": [{"id": name, "providerId": kind} for name, kind in _kinds(gateway).items()],
    }


@method("environments.details", Scope.READ)
async def details(gateway: Gateway, _: Connection, params: Params) -> Json:
    await gateway.environments.find_again()
    return {
        "environments": [each.describe() for each in gateway.environments],
        "defaultId": gateway.environments.default_id,
        "profiles": list(_kinds(gateway)),
    }


@method("environments.status", Scope.READ)
async def status(gateway: Gateway, _: Connection, params: EnvironmentParams) -> Json:
    await (environment := gateway.environments.get(params.environment_id)).find_again()
    return _summary(gateway, environment)


class CreateEnvironmentParams(Params):
    profile_id: Key
    idempotency_key: Key


@method("environments.create", Scope.ADMIN)
async def create(gateway: Gateway, connection: Connection, params: CreateEnvironmentParams) -> Json:
    creator = connection.person.id
    created = gateway.environments.create(params.profile_id, creator, params.idempotency_key)
    return _summary(gateway, created)


@method("environments.start", Scope.ADMIN)
async def start(gateway: Gateway, _: Connection, params: EnvironmentParams) -> Json:
    gateway.environments.start(environment := gateway.environments.get(params.environment_id))
    return _summary(gateway, environment)


@method("environments.destroy", Scope.ADMIN)
async def destroy(gateway: Gateway, _: Connection, params: EnvironmentParams) -> Json:
    environment = gateway.environments.get(params.environment_id)
    await asyncio.shield(gateway.environments.destroy(environment))  # Even if the caller leaves.
    return _summary(gateway, environment)


class _Source(Params):
    kind: Literal["environment", "host"]
    environment_id: Key = HOST


class ObserveParams(Params):
    source: _Source
    control: bool = False


@method("desktop.observe", Scope.ADMIN)
async def observe(gateway: Gateway, connection: Connection, params: ObserveParams) -> Json:
    if params.source.kind == "host" or params.source.environment_id == HOST:
        raise RpcError(
            Fault.UNAVAILABLE, "The host's screen is never shown whole. Use chat.preview."
        )
    await (environment := gateway.environments.get(params.source.environment_id)).ready()
    if params.control and (controller := environment.controller):
        raise RpcError(Fault.UNAVAILABLE, f"{controller['name']} has control already.")
    ticket = gateway.screen_tickets.issue(ScreenGrant(connection, environment, params.control))
    return {
        "transport": "rfb",
        "wsPath": f"/desktop/{ticket}",
        "expiresAtMs": now() + TICKET_SECONDS * 1000,
        "control": params.control,
        "auth": "none",
    }


class PasteParams(EnvironmentParams):
    text: str = Field(max_length=MAX_TEXT)


@method("desktop.paste", Scope.ADMIN)
async def paste(gateway: Gateway, connection: Connection, params: PasteParams) -> Json:
    environment = gateway.environments.get(params.environment_id)
    if environment.controlling_connection != connection.id:
        raise RpcError(Fault.FORBIDDEN, "Take over this desktop first.")
    async with aclosing(gateway.environments.client(environment.id, "")) as client:
        await client.request(Paste(params.text))
    return {"ok": True}


class BrowserParams(EnvironmentParams):
    since: Key | None = None


@method("desktop.browser", Scope.WRITE)
async def browser(gateway: Gateway, _: Connection, params: BrowserParams) -> Json:
    async with aclosing(gateway.environments.client(params.environment_id, "")) as client:
        try:
            preview = await client.request(TakePreview("browser", params.since))
            return {key: value for key, value in preview._asdict().items() if value is not None}
        except ToolError as error:
            return {"state": "none", "reason": error.message}


def _kinds(gateway: Gateway) -> dict[str, str]:
    return {name: str(t.get("provider", "local")) for name, t in tables(gateway.settings()).items()}


def _summary(gateway: Gateway, environment: Environment) -> Json:
    state, tunnel = _STATES[environment.status]
    kind = _kinds(gateway).get(environment.profile_id, "unknown")
    return {
        "id": environment.id,
        "type": kind,
        "status": environment.status,
        "desktop": environment.id != HOST,
        "worker": {
            "providerId": kind,
            "state": state,
            "tunnelStatus": tunnel,
            "ageMs": max(0, now() - environment.created_at),
            "attachedSessionIds": gateway.sessions.attached_to(environment.id),
            **({"error": environment.error} if environment.error else {}),
        },
    }
