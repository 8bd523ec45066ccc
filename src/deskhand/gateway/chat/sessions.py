"""Chat sessions, as stored."""

import sqlite3
from dataclasses import dataclass

from deskhand.gateway.database import now
from deskhand.gateway.protocol.frames import Fault, RpcError
from deskhand.gateway.protocol.shapes import SessionInfo
from deskhand.text import brief


@dataclass(frozen=True)
class Session:
    key: str
    label: str | None
    title: str | None
    """The start of its first message."""

    environment_id: str
    created_at: int
    updated_at: int
    input_tokens: int
    output_tokens: int

    def describe(self, active_run: str | None) -> SessionInfo:
        return SessionInfo(
            key=self.key,
            label=self.label,
            display_name=self.label or self.title or "New chat",
            environment_id=self.environment_id,
            status="running" if active_run else "done",
            active_run_id=active_run,
            created_at=self.created_at,
            updated_at=self.updated_at,
            input_tokens=self.input_tokens,
            output_tokens=self.output_tokens,
        )


class Sessions:
    def __init__(self, database: sqlite3.Connection, default_environment: str) -> None:
        self._database = database
        self._default_environment = default_environment
        database.create_function("casefold", 1, str.casefold, deterministic=True)

    def find(self, key: str) -> Session | None:
        row = self._database.execute("SELECT * FROM sessions WHERE key = ?", (key,)).fetchone()
        return Session(**row) if row else None

    def get(self, key: str) -> Session:
        if not (session := self.find(key)):
            raise RpcError(Fault.NOT_FOUND, f"There is no session {brief(key)}.")
        return session

    def environment_of(self, key: str | None) -> str:
        session = self.find(key) if key else None
        return session.environment_id if session else self._default_environment

    def newest(self, limit: int, offset: int, search: str) -> list[Session]:
        rows = self._database.execute(
            "SELECT * FROM sessions WHERE instr(casefold(coalesce(label, title, '')), ?) "
            "ORDER BY updated_at DESC, rowid DESC LIMIT ? OFFSET ?",
            (search.strip().casefold(), limit, offset),
        )
        return [Session(**row) for row in rows]

    def ensure(self, key: str) -> None:
        self._database.execute(
            "INSERT OR IGNORE INTO sessions (key, environment_id, created_at, updated_at) "
            "VALUES (:key, :environment, :now, :now)",
            {"key": key, "environment": self._default_environment, "now": now()},
        )

    def relabel(self, key: str, label: str | None) -> None:
        label = " ".join((label or "").split()) or None
        self._database.execute("UPDATE sessions SET label = ? WHERE key = ?", (label, key))

    def attach(self, key: str, environment_id: str) -> None:
        query = "UPDATE sessions SET environment_id = ? WHERE key = ?"
        self._database.execute(query, (environment_id, key))

    def attached_to(self, environment_id: str) -> list[str]:
        query = (
            "SELECT key FROM sessions WHERE environment_id = ? ORDER BY updated_at DESC LIMIT 200"
        )
        return [key for (key,) in self._database.execute(query, (environment_id,))]

    def add_tokens(self, key: str, input_tokens: int, output_tokens: int) -> None:
        self._database.execute(
            "UPDATE sessions SET input_tokens = input_tokens + ?, "
            "output_tokens = output_tokens + ? WHERE key = ?",
            (input_tokens, output_tokens, key),
        )

    def delete(self, key: str) -> bool:
        return bool(self._database.execute("DELETE FROM sessions WHERE key = ?", (key,)).rowcount)
