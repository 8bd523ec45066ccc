"""The SQLite file, and the migrations that bring any earlier one up to date."""

import math
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deskhand.errors import Unavailable
from deskhand.locks import exclusive

# The file's `user_version` is how many of these it has had. A released one is never edited.
MIGRATIONS = (
    """
    CREATE TABLE people (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL UNIQUE COLLATE NOCASE,
        scopes TEXT NOT NULL,
        access_version INTEGER NOT NULL DEFAULT 1
    );
    CREATE TABLE tokens (
        hash TEXT PRIMARY KEY,
        person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE
    );
    CREATE TABLE sessions (
        key TEXT PRIMARY KEY,
        label TEXT,
        title TEXT,
        environment_id TEXT NOT NULL,
        created_at INTEGER NOT NULL,
        updated_at INTEGER NOT NULL,
        input_tokens INTEGER NOT NULL DEFAULT 0,
        output_tokens INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX sessions_by_use ON sessions (updated_at);
    CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        session_key TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        position INTEGER NOT NULL,
        run_id TEXT NOT NULL,
        role TEXT NOT NULL,
        state TEXT NOT NULL,
        text TEXT NOT NULL,
        details TEXT NOT NULL,
        created_at INTEGER NOT NULL,
        sender_id TEXT,
        idempotency_key TEXT,
        UNIQUE (session_key, position),
        UNIQUE (session_key, sender_id, idempotency_key)
    );
    CREATE INDEX unfinished_messages ON messages (session_key)
        WHERE state IN ('queued', 'steering', 'running');
    CREATE TABLE environments (
        id TEXT PRIMARY KEY,
        profile_id TEXT NOT NULL,
        created_at INTEGER NOT NULL,
        creator_id TEXT NOT NULL,
        idempotency_key TEXT NOT NULL,
        UNIQUE (creator_id, idempotency_key)
    );
    CREATE TABLE open_runs (
        id TEXT PRIMARY KEY,
        session_key TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE
    )
    """,
    # Chats, environments and routines belong to people. An earlier chat was everyone's, and its
    # maker is whoever wrote in it first. Nobody attached its environment, which was everyone's too.
    """
    ALTER TABLE sessions ADD COLUMN maker_id TEXT;
    ALTER TABLE sessions ADD COLUMN attached_by TEXT;
    ALTER TABLE sessions ADD COLUMN visibility TEXT NOT NULL DEFAULT 'draft';
    UPDATE sessions SET visibility = 'shared', maker_id = (
        SELECT sender_id FROM messages
        WHERE session_key = sessions.key AND sender_id IS NOT NULL ORDER BY id LIMIT 1
    );
    CREATE INDEX sessions_by_environment ON sessions (environment_id);
    CREATE TABLE members (
        session_key TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
        added_by TEXT NOT NULL,
        added_at INTEGER NOT NULL,
        PRIMARY KEY (session_key, person_id)
    );
    CREATE TABLE routines (
        name TEXT PRIMARY KEY,
        maker_id TEXT NOT NULL,
        is_shared INTEGER NOT NULL
    )
    """,
    # A chat's cost is NULL once it has used tokens of an unknown price.
    """
    ALTER TABLE sessions ADD COLUMN cost REAL DEFAULT 0;
    UPDATE sessions SET cost = NULL WHERE input_tokens > 0
    """,
    # Another process can print a sign-in link, so its code and the Gateway's address are here.
    """
    CREATE TABLE sign_in_codes (
        hash TEXT PRIMARY KEY,
        person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
        expires_at INTEGER NOT NULL
    );
    CREATE TABLE served_at (address TEXT NOT NULL)
    """,
    # Portals outlast the Gateway. The desktop that `serve` was given has no row in `environments`.
    """
    CREATE TABLE portals (
        id TEXT PRIMARY KEY,
        environment_id TEXT NOT NULL,
        port INTEGER NOT NULL,
        title TEXT NOT NULL,
        path TEXT NOT NULL,
        listen_port INTEGER NOT NULL,
        created_at INTEGER NOT NULL,
        key BLOB NOT NULL
    );
    CREATE TABLE environment_labels (id TEXT PRIMARY KEY, label TEXT)
    """,
    # Schedules and standing instructions. A running turn holds on to IDs, so none is used again.
    """
    CREATE TABLE schedules (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
        key TEXT NOT NULL,
        name TEXT NOT NULL,
        time_zone TEXT NOT NULL,
        cron TEXT,
        once TEXT,
        message TEXT,
        routine TEXT,
        routine_values TEXT NOT NULL,
        environment_id TEXT NOT NULL,
        at_most TEXT NOT NULL,
        next_at INTEGER,
        settled_until INTEGER NOT NULL DEFAULT 0,
        is_paused INTEGER NOT NULL,
        problem TEXT,
        UNIQUE (person_id, key)
    );
    CREATE INDEX schedules_by_time ON schedules (next_at);
    CREATE TABLE schedule_runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        schedule_id INTEGER NOT NULL REFERENCES schedules ON DELETE CASCADE,
        due_at INTEGER NOT NULL,
        state TEXT NOT NULL,
        times INTEGER NOT NULL,
        cause TEXT,
        session_key TEXT REFERENCES sessions ON DELETE SET NULL,
        idempotency_key TEXT,
        UNIQUE (schedule_id, idempotency_key)
    );
    CREATE TABLE instructions (
        person_id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
        text TEXT NOT NULL
    )
    """,
    """
    CREATE TABLE step_pictures (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        session_key TEXT NOT NULL,
        message_id INTEGER NOT NULL UNIQUE REFERENCES messages ON DELETE CASCADE,
        jpeg BLOB NOT NULL
    );
    CREATE INDEX step_pictures_by_chat ON step_pictures (session_key)
    """,
)

_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")


def open_database(path: Path) -> sqlite3.Connection:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Two first starts at once would otherwise fail to agree on the journal mode.
        with exclusive(path.with_suffix(".opening"), math.inf):
            database = sqlite3.connect(path, isolation_level=None)
            database.row_factory = sqlite3.Row
            for pragma in _PRAGMAS:
                database.execute(f"PRAGMA {pragma}")
            _migrate(database, path)
    except (OSError, sqlite3.Error) as error:
        raise Unavailable(f"{path} cannot be opened: {error}.") from None
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Within another, it is part of that one."""
    if database.in_transaction:
        yield
        return
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def now() -> int:
    return time.time_ns() // 1_000_000


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > len(MIGRATIONS):
        raise Unavailable(
            f"{path} has format {version}, and this Deskhand reads up to {len(MIGRATIONS)}.",
            "Upgrade Deskhand.",
        )
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        with database:
            database.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}")
