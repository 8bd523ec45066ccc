"""Listing, following and changing sessions."""

import secrets
from typing import Annotated

from pydantic import Field

from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.chat.run import messages_topic
from deskhand.gateway.connections import SESSION_LIST, Connection
from deskhand.gateway.database import transaction
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import (
    Fault,
    Key,
    Ok,
    Omittable,
    Params,
    Payload,
    RpcError,
)
from deskhand.gateway.protocol.shapes import SessionInfo
from deskhand.gateway.state import Gateway

_MOST_SUBSCRIPTIONS = 1000
Label = Annotated[str | None, Field(max_length=512)]


class ListParams(Params):
    limit: int = Field(default=200, ge=1)
    offset: int = Field(default=0, ge=0, le=2**31)
    search: str = Field(default="", max_length=512)
    cursor: str | None = Field(default=None, pattern=r"^[0-9]{1,18}[.][0-9]{1,18}$")


class SessionList(Payload):
    sessions: list[SessionInfo]
    has_more: bool
    next_cursor: str | None


@method("sessions.list", Scope.READ)
async def list_sessions(
    gateway: Gateway, connection: Connection, params: ListParams
) -> SessionList:
    limit = min(params.limit, 1000)
    found = gateway.sessions.newest(
        connection.actor, limit + 1, params.offset, params.search, params.cursor
    )
    sessions = [
        gateway.turns.describe_session(connection.actor, session) for session in found[:limit]
    ]
    cursor = found[limit - 1].cursor if len(found) > limit else None
    return SessionList(sessions=sessions, has_more=bool(cursor), next_cursor=cursor)


class Subscription(Payload):
    subscribed: bool
    key: Omittable[str] = None


@method("sessions.subscribe", Scope.READ)
async def subscribe_to_list(
    gateway: Gateway, connection: Connection, params: Params
) -> Subscription:
    gateway.connections.subscribe(connection, SESSION_LIST)
    return Subscription(subscribed=True)


class KeyParams(Params):
    key: Key


@method("sessions.messages.subscribe", Scope.READ)
async def subscribe(gateway: Gateway, connection: Connection, params: KeyParams) -> Subscription:
    gateway.access.require_chat(connection.actor, params.key, Right.SEE)
    if len(connection.topics) >= _MOST_SUBSCRIPTIONS:
        raise RpcError(
            Fault.INVALID_REQUEST,
            f"A connection can follow {_MOST_SUBSCRIPTIONS} sessions at most.",
        )
    gateway.connections.subscribe(connection, messages_topic(params.key))
    return Subscription(subscribed=True, key=params.key)


@method("sessions.messages.unsubscribe", Scope.READ)
async def unsubscribe(gateway: Gateway, connection: Connection, params: KeyParams) -> Subscription:
    gateway.connections.unsubscribe(connection, messages_topic(params.key))
    return Subscription(subscribed=False, key=params.key)


class CreateSessionParams(Params):
    key: Key | None = None
    label: Label = None


class SessionResult(Ok):
    key: str
    entry: SessionInfo


@method("sessions.create", Scope.WRITE)
async def create(
    gateway: Gateway, connection: Connection, params: CreateSessionParams
) -> SessionResult:
    key = params.key or f"chat-{secrets.token_hex(6)}"
    gateway.access.require_chat(connection.actor, key, Right.USE)
    environment_id = gateway.sessions.environment_of(key, connection.person.id)
    with transaction(gateway.database):
        gateway.sessions.ensure(key, connection.person.id, environment_id)
        if params.label:
            gateway.sessions.relabel(key, params.label)
    return _changed(gateway, connection, key)


class PatchParams(KeyParams):
    label: Label = None
    environment_id: Key | None = None


@method("sessions.patch", Scope.WRITE)
async def patch(gateway: Gateway, connection: Connection, params: PatchParams) -> SessionResult:
    actor, needed = connection.actor, Right.MANAGE if params.environment_id else Right.USE
    key = gateway.sessions.get(actor, params.key, needed).key
    if params.environment_id:
        if gateway.turns.running(key):
            raise RpcError(Fault.UNAVAILABLE, "A turn is running in this session. Stop it first.")
        environment = gateway.environments.reach(actor, params.environment_id, Right.MANAGE)
        gateway.sharing.attach(key, environment.id, actor.id)
    if "label" in params.model_fields_set:
        gateway.sessions.relabel(key, params.label)
    return _changed(gateway, connection, key)


class SessionDeletion(Ok):
    key: str
    deleted: bool
    archived: list[str]


@method("sessions.delete", Scope.WRITE)
async def delete(gateway: Gateway, connection: Connection, params: KeyParams) -> SessionDeletion:
    gateway.access.require_chat(connection.actor, params.key, Right.MANAGE)
    await gateway.turns.clear(params.key)
    # Meanwhile, the key may have become another's.
    gateway.access.require_chat(connection.actor, params.key, Right.MANAGE)
    gateway.turns.store_held_up()  # Those writes need their session.
    with gateway.sharing.changing(params.key):
        deleted = gateway.sessions.delete(params.key)
    return SessionDeletion(key=params.key, deleted=deleted, archived=[])


def _changed(gateway: Gateway, connection: Connection, key: str) -> SessionResult:
    gateway.turns.announce_session(key)
    session = gateway.sessions.get(connection.actor, key, Right.SEE)
    return SessionResult(key=key, entry=gateway.turns.describe_session(connection.actor, session))
