"""A person's own schedules."""

import itertools
from typing import Annotated

from pydantic import Field, StringConstraints

from deskhand.errors import Code, ToolError
from deskhand.gateway.agent.scheduled import load_routine, start_now
from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import now
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import Key, Ok, Params, Payload
from deskhand.gateway.schedules.store import Plan, RunState, Schedule
from deskhand.gateway.schedules.times import Timing
from deskhand.gateway.state import Gateway

_TIMES_SHOWN = 3
_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
_Text = Annotated[str, Field(max_length=20_000)]


class ScheduleRunInfo(Payload):
    due_at: int
    state: RunState
    times: int
    """Missed times in a row are one entry, from `due_at` on."""

    cause: str | None
    """Why it could not start. What happens after that is in its chat."""

    session_key: str | None


class ScheduleInfo(Payload):
    key: str
    name: str
    time_zone: str
    cron: str | None
    once: str | None
    message: str | None
    routine: str | None
    values: dict[str, str]
    environment_id: str
    paused: bool
    problem: str | None
    next_at: int | None
    runs: list[ScheduleRunInfo]


class ScheduleList(Payload):
    schedules: list[ScheduleInfo]


@method("schedules.list", Scope.READ)
async def list_own(gateway: Gateway, connection: Connection, params: Params) -> ScheduleList:
    own = gateway.schedules.of(connection.person.id)
    return ScheduleList(schedules=[_describe(gateway, each) for each in own])


class TimingParams(Params):
    time_zone: Key
    cron: Key | None = None
    once: Key | None = None

    @property
    def timing(self) -> Timing:
        return Timing(self.time_zone, self.cron, self.once)


class NextTimes(Payload):
    times: list[int]


@method("schedules.preview", Scope.READ)
async def preview(gateway: Gateway, connection: Connection, params: TimingParams) -> NextTimes:
    return NextTimes(times=[*itertools.islice(params.timing.after(now()), _TIMES_SHOWN)])


class ScheduleParams(Params):
    key: Key


class SaveScheduleParams(ScheduleParams, TimingParams):
    name: _Name
    message: _Text | None = None
    routine: Key | None = None
    values: dict[Key, _Text] = Field(default={}, max_length=100)
    environment_id: Key | None = None


@method("schedules.save", Scope.WRITE)
async def save(
    gateway: Gateway, connection: Connection, params: SaveScheduleParams
) -> ScheduleInfo:
    person, message = connection.person, (params.message or "").strip() or None
    if bool(message) == bool(params.routine):
        raise ToolError(Code.INVALID_ARGUMENT, "A schedule takes either a message or a routine.")
    plan = Plan(
        params.name,
        params.timing,
        message,
        params.routine,
        params.values if params.routine else {},
        params.environment_id or gateway.environments.default_of(person.id),
        frozenset(Scope) if connection.scopes == person.scopes else connection.scopes,
    )
    if plan.routine:
        await load_routine(gateway, connection.actor, plan)
    gateway.environments.reach(connection.actor, plan.environment_id, Right.MANAGE)
    gateway.schedules.save(person.id, params.key, plan)
    return _describe(gateway, gateway.schedules.get(person.id, params.key))


class PauseParams(ScheduleParams):
    paused: bool


@method("schedules.pause", Scope.WRITE)
async def pause(gateway: Gateway, connection: Connection, params: PauseParams) -> Ok:
    schedule = gateway.schedules.get(connection.person.id, params.key)
    if params.paused:
        gateway.schedules.pause(schedule, schedule.problem)
    elif schedule.problem:
        raise ToolError(Code.INVALID_ARGUMENT, schedule.problem)
    else:
        gateway.schedules.resume(schedule)
    return Ok()


class RunScheduleParams(ScheduleParams):
    idempotency_key: Key


@method("schedules.run", Scope.WRITE)
async def run(gateway: Gateway, connection: Connection, params: RunScheduleParams) -> Ok:
    schedule = gateway.schedules.get(connection.person.id, params.key)
    start_now(gateway, schedule, connection.actor, params.idempotency_key)
    return Ok()


@method("schedules.delete", Scope.WRITE)
async def delete(gateway: Gateway, connection: Connection, params: ScheduleParams) -> Ok:
    gateway.schedules.delete(gateway.schedules.get(connection.person.id, params.key))
    return Ok()


def _describe(gateway: Gateway, schedule: Schedule) -> ScheduleInfo:
    plan = schedule.plan
    return ScheduleInfo(
        key=schedule.key,
        name=plan.name,
        **vars(plan.timing),
        message=plan.message,
        routine=plan.routine,
        values=plan.values,
        environment_id=plan.environment_id,
        paused=schedule.is_paused,
        problem=schedule.problem,
        next_at=schedule.next_at,
        runs=[ScheduleRunInfo(**run) for run in gateway.schedules.runs(schedule)],
    )
