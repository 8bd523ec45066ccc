"""Whoever calls whichever method, nothing reaches someone who may not see it. No socket is used.

Each chat, environment and routine has a mark, which all its content holds. The test keeps its own
account of who may see what, and searches every answer, error and event for marks.
"""

import asyncio
import json
import random
import re
import sqlite3
from collections import Counter
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Literal, get_args, get_origin

import pytest

from deskhand.agent.approvals import ApprovalRequest
from deskhand.errors import DesktopDown, ToolError
from deskhand.gateway.auth.scopes import Scope, granted_by
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import MIGRATIONS
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.methods import METHODS, routines
from deskhand.gateway.protocol.frames import RpcError, encode, parse_params
from deskhand.gateway.state import Gateway
from deskhand.gateway.tools.caller import Caller
from deskhand.gateway.tools.toolset import chat_tools, invoke
from deskhand.routines import store

KEYS = ("chat-main", "chat-b", "chat-c")
WRITER = [Scope.WRITE, Scope.APPROVALS]
ACCESS = (WRITER, WRITER, [Scope.WRITE], [Scope.READ], [Scope.APPROVALS], [Scope.ADMIN])
NONE, SEE, USE, MANAGE = range(4)
MARKS = re.compile(r"mark\d+x|chat-(?:main|b|c)\b|env-\w{8}|desk-own")
TOOLS = {tool.name: tool for tool in chat_tools(has_screen=True)}
# What a method must have held, if it succeeds on a chat that exists. Any other needs USE.
NEEDS = {
    SEE: "chat.history chat.preview sessions.messages.subscribe session.members.list ui.command "
    "chat.stepPicture chat.file.download chat.file.preview",
    NONE: "sessions.messages.unsubscribe tools.effective",
    MANAGE: "sessions.delete session.visibility.set session.members.add session.members.remove",
}
OFTEN = [*NEEDS[MANAGE].split()[1:], "chat.send", "sessions.patch", "sessions.messages.subscribe"]


@dataclass
class Chat:
    mark: str
    maker: str
    environment: str
    lender: str = ""
    visibility: str = "draft"
    members: set = field(default_factory=set)


class Desktop:
    """Whatever it is asked, it tells its mark."""

    is_connected = True

    def __init__(self, world, name):
        self.world, self.name = world, name

    async def request(self, *_):
        self.world.touched.add(self.name)
        raise DesktopDown(self.world.mark_of(self.name))

    async def aclose(self):
        pass


class World:
    def __init__(self, seed, tally):
        self.chance, self.tally, self.seed = random.Random(seed), tally, seed
        database = sqlite3.connect(":memory:", isolation_level=None)
        database.row_factory = sqlite3.Row
        database.executescript(";".join(("PRAGMA foreign_keys = ON", *MIGRATIONS)))
        flags = {"desktop": "desk-own", "portal_url": "http://*.apps.localhost"}
        self.gateway = Gateway(database, flags, self.work)
        settings = self.gateway.settings()
        self.gateway.settings = lambda: settings
        self.scopes, self.names, self.tabs = {}, {}, []
        self.chats, self.marks, self.routines, self.touched = {}, {}, {}, set()
        self.approvals, self.portals, self.deleted = {}, {}, []
        self.makers = {"desk-own": self.add("owner", [Scope.ADMIN])}
        for name in ("ann", "bob", "cy"):
            self.add(name, WRITER)

    def add(self, name, scopes):
        person = self.gateway.people.add(name, scopes)
        self.scopes[person.id], self.names[person.id] = granted_by(scopes), name
        self.tabs.append(tab := Connection(person, frozenset(Scope), True))
        self.gateway.connections.add(tab)
        return person.id

    def mark_of(self, thing):
        return self.marks.setdefault(thing, f"mark{len(self.marks)}x")

    # The rule, from the manual.

    def chat_right(self, person, chat):
        if not self.scopes[person]:
            return NONE
        if Scope.ADMIN in self.scopes[person] or person == chat.maker:
            return MANAGE
        by_visibility = {"draft": NONE, "read-only": SEE, "shared": USE}[chat.visibility]
        return USE if person in chat.members else by_visibility

    def environment_right(self, person, name):
        if Scope.ADMIN in self.scopes[person] or self.makers.get(name) == person:
            return MANAGE
        lending = (c for c in self.chats.values() if c.environment == name and self.lends(c))
        return min(USE, max((self.chat_right(person, c) for c in lending), default=NONE))

    def lends(self, chat):
        is_own = self.makers.get(chat.environment) in (chat.maker, chat.lender)
        return is_own or Scope.ADMIN in self.scopes[chat.lender]

    def visible(self, person):
        marks = {self.mark_of(person)}  # The name of their secret.
        for key, chat in (*self.chats.items(), *self.deleted):
            if self.chat_right(person, chat):
                marks |= {key, chat.mark, chat.environment}
        for name in self.makers:
            right = self.environment_right(person, name)
            marks |= {name, self.mark_of(("portal", name))} if right else set()
            marks |= {self.mark_of(name)} if right >= USE else set()
        for name, (maker, is_shared) in self.routines.items():
            if is_shared or maker == person or Scope.ADMIN in self.scopes[person]:
                marks.add(self.mark_of(name))
        return marks

    # What happens.

    async def work(self, gateway, run, **_):
        await asyncio.sleep(0)
        mark = self.chats[run.session_key].mark
        run.take_messages()
        run.add("tool", "done", mark, name="tool", args={}, summary=mark)
        await self.caller(run).approval_policy.approve(ApprovalRequest("command", mark, "here"))
        await asyncio.Event().wait()

    def caller(self, run):
        return Caller(self.gateway, run.party.owner, run.session_key, "", run.party)

    def params(self, name, person):
        pick, gateway = self.chance.choice, self.gateway
        key = pick(KEYS)
        own = [each for each, maker in self.makers.items() if maker == person]
        place = pick([*self.makers, *own, *own])
        mark = self.chats[key].mark if key in self.chats else self.mark_of(object())
        routine = f"r{self.seed}-{pick('12')}"
        known = {
            "key": key,
            "sessionKey": key,
            "environmentId": place,
            "source": {"kind": "environment", "environmentId": place},
            "sessionId": f"{place}:1",
            "message": mark,
            "label": mark,
            "title": self.mark_of(("portal", place)),
            "idempotencyKey": str(self.chance.random()),
            "queueMode": pick(["steer", "followup"]),
            "search": pick(["", "mark"]),
            "identityId": pick(list(self.scopes)),
            "visibility": pick(["draft", "draft", "read-only", "shared"]),
            "id": pick(["x", *gateway.portals.by_id, *list(self.approvals)[-3:]]),
            "decision": "deny",
            "port": pick([8000, 8001]),
            "profileId": "local",
            "command": {"kind": "focus", "sessionKey": key},
        }
        match name.partition(".")[0]:
            case "tools":
                known |= {"name": pick(["list_windows", "routine"])}
            case "environments":
                known |= {"label": self.mark_of(("portal", place))}
            case "users":
                known |= {"name": pick([*self.names.values()]), "scopes": [*map(str, pick(ACCESS))]}
            case "secrets":
                known |= {
                    "name": self.mark_of(person),
                    "siteOrApp": "app",
                    "value": self.mark_of("never"),
                }
            case "routines":
                text = f"version: 1\nabout: {self.mark_of(routine)}\nsteps:\n  - open: app\n"
                known |= {"name": routine, "text": text, "replace": True}
                known |= {"shared": pick([True, False, False]), "to": "no name"}
        params = {
            each.alias: known[each.alias] if each.alias in known else plain(each.annotation)
            for each in METHODS[name].params.model_fields.values()
            if each.alias in known or each.is_required()
        }
        if name == "sessions.patch" and self.chance.random() < 0.3:
            del params["environmentId"]
        parse_params(METHODS[name].params, params)  # A new method may need values in `known`.
        return params, mark

    async def call(self, tab):
        name, person = self.chance.choice([*METHODS, *OFTEN * 5]), tab.person.id
        params, mark = self.params(name, person)
        self.tally["called", name] += 1
        self.portals |= {i: each.environment.id for i, each in self.gateway.portals.by_id.items()}
        try:
            answer = json.loads(encode(await METHODS[name].call(self.gateway, tab, params)))
        except (RpcError, ToolError) as error:
            self.tally["refused"] += 1
            return params, error.message
        self.follow(name, person, params, answer, mark)
        return params, json.dumps(answer)

    def follow(self, name, person, params, answer, mark):
        """Checks that a call which succeeded was allowed, and notes what it changed."""
        self.tally["done", name] += 1
        self.note_makers()
        key, place = params.get("key") or params.get("sessionKey"), params.get("environmentId")
        if chat := self.chats.get(key):
            needs = next((right for right, names in NEEDS.items() if name in names.split()), USE)
            assert self.chat_right(person, chat) >= needs, name
        elif key and (made := self.gateway.sessions.find(key)):
            assert self.makers[made.environment_id] == person
            self.chats[key] = Chat(mark, person, made.environment_id, person)
        if place:
            needs = SEE if name == "environments.status" else USE
            assert self.environment_right(person, place) >= needs, name
        named = next((i for i, each in self.names.items() if each == params.get("name")), None)
        match name:
            case "sessions.delete" if chat:
                # Its approvals are remembered for a while, for its maker and for admins.
                self.deleted.append((key, Chat(chat.mark, chat.maker, "")))
                del self.chats[key]
            case "sessions.patch" if place:
                self.attach([person], chat, place)
            case "session.visibility.set":
                chat.visibility = params["visibility"]
            case "session.members.add":
                chat.members.add(params["identityId"])
            case "session.members.remove":
                chat.members.discard(params["identityId"])
            case "approval.resolve":
                assert self.chat_right(person, self.approvals[params["id"]]) >= USE
            case "portal.close" if answer["closed"]:
                assert self.environment_right(person, self.portals[params["id"]]) >= USE
            case "environments.work" | "environments.stop" | "environments.destroy":
                assert Scope.ADMIN in self.scopes[person]
            case "users.setScopes":
                self.scopes[named] = granted_by(params["scopes"])
            case "users.remove":
                self.scopes[named] = frozenset()
                self.tabs = [tab for tab in self.tabs if tab.person.id != named]
                self.add(self.names.pop(named), WRITER)
            case "routines.save":
                maker, _ = self.routines.get(params["name"], (person, False))
                assert maker == person or Scope.ADMIN in self.scopes[person]
                self.routines[params["name"]] = maker, params["shared"]
            case "routines.delete":
                maker, _ = self.routines.pop(params["name"])
                assert maker == person or Scope.ADMIN in self.scopes[person]
            case "environments.rename":
                assert self.environment_right(person, place) == MANAGE

    def note_makers(self):
        self.makers |= dict(
            self.gateway.database.execute("SELECT id, creator_id FROM environments")
        )

    def attach(self, people, chat, place):
        for person in people:
            assert self.chat_right(person, chat) == self.environment_right(person, place) == MANAGE
        chat.environment, chat.lender = place, people[0]

    async def use_tool(self, run):
        """The chat agent does what any of its people says."""
        pick, chat = self.chance.choice, self.chats[run.session_key]
        place, portal = pick(list(self.makers)), pick(["x", *self.gateway.portals.by_id])
        title = self.mark_of(("portal", place))
        name, arguments = pick(
            [
                ("environment", {"action": "list"}),
                ("environment", {"action": "attach", "environmentId": place}),
                ("portal", {"action": "list", "environmentId": place}),
                ("portal", {"action": "open", "port": 80, "environmentId": place, "title": title}),
                ("portal", {"action": "close", "portalId": portal}),
                ("screen", {"action": "navigate", "sessionKey": pick(list(self.chats))}),
                ("screen", {"action": "portal_show", "environmentId": place}),
                ("workspace_read", {}),
                ("routine", {}),
            ]
        )
        run.stream(chat.mark)
        try:
            reply = await TOOLS[name].run(self.caller(run), TOOLS[name].parse(arguments))
        except ToolError as error:
            return arguments, error.message
        self.tally["tool", name] += 1
        if arguments.get("action") == "attach" and place != chat.environment:
            self.attach([each.id for each in run.party.participants], chat, place)
        return arguments, reply.text

    async def over_mcp(self, tab):
        try:
            caller = Caller(self.gateway, tab.as_requester(), None, "")
            return {}, (
                await invoke(caller, self.chance.choice(["routine", "list_windows"]), {})
            ).text
        except ToolError as error:
            return {}, error.message

    async def step(self):
        before = {person: self.visible(person) for person in self.names}
        tab, dice = self.chance.choice(self.tabs), self.chance.random()
        person, run = tab.person.id, self.gateway.turns.running(self.chance.choice(KEYS))
        if run and dice < 0.25:
            person, acting = run.party.owner.id, self.use_tool(run)
        else:
            acting = self.over_mcp(tab) if dice > 0.97 else self.call(tab)
        given, told = await acting
        self.note_makers()
        for place in self.touched:
            assert self.environment_right(person, place) >= USE
            self.tally["touched"] += 1
        self.touched.clear()
        for _ in range(6):
            await asyncio.sleep(0)

        def check(person, text, own=""):
            found = set(MARKS.findall(text)) - set(MARKS.findall(own))
            # The step that takes something away may still name it.
            assert found <= self.visible(person) | before.get(person, set()), (self.seed, text)
            self.tally["seen"] += len(found)

        check(person, told, json.dumps(given))
        for each in self.tabs:
            while each.outbox:
                frame = json.loads(text := each.take())
                is_echo = frame["event"] == "ui.command" and each is tab and "command" in given
                check(each.person.id, text, json.dumps(given) * is_echo)
                self.tally["event", frame["event"]] += 1
                if frame["event"] == "approval.requested":
                    approval = frame["payload"]["approval"]
                    self.approvals[approval["id"]] = self.chats[approval["sourceSessionKey"]]
        for key, chat in self.chats.items():
            if run := self.gateway.turns.running(key):
                assert self.chat_right(run.party.owner.id, chat) >= USE


def plain(annotation):
    kind = get_origin(annotation) or annotation
    if kind is Literal:
        return get_args(annotation)[0]
    return {int: 1, bool: False, list: ["x"], dict: {}}.get(kind, "x")


@pytest.fixture
def worlds(monkeypatch, tmp_path):
    """The newest one gets the calls to desktops."""
    worlds = []

    @asynccontextmanager
    async def stream(environment, _):
        yield await Desktop(worlds[-1], environment.id).request()

    async def nothing(*_, **__):
        pass

    for name, stand_in in {
        "client": lambda environment, _: Desktop(worlds[-1], environment.id),
        "connect": lambda environment: Desktop(worlds[-1], environment.id).request(),
        "start": lambda environment: environment._set("available"),
        "stream": stream,
        **dict.fromkeys(("find_again", "ready", "stop"), nothing),
    }.items():
        monkeypatch.setattr(Environment, name, stand_in)
    monkeypatch.setattr(routines, "play_routine", lambda *given, **_: worlds[-1].work(*given))
    monkeypatch.setattr(store, "EXAMPLES", tmp_path / "none")
    monkeypatch.setattr(store, "routines_folder", lambda: tmp_path / str(len(worlds)))
    return worlds


def test_nothing_reaches_someone_who_may_not_see_it(worlds):
    tally = Counter()

    async def play(seed):
        worlds.append(world := World(seed, tally))
        for tab in world.tabs:
            await METHODS["sessions.subscribe"].call(world.gateway, tab, {})
        for _ in range(350):
            await world.step()
        await world.gateway.turns.close()

    for seed in range(8):
        asyncio.run(play(seed))
    assert [name for name in METHODS if not tally["called", name]] == []
    assert [name for name in OFTEN if tally["done", name] < 10] == []
    events = "chat agent session.message sessions.changed approval.requested portal.changed"
    assert [name for name in events.split() if tally["event", name] < 10] == []
    assert tally["done", "secrets.set"]
    assert min(tally[each] for each in ("refused", "seen", "touched")) > 30, tally
