"""Starts each run of a schedule, as a turn in a new chat of its person's.

A run is stored, and its schedule moved on, in one transaction before the turn exists. A turn acts
only once that is on the disk. So a crash can cut a run off, but can never repeat it.
"""

import asyncio
import itertools
import secrets
from functools import partial

from deskhand.errors import Code, ToolError
from deskhand.gateway.agent.turn import play_routine
from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.people import Actor
from deskhand.gateway.auth.scopes import Scope, Scopes
from deskhand.gateway.chat.run import Run
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import now, transaction
from deskhand.gateway.protocol.frames import explain
from deskhand.gateway.schedules.store import Plan, Schedule
from deskhand.gateway.state import Gateway
from deskhand.routines import store
from deskhand.routines.model import Routine

LATEST_START_MS = 10 * 60_000
"""Enough for a restart. Any later, the work may no longer be wanted."""

MOST_COUNTED = 1000


def start_due(gateway: Gateway, moment: int) -> None:
    """Raises sqlite3.Error if the disk is full. What has not started then stays due."""
    for schedule in [] if gateway.turns.is_closing else gateway.schedules.due(moment):
        try:
            _settle(gateway, schedule, moment)
        except ToolError as error:  # Such as a time zone that this machine has lost.
            gateway.schedules.pause(schedule, error.message)


def start_now(gateway: Gateway, schedule: Schedule, asker: Actor, idempotency_key: str) -> None:
    schedules, moment = gateway.schedules, now()
    gateway.turns.store_held_up()
    if schedules.was_asked(schedule, idempotency_key):
        return
    if problem := "It is running already." if schedules.is_running(schedule) else schedule.problem:
        raise ToolError(Code.INVALID_ARGUMENT, problem)
    run_id = schedules.add_run(schedule, moment, "running", idempotency_key=idempotency_key)
    _start(gateway, schedule, run_id, moment, schedule.plan.at_most & asker.scopes)


async def load_routine(gateway: Gateway, actor: Actor, plan: Plan) -> Routine:
    """Raises ToolError unless it could run with the plan's values."""
    assert plan.routine
    entry = store.find(plan.routine, gateway.access.hidden_routines(actor))
    routine = await asyncio.to_thread(entry.load)
    if routine.passwords:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            "This routine asks for a password, and a schedule stores none.",
            "Store it as a secret in Settings, and write {{secret:NAME}} in the routine.",
        )
    routine.values(plan.values)
    return routine


def _settle(gateway: Gateway, schedule: Schedule, moment: int) -> None:
    """Of the times that have come, only the last can run."""
    schedules, timing, first = gateway.schedules, schedule.plan.timing, schedule.next_at
    assert first is not None

    def times(start: int, end: int) -> list[int]:
        within = itertools.takewhile(lambda due: due <= end, timing.after(start - 1))
        return list(itertools.islice(within, MOST_COUNTED))

    due_at = max(times(max(first, moment - LATEST_START_MS), moment), default=None)
    missed = times(first, due_at - 1 if due_at else moment)
    overlaps = schedules.is_running(schedule)
    with transaction(gateway.database):
        schedules.move_on(schedule, moment)
        if missed:
            schedules.add_run(schedule, first, "missed", len(missed))
        if not due_at:
            return
        run_id = schedules.add_run(schedule, due_at, "skipped" if overlaps else "running")
    if not overlaps:
        _start(gateway, schedule, run_id, due_at, schedule.plan.at_most)


def _start(gateway: Gateway, schedule: Schedule, run_id: int, due_at: int, at_most: Scopes) -> None:
    end = partial(gateway.schedules.end_run, schedule, run_id)
    try:
        run = _open_chat(gateway, schedule, run_id, due_at, at_most)
    except Exception as error:  # Nobody waits for an answer, so the run has to show it.
        gateway.turns.store(partial(end, "failed", explain(error).message))
    else:
        run.on_end = end


def _open_chat(
    gateway: Gateway, schedule: Schedule, run_id: int, due_at: int, at_most: Scopes
) -> Run:
    plan, person = schedule.plan, gateway.people.get(schedule.person_id)
    sender = person and Connection(person, at_most, takes_ui_commands=False)
    if not sender or Scope.WRITE not in sender.scopes:
        raise ToolError(Code.DENIED, "You did not have the access to chat at that time.")
    gateway.environments.reach(sender.actor, plan.environment_id, Right.MANAGE)
    key = f"scheduled-{secrets.token_hex(8)}"
    label = f"{plan.name} · {plan.timing.local(due_at):%d %b %H:%M}"
    with transaction(gateway.database):
        gateway.sessions.ensure(key, schedule.person_id, plan.environment_id)
        gateway.sessions.relabel(key, label)
        gateway.schedules.set_chat(run_id, key)
    work = partial(_play, gateway, sender.actor, plan) if plan.routine else None
    text = plan.message or f"Run the routine {plan.routine}"
    gateway.turns.send(sender, key, text, key, "followup", work=work)
    run = gateway.turns.running(key)
    assert run
    return run


async def _play(gateway: Gateway, actor: Actor, plan: Plan, run: Run) -> None:
    assert plan.routine
    routine = await load_routine(gateway, actor, plan)
    await play_routine(gateway, run, plan.routine, routine, plan.values)
