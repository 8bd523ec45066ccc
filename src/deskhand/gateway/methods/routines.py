"""Listing, saving and replaying routines."""

import asyncio
from functools import partial

from pydantic import Field

from deskhand.errors import ToolError
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.chat.agent import play_routine
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.connections import Connection
from deskhand.gateway.protocol.frames import Json, Key, Params
from deskhand.gateway.state import Gateway
from deskhand.routines import store


@method("routines.list", Scope.READ)
async def list_routines(gateway: Gateway, _: Connection, params: Params) -> Json:
    return {"routines": await asyncio.to_thread(lambda: [_describe(e) for e in store.entries()])}


class RoutineParams(Params):
    name: Key


@method("routines.get", Scope.READ)
async def get(gateway: Gateway, _: Connection, params: RoutineParams) -> Json:
    return {"name": params.name, "text": store.find(params.name).text()}


class SaveParams(RoutineParams):
    text: str
    replace: bool = False


@method("routines.save", Scope.WRITE)
async def save(gateway: Gateway, _: Connection, params: SaveParams) -> Json:
    await asyncio.to_thread(store.save, params.name, params.text, replace=params.replace)
    gateway.connections.publish("routines.changed", {"name": params.name}, scope=Scope.READ)
    return {"name": params.name}


class RunParams(RoutineParams):
    session_key: Key
    idempotency_key: Key
    values: dict[str, str] = Field(default={})


@method("routines.run", Scope.WRITE)
async def run(gateway: Gateway, connection: Connection, params: RunParams) -> Json:
    """As a turn of its own, so that it is watched, approved and stopped like any other."""
    routine = await asyncio.to_thread(store.find(params.name).load)
    routine.values(params.values)
    status, message = gateway.turns.send(
        *(connection, params.session_key, f"Run the routine {params.name}"),
        *(params.idempotency_key, "followup"),
        work=partial(play_routine, name=params.name, routine=routine, values=params.values),
    )
    return {"runId": message.run_id, "status": status, "messageId": message.id}


def _describe(entry: store.StoredRoutine) -> Json:
    known = {"name": entry.name, "isExample": entry.is_example}
    try:
        routine = entry.load()
    except ToolError as error:
        return known | {"about": "", "parameters": [], "problem": error.message}
    parameters: list[Json] = [{"name": n, "default": v} for n, v in routine.parameters.items()]
    parameters += [{"name": n, "default": None, "isPassword": True} for n in routine.passwords]
    return known | {"about": routine.about, "parameters": parameters}
