"""Listing, saving and replaying routines."""

import asyncio
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from pydantic import Field

from deskhand.errors import Code, ToolError
from deskhand.gateway.agent.turn import play_routine
from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.people import Actor
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import transaction
from deskhand.gateway.methods.chat import SendResult
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.events import RoutineChanged
from deskhand.gateway.protocol.frames import Fault, Key, Ok, Omittable, Params, Payload, RpcError
from deskhand.gateway.state import Gateway
from deskhand.routines import store
from deskhand.text import brief


class ParameterInfo(Payload):
    name: str
    default: str | None
    is_password: Omittable[bool] = None


class RoutineInfo(Payload):
    name: str
    is_example: bool
    may_manage: bool = False
    about: str = ""
    parameters: list[ParameterInfo] = Field(default=[])
    problem: Omittable[str] = None


class RoutineList(Payload):
    routines: list[RoutineInfo]


@method("routines.list", Scope.READ)
async def list_routines(gateway: Gateway, connection: Connection, params: Params) -> RoutineList:
    routines = await asyncio.to_thread(lambda: [_describe(each) for each in store.entries()])
    hidden = gateway.access.hidden_routines(connection.actor)
    for each in routines:
        each.may_manage = gateway.access.to_routine(connection.actor, each.name) is Right.MANAGE
    return RoutineList(routines=[each for each in routines if each.name not in hidden])


class RoutineParams(Params):
    name: Key


class RoutineText(Payload):
    name: str
    text: str
    shared: bool
    revision: str


@method("routines.get", Scope.READ)
async def get(gateway: Gateway, connection: Connection, params: RoutineParams) -> RoutineText:
    entry = store.find(params.name, gateway.access.hidden_routines(connection.actor))
    return _read(gateway, entry)


class SaveParams(RoutineParams):
    text: str
    replace: bool = False
    shared: bool | None = None
    """By default a new one is private, and one that is replaced stays as it was."""

    revision: Key | None = None
    """Of the one that is replaced, as it was read."""


class RoutineSaved(Payload):
    name: str


@method("routines.save", Scope.WRITE)
async def save(gateway: Gateway, connection: Connection, params: SaveParams) -> RoutineSaved:
    name, access = params.name, gateway.access
    # Nothing here waits, so nobody sees the file before it has a maker.
    is_taken = _is_taken(name)
    if is_taken and access.to_routine(connection.actor, name) < Right.MANAGE:
        raise ToolError(
            Code.DENIED, f"The routine {brief(name)} is someone else's.", "Choose another name."
        )
    is_checked = is_taken and params.revision
    if is_checked and params.revision != _read(gateway, store.find(name)).revision:
        raise RpcError(Fault.CONFLICT, f"The routine {brief(name)} has changed since it was read.")
    was_shared = is_taken and _is_shared(gateway, name)
    with _changing(gateway, name):
        gateway.database.execute(
            "INSERT INTO routines VALUES (:name, :maker, :shared) ON CONFLICT DO UPDATE "
            "SET is_shared = :shared, maker_id = iif(:is_taken, maker_id, :maker)",
            {
                "name": name,
                "maker": connection.person.id,
                "shared": was_shared if params.shared is None else params.shared,
                "is_taken": is_taken,
            },
        )
        store.save(name, params.text, replace=params.replace)
    return RoutineSaved(name=params.name)


class RenameRoutineParams(RoutineParams):
    to: Key


@method("routines.rename", Scope.WRITE)
async def rename(gateway: Gateway, connection: Connection, params: RenameRoutineParams) -> Ok:
    entry = _managed(gateway, connection, params.name)
    with _changing(gateway, entry.name, params.to):
        _forget(gateway, params.to)  # Its file may have been deleted by hand.
        query = "UPDATE routines SET name = ? WHERE name = ?"
        gateway.database.execute(query, (params.to, entry.name))
        gateway.schedules.follow_routine(entry.name, params.to)
        store.rename(entry, params.to)
    return Ok()


@method("routines.delete", Scope.WRITE)
async def delete(gateway: Gateway, connection: Connection, params: RoutineParams) -> Ok:
    entry = _managed(gateway, connection, params.name)
    with _changing(gateway, entry.name):
        _forget(gateway, entry.name)
        gateway.schedules.follow_routine(entry.name, None)
        store.delete(entry)
    return Ok()


class RunParams(RoutineParams):
    session_key: Key
    idempotency_key: Key
    values: dict[str, str] = Field(default={})


@method("routines.run", Scope.WRITE)
async def run(gateway: Gateway, connection: Connection, params: RunParams) -> SendResult:
    """As a turn of its own, so that it is watched, approved and stopped like any other."""
    entry = store.find(params.name, gateway.access.hidden_routines(connection.actor))
    routine = await asyncio.to_thread(entry.load)
    routine.values(params.values)
    status, message = gateway.turns.send(
        connection,
        params.session_key,
        f"Run the routine {params.name}",
        params.idempotency_key,
        "followup",
        work=partial(
            play_routine, gateway, name=params.name, routine=routine, values=params.values
        ),
    )
    return SendResult(run_id=message.run_id, status=status, message_id=message.id)


def _managed(gateway: Gateway, connection: Connection, name: str) -> store.StoredRoutine:
    entry = store.find(name, gateway.access.hidden_routines(connection.actor))
    if gateway.access.to_routine(connection.actor, name) < Right.MANAGE:
        raise ToolError(Code.DENIED, "Only this routine's maker or an admin can do that.")
    return entry


@contextmanager
def _changing(gateway: Gateway, *names: str) -> Iterator[None]:
    """Whole or not at all. Then whoever could see one of them, or can now, is told."""

    def audience(name: str) -> set[str]:
        if not _is_taken(name):
            return set()
        return {c.id for c in gateway.connections if gateway.access.to_routine(c.actor, name)}

    before = {name: audience(name) for name in names}
    with transaction(gateway.database):
        yield
    for name in names:
        gateway.connections.publish(RoutineChanged(name=name), before[name] | audience(name))


def _is_taken(name: str) -> bool:
    return any(entry.name == name for entry in store.entries())


def _forget(gateway: Gateway, name: str) -> None:
    gateway.database.execute("DELETE FROM routines WHERE name = ?", (name,))


def _read(gateway: Gateway, entry: store.StoredRoutine) -> RoutineText:
    text, shared = entry.text(), _is_shared(gateway, entry.name)
    revision = hashlib.sha256(f"{shared}:{text}".encode()).hexdigest()[:16]
    return RoutineText(name=entry.name, text=text, shared=shared, revision=revision)


def _is_shared(gateway: Gateway, name: str) -> bool:
    return bool(gateway.access.to_routine(Actor("", frozenset()), name))


def _describe(entry: store.StoredRoutine) -> RoutineInfo:
    try:
        routine = entry.load()
    except ToolError as error:
        return RoutineInfo(name=entry.name, is_example=entry.is_example, problem=error.message)
    parameters = [ParameterInfo(name=n, default=v) for n, v in routine.parameters.items()]
    parameters += [ParameterInfo(name=n, default=None, is_password=True) for n in routine.passwords]
    return RoutineInfo(
        name=entry.name, is_example=entry.is_example, about=routine.about, parameters=parameters
    )
