"""Listing, saving and replaying routines."""

import asyncio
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
from deskhand.gateway.protocol.frames import Key, Omittable, Params, Payload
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
    about: str = ""
    parameters: list[ParameterInfo] = Field(default=[])
    problem: Omittable[str] = None


class RoutineList(Payload):
    routines: list[RoutineInfo]


@method("routines.list", Scope.READ)
async def list_routines(gateway: Gateway, connection: Connection, params: Params) -> RoutineList:
    routines = await asyncio.to_thread(lambda: [_describe(each) for each in store.entries()])
    hidden = gateway.access.hidden_routines(connection.actor)
    return RoutineList(routines=[each for each in routines if each.name not in hidden])


class RoutineParams(Params):
    name: Key


class RoutineText(Payload):
    name: str
    text: str
    shared: bool


@method("routines.get", Scope.READ)
async def get(gateway: Gateway, connection: Connection, params: RoutineParams) -> RoutineText:
    entry = store.find(params.name, gateway.access.hidden_routines(connection.actor))
    return RoutineText(name=entry.name, text=entry.text(), shared=_is_shared(gateway, entry.name))


class SaveParams(RoutineParams):
    text: str
    replace: bool = False
    shared: bool | None = None
    """By default a new one is private, and one that is replaced stays as it was."""


class RoutineSaved(Payload):
    name: str


@method("routines.save", Scope.WRITE)
async def save(gateway: Gateway, connection: Connection, params: SaveParams) -> RoutineSaved:
    name, access = params.name, gateway.access
    # Nothing here waits, so nobody sees the file before it has a maker.
    is_taken = any(entry.name == name for entry in store.entries())
    if is_taken and access.to_routine(connection.actor, name) < Right.MANAGE:
        raise ToolError(
            Code.DENIED, f"The routine {brief(name)} is someone else's.", "Choose another name."
        )
    was_shared = is_taken and _is_shared(gateway, name)
    with transaction(gateway.database):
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
    gateway.connections.publish(
        RoutineChanged(name=name), only=lambda actor: was_shared or access.to_routine(actor, name)
    )
    return RoutineSaved(name=params.name)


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
