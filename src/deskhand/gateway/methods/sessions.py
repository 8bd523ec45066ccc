"""Listing, following and changing sessions."""

import secrets
from typing import Annotated

from pydantic import Field

from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.chat.run import messages_topic
from deskhand.gateway.database import transaction
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.connections import SESSION_LIST, Connection
from deskhand.gateway.protocol.frames import Fault, Json, Key, Params, RpcError
from deskhand.gateway.state import Gateway

_MOST_SUBSCRIPTIONS = 1000
Label = Annotated[str | None, Field(max_length=512)]


class ListParams(Params):
    limit: int = Field(default=200, ge=1)
    offset: int = Field(default=0, ge=0, le=2**31)
    search: str = Field(default="", max_length=512)


@method("sessions.list", Scope.READ)
async def list_sessions(gateway: Gateway, _: Connection, params: ListParams) -> Json:
    limit = min(params.limit, 1000)
    found = gateway.sessions.newest(limit + 1, params.offset, params.search)
    sessions = [gateway.describe_session(session) for session in found[:limit]]
    return {"sessions": sessions, "hasMore": len(found) > limit}


@method("sessions.subscribe", Scope.READ)
async def subscribe_to_list(gateway: Gateway, connection: Connection, params: Params) -> Json:
    gateway.connections.subscribe(connection, SESSION_LIST)
    return {"subscribed": True}


class KeyParams(Params):
    key: Key


@method("sessions.messages.subscribe", Scope.READ)
async def subscribe(gateway: Gateway, connection: Connection, params: KeyParams) -> Json:
    if len(connection.topics) >= _MOST_SUBSCRIPTIONS:
        raise RpcError(
            Fault.INVALID_REQUEST,
            f"A connection can follow {_MOST_SUBSCRIPTIONS} sessions at most.",
        )
    gateway.connections.subscribe(connection, messages_topic(params.key))
    return {"subscribed": True, "key": params.key}


@method("sessions.messages.unsubscribe", Scope.READ)
async def unsubscribe(gateway: Gateway, connection: Connection, params: KeyParams) -> Json:
    gateway.connections.unsubscribe(connection, messages_topic(params.key))
    return {"subscribed": False, "key": params.key}


class CreateSessionParams(Params):
    key: Key | None = None
    label: Label = None


@method("sessions.create", Scope.WRITE)
async def create(gateway: Gateway, _: Connection, params: CreateSessionParams) -> Json:
    key = params.key or f"chat-{secrets.token_hex(6)}"
    with transaction(gateway.database):
        gateway.sessions.ensure(key)
        if params.label:
            gateway.sessions.relabel(key, params.label)
    return _changed(gateway, key)


class PatchParams(KeyParams):
    label: Label = None
    environment_id: Key | None = None


@method("sessions.patch", Scope.WRITE)
async def patch(gateway: Gateway, _: Connection, params: PatchParams) -> Json:
    key = gateway.sessions.get(params.key).key
    if params.environment_id:
        if gateway.turns.running(key):
            raise RpcError(Fault.UNAVAILABLE, "A turn is running in this session. Stop it first.")
        gateway.sessions.attach(key, gateway.environments.get(params.environment_id).id)
    if "label" in params.model_fields_set:
        gateway.sessions.relabel(key, params.label)
    return _changed(gateway, key)


@method("sessions.delete", Scope.WRITE)
async def delete(gateway: Gateway, _: Connection, params: KeyParams) -> Json:
    await gateway.turns.clear(params.key)
    gateway.turns.store_held_up()  # Those writes need their session.
    deleted = gateway.sessions.delete(params.key)
    gateway.announce_session(params.key)
    return {"ok": True, "key": params.key, "deleted": deleted, "archived": []}


def _changed(gateway: Gateway, key: str) -> Json:
    gateway.announce_session(key)
    return {"ok": True, "key": key, "entry": gateway.describe_session(gateway.sessions.get(key))}
