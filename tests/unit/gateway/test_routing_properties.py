"""Whatever people do in whatever order, no event reaches a wrong connection. No socket is used."""

import asyncio
import json
import random
import re
import sqlite3
from collections import Counter
from dataclasses import dataclass, field

from deskhand.errors import ToolError
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import MIGRATIONS
from deskhand.gateway.methods import METHODS
from deskhand.gateway.protocol.frames import RpcError, encode
from deskhand.gateway.state import Gateway
from deskhand.gateway.tools.caller import Caller
from deskhand.gateway.tools.screen import SCREEN

ACCESS = (*[[Scope.WRITE]] * 4, [Scope.ADMIN], [Scope.READ], [Scope.APPROVALS])
SESSIONS = ("a", "b")


@dataclass(eq=False)
class Tab:
    """What the test knows of a connection, apart from the Gateway."""

    connection: Connection
    name: str
    is_ui: bool
    is_open: bool = True
    follows: set = field(default_factory=set)
    runs: set = field(default_factory=set)


class World:
    def __init__(self, seed, tally):
        self.chance, self.tally = random.Random(seed), tally
        database = sqlite3.connect(":memory:", isolation_level=None)
        database.row_factory = sqlite3.Row
        database.executescript(";".join(MIGRATIONS))
        self.gateway = Gateway(database, {}, lambda *_: asyncio.Event().wait())
        self.access = dict.fromkeys("xyz", ACCESS[0])
        self.ids = {name: self.gateway.people.add(name, ACCESS[0]).id for name in self.access}
        for key in SESSIONS:
            self.gateway.sessions.ensure(key, self.ids["x"], "main")
            self.gateway.sessions.set_visibility(key, "shared")
        self.changes = Counter()
        self.tabs = []
        self.accepted = {}
        """For each run and person: their tab, and how often their access had changed by then."""

    async def step(self):
        open_tabs = [tab for tab in self.tabs if tab.is_open]
        acts = [self.send] * 6 + [self.screen] * 5 + [self.connect, self.follow, self.stop] * 2
        act = self.chance.choice([*acts, self.disconnect, self.change_access])
        session = self.chance.choice(SESSIONS)
        expected = await (
            act(self.chance.choice(open_tabs), session) if open_tabs else self.connect()
        )
        for _ in range(4):
            await asyncio.sleep(0)
        self.check_mail(expected)

    async def call(self, tab, method, **params):
        try:
            return json.loads(
                encode(await METHODS[method].call(self.gateway, tab.connection, params))
            )
        except RpcError:
            return None

    async def connect(self, *_):
        name, is_ui = self.chance.choice("xyz"), self.chance.random() < 0.85
        connection = Connection(self.gateway.people.named(name), frozenset(Scope), is_ui)
        self.gateway.connections.add(connection)
        self.tabs.append(Tab(connection, name, is_ui))

    async def disconnect(self, tab, _):
        self.gateway.connections.remove(tab.connection)
        tab.is_open = False

    async def change_access(self, tab, _):
        scopes = self.chance.choice(ACCESS)
        self.changes[tab.name] += scopes != self.access[tab.name]
        self.access[tab.name] = scopes
        self.gateway.people.set_scopes(tab.name, scopes)

    async def follow(self, tab, session):
        if session in tab.follows and await self.call(
            tab, "sessions.messages.unsubscribe", key=session
        ):
            tab.follows.remove(session)
        elif await self.call(tab, "sessions.messages.subscribe", key=session):
            tab.follows.add(session)

    async def send(self, tab, session):
        mode = self.chance.choice(("steer",) * 5 + ("followup", "collect", "collect", "interrupt"))
        params = {"message": "m", "idempotencyKey": str(self.chance.random()), "queueMode": mode}
        if sent := await self.call(tab, "chat.send", sessionKey=session, **params):
            tab.runs.add(sent["runId"])
            party = self.accepted.setdefault(sent["runId"], {})
            earlier = party.get(tab.name, (tab,))[0]
            has_moved = mode == "steer" and not earlier.is_open
            assert earlier is tab or has_moved or not (earlier.is_ui or tab.is_ui)
            assert mode == "steer" or party.keys() <= {tab.name}
            party[tab.name] = tab, self.changes[tab.name]

    async def stop(self, tab, session):
        if run := self.gateway.turns.running(session):
            await self.call(tab, "chat.abort", sessionKey=session, runId=run.id)

    async def screen(self, _, session):
        """Returns the tab that must get the command, if any may."""
        if not (run := self.gateway.turns.running(session)):
            return None
        party, named = self.accepted[run.id], self.chance.choice([None, None, *"xyz"])
        caller = Caller(self.gateway, run.party.owner, session, "", run.party)
        arguments = {"action": "sidebar_hide", "user": self.ids.get(named)}
        try:
            await SCREEN.run(caller, SCREEN.parse(arguments))
        except ToolError as error:
            self.tally[error.code] += 1
        tab, changes = party.get(named or "".join(party), (None, 0))
        if tab and tab.is_ui and tab.is_open and changes == self.changes[tab.name]:
            self.tally["several" if len(party) > 1 else "alone"] += 1
            return tab
        return None

    def check_mail(self, expected):
        commanded = []
        for tab in self.tabs:
            while tab.connection.outbox:
                text = tab.connection.take()
                frame = json.loads(text)
                assert tab.is_open
                if frame["event"] == "ui.command":
                    commanded.append(tab)
                elif frame["event"] != "access.changed":
                    assert self.access[tab.name] != [Scope.APPROVALS]
                    is_own = re.search(r"run_\w{16}", text)[0] in tab.runs
                    assert is_own or frame["payload"]["sessionKey"] in tab.follows
        assert commanded == ([expected] if expected else [])


def test_no_event_reaches_a_wrong_connection():
    tally = Counter()

    async def play(seed):
        world = World(seed, tally)
        for _ in range(150):
            await world.step()
        await world.gateway.turns.close()

    for seed in range(60):
        asyncio.run(play(seed))
    outcomes = ("alone", "several", "DENIED", "UNAVAILABLE", "INVALID_ARGUMENT")
    assert min(tally[each] for each in outcomes) > 30, tally
