"""Paging and searching chats, sign-in links, and advice for the Control UI. No socket is used."""

import asyncio
import random
import sqlite3
import sys

import pytest

from deskhand.config import advice
from deskhand.errors import ToolError, Unavailable
from deskhand.gateway.auth import links
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import MIGRATIONS, now
from deskhand.gateway.methods import METHODS
from deskhand.gateway.protocol.frames import RpcError
from deskhand.gateway.state import Gateway
from deskhand.ipc.protocol import answer_in, error_frame


def in_gateway(test):
    """Gives it a Gateway, and a way to call methods as a person who can chat."""

    async def run():
        database = sqlite3.connect(":memory:", isolation_level=None)
        database.row_factory = sqlite3.Row
        database.executescript(";".join(MIGRATIONS))
        gateway = Gateway(database, {}, lambda *_: asyncio.sleep(0))
        connection = Connection(gateway.people.add("me", [Scope.WRITE]), frozenset(Scope), False)
        await test(gateway, lambda name, **params: METHODS[name].call(gateway, connection, params))

    return lambda: asyncio.run(run())


@in_gateway
async def test_paging_misses_no_chat_whatever_is_deleted_meanwhile(gateway, call):
    chance, kept, seen, cursor = random.Random(1), {str(n) for n in range(160)}, [], None
    for key in sorted(kept):
        await call("sessions.create", key=key)
    while cursor or not seen:
        page = await call("sessions.list", limit=chance.randint(1, 20), cursor=cursor)
        seen += [each.key for each in page.sessions]
        cursor = page.next_cursor
        for key in (seen[-1], chance.choice(sorted(kept))):
            await call("sessions.delete", key=key)
            kept.discard(key)
    assert len(seen) == len(set(seen))
    assert kept <= set(seen)


@in_gateway
async def test_search_reads_messages_but_none_of_a_hidden_chat(gateway, call):
    await call("sessions.create", key="mine", label="Plans")
    gateway.sessions.ensure("theirs", "someone", "main")
    for key in ("mine", "theirs"):
        gateway.transcripts.add(key, "run", "assistant", "done", "By the Straße")
    for search, keys in (("STRASSE", ["mine"]), ("plans", ["mine"]), ("%", [])):
        assert [each.key for each in (await call("sessions.list", search=search)).sessions] == keys


@in_gateway
async def test_a_bad_field_is_named_in_plain_words(gateway, call):
    with pytest.raises(RpcError, match=r"^label: It is too long: the most is 512 characters\.$"):
        await call("sessions.create", label="x" * 513)


@in_gateway
async def test_a_link_works_once_in_time_and_until_the_next_start(gateway, call):
    store, person = links.SignInLinks(gateway.database), gateway.people.named("me")

    def start():
        _, write = store.first(person, "http://here")
        write()

    start()
    used, late, voided = (store.issue(person).removeprefix("http://here/#signin=") for _ in "123")
    assert used not in "".join(gateway.database.iterdump())
    assert [store.redeem(used), store.redeem(used)] == [person.id, None]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(links, "now", lambda: now() + links.LINK_MINUTES * 60_000)
        assert store.redeem(late) is None
    start()
    assert store.redeem(voided) is None


def test_advice_names_what_its_reader_can_reach(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["/opt/my copy/deskhand"])
    assert advice.where("max_cost") == "with --max-cost"
    monkeypatch.setattr(advice, "_gateway_flags", {"max_seconds": 5})
    assert advice.where("max_cost") == "in Settings"
    assert advice.where("max_steps").endswith("config.toml")
    assert advice.where("max_seconds") == "where the Gateway is started, with --max-seconds"
    monkeypatch.setenv("DESKHAND_HOME", "/srv/home")
    assert advice.command("stop") == "`DESKHAND_HOME=/srv/home '/opt/my copy/deskhand' stop`"
    with pytest.raises(ToolError, match=r"Run `DESKHAND_HOME=.*deskhand' doctor`"):
        answer_in(error_frame(Unavailable("It failed.", "Run `deskhand doctor`.")))
