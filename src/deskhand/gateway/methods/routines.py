"""Listing, saving and replaying routines."""

import asyncio
from functools import partial

from pydantic import Field

from deskhand.errors import ToolError
from deskhand.gateway.agent.turn import play_routine
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.methods.chat import SendResult
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.events import RoutineChanged
from deskhand.gateway.protocol.frames import Key, Omittable, Params, Payload
from deskhand.gateway.state import Gateway
from deskhand.routines import store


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
async def list_routines(gateway: Gateway, _: Connection, params: Params) -> RoutineList:
    routines = await asyncio.to_thread(lambda: [_describe(each) for each in store.entries()])
    return RoutineList(routines=routines)


class RoutineParams(Params):
    name: Key


class RoutineText(Payload):
    name: str
    text: str


@method("routines.get", Scope.READ)
async def get(gateway: Gateway, _: Connection, params: RoutineParams) -> RoutineText:
    return RoutineText(name=params.name, text=store.find(params.name).text())


class SaveParams(RoutineParams):
    text: str
    replace: bool = False


class RoutineSaved(Payload):
    name: str


@method("routines.save", Scope.WRITE)
async def save(gateway: Gateway, _: Connection, params: SaveParams) -> RoutineSaved:
    await asyncio.to_thread(store.save, params.name, params.text, replace=params.replace)
    gateway.connections.publish(RoutineChanged(name=params.name))
    return RoutineSaved(name=params.name)


class RunParams(RoutineParams):
    session_key: Key
    idempotency_key: Key
    values: dict[str, str] = Field(default={})


@method("routines.run", Scope.WRITE)
async def run(gateway: Gateway, connection: Connection, params: RunParams) -> SendResult:
    """As a turn of its own, so that it is watched, approved and stopped like any other."""
    routine = await asyncio.to_thread(store.find(params.name).load)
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
