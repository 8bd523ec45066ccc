"""Schedules and their runs, as stored. Each is seen and changed only by its own person."""

import json
import sqlite3
from dataclasses import dataclass
from typing import Literal

from deskhand.errors import Code, NotThere, ToolError
from deskhand.gateway.auth.access import Access
from deskhand.gateway.auth.people import People
from deskhand.gateway.auth.scopes import Scopes, granted_by
from deskhand.gateway.connections import Connections
from deskhand.gateway.database import now, transaction
from deskhand.gateway.protocol.events import SchedulesChanged
from deskhand.gateway.schedules.times import Timing
from deskhand.text import brief

RunState = Literal["running", "done", "failed", "stopped", "interrupted", "missed", "skipped"]

MOST_SCHEDULES = 50
RUNS_KEPT = 30


@dataclass(frozen=True)
class Plan:
    """What a person asked for. It has a message or a routine."""

    name: str
    timing: Timing
    message: str | None
    routine: str | None
    values: dict[str, str]
    environment_id: str
    at_most: Scopes
    """A connection that held less than its person cannot gain the rest through a schedule."""


@dataclass(frozen=True)
class Schedule:
    id: int
    person_id: str
    key: str
    plan: Plan
    next_at: int | None
    is_paused: bool
    problem: str | None
    """Why Deskhand paused it."""


class Schedules:
    def __init__(
        self, database: sqlite3.Connection, people: People, access: Access, connections: Connections
    ) -> None:
        self._database = database
        self._people = people
        self._access = access
        self._connections = connections

    def of(self, person_id: str) -> list[Schedule]:
        return self._select("person_id = ?", person_id)

    def due(self, moment: int) -> list[Schedule]:
        return self._select("next_at <= ?", moment)

    def find(self, person_id: str, key: str) -> Schedule | None:
        return next(iter(self._select("person_id = ? AND key = ?", person_id, key)), None)

    def get(self, person_id: str, key: str) -> Schedule:
        if not (schedule := self.find(person_id, key)):
            raise NotThere(Code.INVALID_ARGUMENT, f"You have no schedule {brief(key)}.")
        return schedule

    def save(self, person_id: str, key: str, plan: Plan) -> None:
        """One that its person paused stays so."""
        old = self.find(person_id, key)
        if not old and len(self.of(person_id)) >= MOST_SCHEDULES:
            problem = f"You have {MOST_SCHEDULES} schedules, which is the most."
            raise ToolError(Code.INVALID_ARGUMENT, problem, "Delete one first.")
        stands = old and old.plan.timing == plan.timing and not old.problem
        next_at = old.next_at if old and stands else self._first_time(old, plan.timing)
        is_paused = bool(old and old.is_paused and not old.problem)
        columns = {
            "name": plan.name,
            **vars(plan.timing),
            "message": plan.message,
            "routine": plan.routine,
            "routine_values": json.dumps(plan.values),
            "environment_id": plan.environment_id,
            "at_most": ",".join(sorted(plan.at_most)),
            "next_at": None if is_paused else next_at,
            "is_paused": is_paused,
            "problem": None,
        }
        names, marks = ", ".join(columns), ", ".join(f":{name}" for name in columns)
        self._database.execute(
            f"INSERT INTO schedules (person_id, key, {names}) VALUES (:person, :key, {marks}) "
            f"ON CONFLICT DO UPDATE SET ({names}) = ({marks})",
            columns | {"person": person_id, "key": key},
        )
        self._announce(person_id)

    def pause(self, schedule: Schedule, problem: str | None = None) -> None:
        self._change(schedule, is_paused=True, next_at=None, problem=problem)

    def resume(self, schedule: Schedule) -> None:
        """The times that passed meanwhile were not missed."""
        if schedule.is_paused:
            next_at = self._first_time(schedule, schedule.plan.timing)
            self._change(schedule, is_paused=False, next_at=next_at)

    def move_on(self, schedule: Schedule, moment: int) -> None:
        """No time up to this moment is ever due again, even if the clock is set back."""
        next_at = next(schedule.plan.timing.after(moment), None)
        self._change(schedule, next_at=next_at, settled_until=moment)

    def delete(self, schedule: Schedule) -> None:
        self._database.execute("DELETE FROM schedules WHERE id = ?", (schedule.id,))
        self._announce(schedule.person_id)

    def follow_routine(self, name: str, to: str | None) -> None:
        """After a rename or a deletion. Anyone could save other steps under the old name."""
        for schedule in self._select("routine = ?", name):
            if to and self._access.to_routine(self._people.actor(schedule.person_id), to):
                self._change(schedule, routine=to)
            else:
                self.pause(schedule, f"The routine {brief(name)} is gone. Choose another.")

    def runs(self, schedule: Schedule) -> list[sqlite3.Row]:
        """Newest first."""
        query = (
            "SELECT due_at, state, times, cause, session_key FROM schedule_runs "
            "WHERE schedule_id = ? ORDER BY id DESC"
        )
        return self._database.execute(query, (schedule.id,)).fetchall()

    def is_running(self, schedule: Schedule) -> bool:
        return any(run["state"] == "running" for run in self.runs(schedule))

    def was_asked(self, schedule: Schedule, idempotency_key: str) -> bool:
        query = "SELECT 1 FROM schedule_runs WHERE schedule_id = ? AND idempotency_key = ?"
        return bool(self._database.execute(query, (schedule.id, idempotency_key)).fetchone())

    def add_run(
        self,
        schedule: Schedule,
        due_at: int,
        state: RunState,
        times: int = 1,
        idempotency_key: str | None = None,
    ) -> int:
        with transaction(self._database):
            ((run_id,),) = self._database.execute(
                "INSERT INTO schedule_runs (schedule_id, due_at, state, times, idempotency_key) "
                "VALUES (?, ?, ?, ?, ?) RETURNING id",
                (schedule.id, due_at, state, times, idempotency_key),
            )
            self._database.execute(
                "DELETE FROM schedule_runs WHERE state != 'running' AND id IN (SELECT id FROM "
                "schedule_runs WHERE schedule_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
                (schedule.id, RUNS_KEPT),
            )
        self._announce(schedule.person_id)
        return int(run_id)

    def set_chat(self, run_id: int, session_key: str) -> None:
        query = "UPDATE schedule_runs SET session_key = ? WHERE id = ?"
        self._database.execute(query, (session_key, run_id))

    def end_run(
        self, schedule: Schedule, run_id: int, state: str, cause: str | None = None
    ) -> None:
        query = "UPDATE schedule_runs SET state = ?, cause = ? WHERE id = ?"
        self._database.execute(query, (state, cause, run_id))
        self._announce(schedule.person_id)

    def mark_cut_off(self) -> None:
        """The runs of an earlier Gateway."""
        query = "UPDATE schedule_runs SET state = 'interrupted' WHERE state = 'running'"
        self._database.execute(query)

    def _announce(self, person_id: str) -> None:
        self._connections.publish(SchedulesChanged(), only=lambda actor: actor.id == person_id)

    def _first_time(self, old: Schedule | None, timing: Timing) -> int:
        query = "SELECT coalesce(max(settled_until), 0) FROM schedules WHERE id = ?"
        (settled,) = self._database.execute(query, (old and old.id,)).fetchone()
        if (first := next(timing.after(max(now(), settled)), None)) is None:
            problem = "That time has passed." if timing.once else "That time never comes."
            raise ToolError(Code.INVALID_ARGUMENT, problem, "Choose another.")
        return first

    def _change(self, schedule: Schedule, **columns: object) -> None:
        changes = ", ".join(f"{name} = :{name}" for name in columns)
        query = f"UPDATE schedules SET {changes} WHERE id = :id"
        self._database.execute(query, columns | {"id": schedule.id})
        self._announce(schedule.person_id)

    def _select(self, condition: str, *values: object) -> list[Schedule]:
        rows = self._database.execute(f"SELECT * FROM schedules WHERE {condition}", values)
        return sorted(map(_schedule, rows), key=lambda schedule: schedule.id)


def _schedule(row: sqlite3.Row) -> Schedule:
    plan = Plan(
        row["name"],
        Timing(row["time_zone"], row["cron"], row["once"]),
        row["message"],
        row["routine"],
        json.loads(row["routine_values"]),
        row["environment_id"],
        granted_by(row["at_most"].split(",")),
    )
    state = row["next_at"], bool(row["is_paused"]), row["problem"]
    return Schedule(row["id"], row["person_id"], row["key"], plan, *state)
