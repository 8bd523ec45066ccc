"""Schedules on a Gateway with no socket, whose clock the test sets."""

import asyncio
import itertools
import json
import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from deskhand.config.paths import database_file
from deskhand.errors import NotThere, ToolError
from deskhand.gateway import server
from deskhand.gateway.agent import scheduled
from deskhand.gateway.auth.scopes import Scope, granted_by
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import open_database
from deskhand.gateway.methods import METHODS
from deskhand.gateway.schedules import store
from deskhand.gateway.schedules.times import Timing
from deskhand.gateway.state import Gateway

ROUTINE = "version: 2\nsteps:\n  - open: app\n"


def at(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()) * 1000


class World:
    def __init__(self, database, loop):
        self.database, self.loop = database, loop
        self.time = at("2030-01-01T08:30")
        self.turns, self.tabs = [], {}
        self.may_end = asyncio.Event()
        self.may_end.set()
        self.restart()

    def restart(self):
        self.gateway = Gateway(self.database, {}, self.work)

    async def work(self, gateway, run):
        self.turns.append(run.party.owner.scopes)
        await self.may_end.wait()

    def do(self, act):
        async def then_settle():
            result = act()
            result = await result if asyncio.iscoroutine(result) else result
            for _ in range(6):
                await asyncio.sleep(0)
            return result

        return self.loop.run_until_complete(then_settle())

    def call(self, method, /, who="ann", asked=frozenset(Scope), **params):
        def act():
            people = self.gateway.people
            tab = Connection(people.named(who) or people.add(who, [Scope.WRITE]), asked, False)
            self.gateway.connections.add(self.tabs.setdefault(who, tab))
            return METHODS[method].call(self.gateway, tab, params)

        return self.do(act)

    def save(self, **params):
        usual = {"key": "k", "name": "Report", "timeZone": "UTC", "cron": "0 * * * *"}
        usual |= {} if "routine" in params else {"message": "Report"}
        return self.call("schedules.save", **usual | params)

    def tick(self, time):
        self.time = at(f"2030-01-01T{time}") if isinstance(time, str) else time
        self.do(lambda: scheduled.start_due(self.gateway, self.time))

    def grant(self, scope):
        self.do(lambda: self.gateway.people.set_scopes("ann", [scope]))

    def shown(self, who="ann"):
        (schedule,) = self.call("schedules.list", who).schedules
        return schedule

    def states(self):
        return [run.state for run in reversed(self.shown().runs)]


@pytest.fixture
def world(monkeypatch):
    with closing(open_database(database_file())) as database, asyncio.Runner() as runner:
        world = World(database, runner.get_loop())
        for module in (store, scheduled, server):
            monkeypatch.setattr(module, "now", lambda: world.time)
        yield world
        world.do(world.gateway.turns.close)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"])
@pytest.mark.parametrize(("hour", "minute"), [(0, 0), (1, 45), (2, 15), (9, 0), (23, 30)])
def test_a_daily_time_comes_once_each_day_of_a_year(zone, hour, minute):
    """The oracle is the first moment of each day at which the clock shows that time or a later."""
    timing, clock = Timing(zone, f"{minute} {hour} * * *"), ZoneInfo(zone)
    moment = int(datetime(2029, 12, 31, 23, 59, tzinfo=clock).timestamp()) * 1000
    for day in range(365):
        wanted = datetime(2030, 1, 1, hour, minute) + timedelta(days=day)
        probe = wanted.replace(tzinfo=clock).astimezone(UTC) - timedelta(hours=2)
        while probe.astimezone(clock).replace(tzinfo=None) < wanted:
            probe += timedelta(minutes=15)
        assert next(timing.after(moment)) == probe.timestamp() * 1000, wanted
        moment = int(probe.timestamp()) * 1000 + 40 * 60_000  # Also within a repeated hour.


def test_an_hourly_time_keeps_its_pace_when_the_clocks_change():
    for start in (at("2030-03-30T22:30"), at("2030-10-26T22:30")):
        times = itertools.islice(Timing("Europe/Berlin", "30 * * * *").after(start), 6)
        assert list(times) == [start + hours * 3_600_000 for hours in range(1, 7)]


@pytest.mark.parametrize(
    ("params", "why"),
    [
        ({"timeZone": "Mars/Olympus"}, "no time zone"),
        ({"timeZone": "../Europe"}, "no time zone"),
        ({"timeZone": "Europe"}, "no time zone"),
        ({"cron": "61 * * * *"}, "bad minute"),
        ({"cron": "* * * * * *"}, "five fields"),
        ({"cron": None}, "either cron or once"),
        ({"cron": None, "once": "2029-01-01T09:00"}, "has passed"),
        ({"cron": None, "once": "2031-01-01T09:00Z"}, "not a date and time"),
        ({"message": " "}, "either a message or a routine"),
        ({"routine": "unheard-of"}, "no routine"),
        ({"routine": "calculate-and-note", "values": {"x": "1"}}, "no parameter"),
        ({"environmentId": "main"}, "no environment"),
    ],
)
def test_what_could_not_run_is_refused(world, params, why):
    with pytest.raises(ToolError, match=why):
        world.save(**params)
    assert world.call("schedules.list").schedules == []


def test_no_password_is_stored(world):
    text = f"passwords: [pin]\n{ROUTINE}  - fill: entry\n    with: ${{pin}}\n"
    world.call("routines.save", name="pay", text=text)
    with pytest.raises(ToolError, match="secret"):
        world.save(routine="pay", values={"pin": "1234"})


def test_times_that_passed_long_ago_are_shown_and_not_run(world):
    world.save()
    world.tick("11:11")
    world.tick("13:09")
    runs = [(run.state, run.due_at, run.times) for run in world.shown().runs]
    assert runs == [
        ("done", at("2030-01-01T13:00"), 1),
        ("missed", at("2030-01-01T12:00"), 1),
        ("missed", at("2030-01-01T09:00"), 3),
    ]
    assert len(world.turns) == 1


def test_a_run_never_overlaps_the_one_before(world):
    world.save()
    world.may_end.clear()
    world.tick("09:00")
    world.tick("10:00")
    with pytest.raises(ToolError, match="running already"):
        world.call("schedules.run", key="k", idempotencyKey="a")
    assert world.states() == ["running", "skipped"]
    world.call("sessions.delete", key=world.shown().runs[1].session_key)
    world.may_end.set()
    for _ in range(2):
        world.call("schedules.run", key="k", idempotencyKey="a")
    assert (world.states(), len(world.turns)) == (["stopped", "skipped", "done"], 2)


def test_a_run_has_the_access_of_its_own_time(world):
    world.save()
    for time, scope in (("09:00", Scope.ADMIN), ("10:00", Scope.READ), ("11:00", Scope.WRITE)):
        world.grant(scope)
        world.tick(time)
    assert world.states() == ["done", "failed", "done"]
    assert world.turns == [granted_by([Scope.ADMIN]), granted_by([Scope.WRITE])]
    world.do(lambda: world.gateway.people.remove("ann"))
    world.tick("12:00")
    assert len(world.turns) == 2


def test_a_schedule_keeps_nothing_that_its_person_has_lost(world):
    world.save()
    world.grant(Scope.ADMIN)
    world.save(environmentId="main")
    world.grant(Scope.WRITE)
    world.tick("09:00")
    assert (world.states(), world.turns) == (["failed"], [])


def test_a_limited_connection_gains_nothing_through_a_schedule(world):
    limited = granted_by([Scope.WRITE])
    world.save()
    world.grant(Scope.ADMIN)
    world.call("schedules.run", asked=limited, key="k", idempotencyKey="a")
    world.save(asked=limited)
    world.tick("09:00")
    assert world.turns == [limited, limited]


def test_nobody_else_sees_or_changes_it(world):
    world.call("schedules.list", "bob")
    world.save()
    world.tick("09:00")
    assert not world.tabs["bob"].outbox
    assert world.call("schedules.list", "bob").schedules == []
    assert world.call("sessions.list", "bob").sessions == []
    for verb in ("pause", "run", "delete"):
        with pytest.raises(NotThere):
            world.call(f"schedules.{verb}", "bob", key="k", paused=True, idempotencyKey="a")
    world.save(who="bob", name="Other")
    assert world.shown().name == "Report"


def test_only_its_person_is_called_when_a_run_ends(world):
    world.do(lambda: world.gateway.people.add("admin", [Scope.ADMIN]))
    for who in ("ann", "admin"):
        world.call("sessions.subscribe", who)
    world.save()
    world.tick("09:00")
    world.may_end.clear()
    world.tick("10:00")
    world.call("chat.abort", "admin", sessionKey=world.shown().runs[0].session_key)

    def calls(who):
        frames = map(json.loads, world.tabs[who].outbox)
        return [each["payload"]["reason"] for each in frames if each["event"] == "chat.attention"]

    assert (calls("ann"), calls("admin")) == (["done", "stopped"], [])


def test_a_paused_schedule_misses_nothing(world):
    world.save()
    world.call("schedules.pause", key="k", paused=True)
    world.save(cron="0,30 * * * *")
    world.tick("11:01")
    world.call("schedules.pause", key="k", paused=False)
    world.tick("11:02")
    assert (world.states(), world.shown().next_at) == ([], at("2030-01-01T11:30"))


def test_a_time_stays_due_while_it_cannot_be_stored_or_started(world):
    world.save()
    world.database.execute("PRAGMA query_only = ON")
    with pytest.raises(sqlite3.Error):
        world.tick("09:00")
    world.database.execute("PRAGMA query_only = OFF")
    world.do(world.gateway.turns.close)
    world.tick("09:01")
    assert world.turns == []
    world.restart()
    world.tick("09:02")
    assert world.states() == ["done"]


def test_it_follows_a_renamed_routine_and_stops_with_a_lost_one(world):
    world.call("routines.save", name="pay", text=ROUTINE, shared=True)
    world.save(routine="pay")
    world.save(routine="pay", who="bob")
    world.call("routines.save", name="pay", text=ROUTINE, shared=False, replace=True)
    world.call("routines.rename", name="pay", to="settle")
    assert (world.shown().routine, world.shown().paused) == ("settle", False)
    assert (world.shown("bob").routine, world.shown("bob").paused) == ("pay", True)

    world.call("routines.delete", name="settle")
    world.call("routines.save", "bob", name="settle", text=ROUTINE, shared=True)
    world.tick("09:00")
    for verb in ("pause", "run"):
        with pytest.raises(ToolError, match="is gone"):
            world.call(f"schedules.{verb}", key="k", paused=False, idempotencyKey="a")
    assert world.states() == []
    assert world.save(routine="calculate-and-note").next_at == at("2030-01-01T10:00")


@pytest.mark.parametrize("seed", range(3))
def test_no_time_runs_twice_whatever_the_clock_and_the_person_do(world, seed):
    chance = random.Random(seed)
    world.save(cron="*/5 * * * *")
    for _ in range(120):
        match chance.randrange(8):
            case 0:
                world.restart()
            case 1:
                world.save(cron=chance.choice(["*/5 * * * *", "*/10 * * * *"]))
            case 2:
                for paused in (True, False):
                    world.call("schedules.pause", key="k", paused=paused)
        world.tick(world.time + chance.choice([-20, 0, 1, 5, 5, 5, 30]) * 60_000)
    labels = [each.label for each in world.call("sessions.list").sessions]
    assert len(world.turns) == len(labels) == len(set(labels)) > 10
    assert len(world.shown().runs) <= store.RUNS_KEPT


@pytest.mark.parametrize("error", [sqlite3.OperationalError("locked"), RuntimeError("a bug")])
def test_a_second_that_fails_only_delays_a_run(world, monkeypatch, error):
    def fail():
        raise error

    world.save()
    world.time = at("2030-01-01T09:00")
    with monkeypatch.context() as patch:
        patch.setattr(world.gateway.people, "refresh", fail)
        world.do(lambda: server.keep_up(world.gateway))
    assert not world.turns

    world.do(lambda: server.keep_up(world.gateway))
    assert len(world.turns) == 1
