"""Brings the database's commits to the disk in a thread, many at a time.

A commit only writes SQLite's journal, which outlives the Gateway but not a power cut. So whatever
tells of a change, or acts on it, first waits for `synced`.
"""

import asyncio
import os
import sqlite3
from pathlib import Path


class WriteAheadLog:
    def __init__(self, database: sqlite3.Connection) -> None:
        # In WAL mode, all that FULL adds to this is a sync of the journal after each commit.
        database.execute("PRAGMA synchronous = NORMAL")
        self._database = database
        self._path = Path(database.execute("PRAGMA database_list").fetchone()["file"] + "-wal")
        self._on_disk = database.total_changes
        self._syncing: asyncio.Task[None] | None = None
        self._is_sound = True

    async def synced(self) -> None:
        """Returns once every change so far is on the disk. Raises sqlite3.Error if it cannot be."""
        wanted = self._database.total_changes
        while self._on_disk < wanted:
            if not self._syncing or self._syncing.done():
                self._syncing = asyncio.create_task(self._sync())
            await asyncio.shield(self._syncing)

    async def _sync(self) -> None:
        changes = self._database.total_changes
        try:
            await asyncio.to_thread(_sync_file, self._path)
        except OSError:
            self._is_sound = False
        if not self._is_sound:
            # The system reports lost writes only once, so a later sync of them proves nothing.
            if self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()["busy"]:
                raise sqlite3.OperationalError("database is locked")
            self._is_sound = True
        self._on_disk = changes


def _sync_file(path: Path) -> None:
    # SQLite keeps no lock on this file, which closing it would drop.
    with path.open("rb") as file:
        os.fdatasync(file)
