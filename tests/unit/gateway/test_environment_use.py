"""When a chat stops lending its environment, and when an idle one gives up its place."""

import asyncio
import json
import socket
import sqlite3
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from deskhand.config.paths import database_file
from deskhand.config.settings import load_settings
from deskhand.environments import profiles
from deskhand.errors import Code, ToolError, Unavailable
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import open_database
from deskhand.gateway.methods import METHODS
from deskhand.gateway.state import Gateway
from deskhand.gateway.tools.caller import Caller
from deskhand.gateway.tools.toolset import chat_tools
from deskhand.ipc import protocol
from deskhand.ipc.client import Channel
from deskhand.ipc.work import OpenWork

RELEASED = Path(__file__).parents[2] / "fixtures/released/gateway-0.1.0.sql"
TOOLS = {tool.name: tool for tool in chat_tools(has_screen=False)}


class Team:
    """A Gateway on the first release's database, and the provider of its desktops."""

    def __init__(self, database):
        self.gateway = Gateway(database, {}, lambda *_: pytest.fail("No turn runs here."))
        self.started_with, self.jobs, self.serving = {}, {}, []
        self.before_answer = lambda: asyncio.sleep(0)

    def tab(self, name):
        people = self.gateway.people
        person = people.named(name) or people.add(name, [Scope.WRITE])
        self.gateway.connections.add(tab := Connection(person, frozenset(Scope), False))
        return tab

    def desktop_of(self, name):
        environments = self.gateway.environments
        return environments.get(environments.default_of(self.tab(name).person.id))

    async def call(self, name, method, **params):
        return await METHODS[method].call(self.gateway, self.tab(name), params)

    async def use(self, name, key, tool, **arguments):
        caller = Caller(self.gateway, self.tab(name).as_requester(), key, "")
        return await TOOLS[tool].run(caller, TOOLS[tool].parse(arguments))

    async def is_cut_off(self, name, key):
        place = self.gateway.sessions.find(key).environment_id
        with pytest.raises(ToolError):
            await self.call(name, "files.upload", environmentId=place, path="a")
        for tool, arguments in (
            ("get_active_app_context", {}),
            ("computer_use_screenshot", {}),
            ("workspace_read", {}),
            ("workspace_bash", {"command": "ls"}),
            ("portal", {"action": "list"}),
            ("environment", {"action": "attach"}),
        ):
            with pytest.raises(ToolError) as refusal:
                await self.use(name, key, tool, **arguments)
            assert refusal.value.code is Code.DENIED, tool
        return place not in (await self.use(name, key, "environment", action="list")).text


class Provider:
    def __init__(self, team, settings):
        self.team, self.settings = team, settings

    async def start(self, name, report):
        self.team.started_with[name] = self.settings

    async def stop(self, name):
        await asyncio.sleep(0)
        del self.team.started_with[name]

    async def connect(self, name):
        if name not in self.team.started_with:
            return None
        ours, theirs = socket.socketpair()
        self.team.serving.append(asyncio.create_task(self.serve(name, theirs)))
        return await Channel.over(ours, {"why_unconfined": "", "share": [], "share_read_only": []})

    async def serve(self, name, connection):
        with connection:
            connection.setblocking(False)
            while line := await asyncio.get_running_loop().sock_recv(connection, 2**16):
                assert json.loads(line)["method"] == "ListWork"
                await self.team.before_answer()
                work = OpenWork(jobs=self.team.jobs.get(name, []))
                connection.sendall(protocol.encode({"id": 1, "answer": asdict(work)}))


@pytest.fixture
def play(monkeypatch):
    def play(story, **changes):
        database_file().parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(database_file())) as released:
            released.executescript(RELEASED.read_text())
        settings = replace(load_settings(), **changes)
        monkeypatch.setattr(Gateway, "settings", lambda _: settings)

        async def run(database):
            team = Team(database)
            monkeypatch.setattr(profiles, "LocalProvider", lambda given: Provider(team, given))
            await asyncio.wait_for(story(team), 20)

        with closing(open_database(database_file())) as database:
            asyncio.run(run(database))

    return play


def test_what_an_admin_attached_is_lent_only_while_they_are_one(play):
    async def story(team):
        anns = team.desktop_of("ann").id
        for maker in ("admin", "bob"):
            await team.call(maker, "sessions.create", key=maker)
            await team.call("admin", "sessions.patch", key=maker, environmentId=anns)
            await team.call(maker, "files.upload", environmentId=anns, path="a")
        team.gateway.people.set_scopes("admin", [Scope.WRITE])
        assert await team.is_cut_off("admin", "admin")
        assert await team.is_cut_off("bob", "bob")

        await team.call("owner", "sessions.patch", key="bob", environmentId=anns)
        await team.use("bob", "bob", "portal", action="list")
        own = team.desktop_of("admin").id
        await team.use("admin", "admin", "environment", action="attach", environmentId=own)
        await team.use("admin", "admin", "portal", action="list")

    play(story)


def test_an_earlier_chat_lends_anothers_desktop_only_until_it_is_made_private(play):
    async def story(team):
        await team.call("bob", "sessions.delete", key="cut")
        await team.call("ann", "session.visibility.set", sessionKey="main", visibility="shared")
        await team.use("bob", "main", "portal", action="list")
        for visibility in ("draft", "shared"):
            chat = {"sessionKey": "main", "visibility": visibility}
            await team.call("ann", "session.visibility.set", **chat)
            assert await team.is_cut_off("ann", "main")

    play(story)


def test_a_reader_of_a_chat_cannot_close_its_portals(play):
    async def story(team):
        await team.call("ann", "sessions.create", key="anns")
        await team.call("ann", "session.visibility.set", sessionKey="anns", visibility="read-only")
        portal = await team.call("ann", "portal.open", port=8000)
        with pytest.raises(ToolError, match="not open to you"):
            await team.call("bob", "portal.close", id=portal.id)
        assert (await team.call("ann", "portal.close", id=portal.id)).closed

    play(story, portal_url="http://*.apps.localhost")


def test_ten_writers_take_turns_in_few_places_and_no_work_is_lost(play):
    async def story(team):
        busy, watched, *others = (team.desktop_of(f"writer {n}") for n in range(10))
        await busy.ready()
        team.jobs[busy.id] = ["make"]
        with closing(await watched.connect()):
            for each in (*others, others[0]):
                await each.ready()
                assert {busy.id, watched.id, each.id} == team.started_with.keys()
            assert others[1].describe(None).starts_at_use
            team.jobs[others[0].id] = ["make"]
            with pytest.raises(Unavailable):
                await others[1].ready()

    play(story, max_environments=4, idle_seconds=0)


def test_a_desktop_that_is_used_while_it_is_judged_keeps_its_place(play):
    async def story(team):
        anns, bobs = team.desktop_of("ann"), team.desktop_of("bob")
        await anns.ready()
        team.before_answer = anns.ready
        with pytest.raises(Unavailable):
            await bobs.ready()
        assert anns.status == "available"

    play(story, max_environments=2, idle_seconds=0)


def test_a_desktop_that_is_wanted_while_it_gives_way_starts_again(play):
    async def story(team):
        anns, bobs, cys = map(team.desktop_of, ("ann", "bob", "cy"))
        await anns.ready()
        await bobs.ready()
        newcomer = asyncio.create_task(cys.ready())
        await anns.until(lambda: anns.status == "stopping")
        await asyncio.gather(anns.ready(), newcomer)
        assert team.started_with.keys() == {anns.id, cys.id}

    play(story, max_environments=3, idle_seconds=0)


def test_a_personal_desktop_gets_the_operators_network_but_not_the_owners_folders(play):
    async def story(team):
        await (anns := team.desktop_of("ann")).ready()
        given = team.started_with[anns.id]
        assert (given.reach, given.share) == (("wiki.corp",), ())

    play(story, reach=("wiki.corp",), share=("/srv/payslips",))
