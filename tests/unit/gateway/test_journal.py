"""Nobody hears of a change before it is on the disk, and nothing else waits for the disk."""

import asyncio
import errno
import os
import shutil
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from deskhand.config.paths import database_file
from deskhand.gateway.agent.turn import _Turn
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import open_database
from deskhand.gateway.http.websocket import _write
from deskhand.gateway.state import Gateway
from deskhand.reply import Reply
from deskhand.tools.reads import LIST_WINDOWS


class Disk:
    """Holds what was synced, which is all that a power cut leaves."""

    def __init__(self, folder):
        self.syncs = 0
        self.is_broken = False
        self.has_begun, self.may_end = threading.Event(), threading.Event()
        self.may_end.set()
        self._copy = folder / "after-a-power-cut.sqlite"
        self._journal = b""

    def sync(self, file):
        written = file.read()
        self.has_begun.set()
        assert self.may_end.wait(30)
        if self.is_broken:
            raise OSError(errno.EIO, "Input/output error")
        self._journal = written
        self.syncs += 1

    def kept(self, query="SELECT name FROM people"):
        shutil.copy(database_file(), self._copy)
        self._copy.with_suffix(".sqlite-wal").write_bytes(self._journal)
        with closing(sqlite3.connect(self._copy)) as database:
            return {value for (value,) in database.execute(query)}


@pytest.fixture
def disk(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "fdatasync", (disk := Disk(tmp_path)).sync)
    return disk


@pytest.fixture
def gateway():
    with closing(open_database(database_file())) as database:
        yield Gateway(database, {}, lambda *_: pytest.fail("No turn runs here."))


def test_a_client_hears_only_of_what_a_power_cut_leaves_and_changes_share_a_sync(gateway, disk):
    async def converse():
        heard = asyncio.Queue()
        socket = SimpleNamespace(send_text=lambda name: heard.put(name in disk.kept()))
        connection = Connection(gateway.people.add("First", [Scope.READ]), frozenset(), False)
        writing = asyncio.create_task(_write(gateway, connection, socket))
        disk.may_end.clear()
        connection.send("First")
        await asyncio.to_thread(disk.has_begun.wait)
        for number in range(9):  # The loop is free while the disk is busy.
            connection.send(gateway.people.add(f"Person {number}", [Scope.READ]).name)
        disk.may_end.set()
        were_kept = [await heard.get() for _ in range(10)]
        writing.cancel()
        return were_kept

    assert asyncio.run(converse()) == [True] * 10
    assert disk.syncs == 2


def test_a_tool_call_is_on_the_disk_before_it_acts(disk):
    async def converse(database):
        seen = asyncio.Queue()

        async def act(*_):
            seen.put_nowait(disk.kept("SELECT role FROM messages"))
            return Reply("Done")

        gateway = Gateway(
            database, {}, lambda *turn: _Turn(*turn).use(replace(LIST_WINDOWS, run=act), {})
        )
        connection = Connection(gateway.people.add("Ann", [Scope.ADMIN]), frozenset(Scope), False)
        gateway.turns.send(connection, "chat", "Look", "1", "steer")
        return await asyncio.wait_for(seen.get(), 30)

    with closing(open_database(database_file())) as database:
        assert asyncio.run(converse(database)) == {"user", "tool"}


def test_with_no_change_the_disk_is_left_alone(gateway, disk):
    asyncio.run(gateway.journal.synced())
    assert disk.syncs == 0


def test_after_a_failed_sync_the_change_is_written_anew(gateway, disk):
    async def change():
        gateway.people.add("First", [Scope.READ])
        await gateway.journal.synced()

    disk.is_broken = True
    asyncio.run(change())
    assert disk.kept() == {"First"}
