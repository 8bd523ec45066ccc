"""Chat sessions, as stored."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from deskhand.agent.outcome import Usage
from deskhand.gateway.auth.access import CHAT_RIGHT, Access, Right, bindings
from deskhand.gateway.auth.people import Actor
from deskhand.gateway.database import now
from deskhand.gateway.protocol.frames import Fault, RpcError
from deskhand.gateway.protocol.shapes import SessionInfo, SharingRole, Visibility
from deskhand.text import brief

_SELECT = "SELECT rowid AS number, * FROM sessions WHERE"
# A CASE, so that not even the time that a search takes tells what a hidden chat holds.
_FOUND = f"""CASE WHEN {CHAT_RIGHT} THEN
    instr(casefold(coalesce(label, title, '')), :search) OR EXISTS (
        SELECT 1 FROM messages WHERE session_key = sessions.key
        AND role IN ('user', 'assistant', 'question') AND instr(casefold(text), :search)
    )
END"""


@dataclass(frozen=True)
class Session:
    number: int
    key: str
    label: str | None
    title: str | None
    """The start of its first message."""

    environment_id: str
    created_at: int
    updated_at: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    maker_id: str | None
    attached_by: str | None
    """None for a chat from before environments had makers, for as long as it stays shared."""

    visibility: Visibility

    @property
    def cursor(self) -> str:
        """Its place in the list."""
        return f"{self.updated_at}.{self.number}"

    @property
    def display_name(self) -> str:
        return self.label or self.title or "New chat"

    @property
    def identity(self) -> tuple[str | None, int]:
        """Tells it from an earlier or a later chat with the same key."""
        return self.maker_id, self.created_at


class Sessions:
    def __init__(
        self, database: sqlite3.Connection, access: Access, default_of: Callable[[str], str]
    ) -> None:
        """`default_of` gives a person's default environment."""
        self._database = database
        self._access = access
        self._default_of = default_of
        database.create_function("casefold", 1, str.casefold, deterministic=True)

    def find(self, key: str) -> Session | None:
        row = self._database.execute(f"{_SELECT} key = ?", (key,)).fetchone()
        return Session(**row) if row else None

    def get(self, actor: Actor, key: str, needed: Right) -> Session:
        self._access.require_chat(actor, key, needed)
        if not (session := self.find(key)):
            raise RpcError(Fault.NOT_FOUND, f"There is no session {brief(key)}.")
        return session

    def describe(
        self, actor: Actor, session: Session, active_run: str | None, delay: str | None
    ) -> SessionInfo:
        return SessionInfo(
            key=session.key,
            label=session.label,
            display_name=session.display_name,
            environment_id=session.environment_id,
            status="running" if active_run else "done",
            active_run_id=active_run,
            delay=delay,
            created_at=session.created_at,
            updated_at=session.updated_at,
            input_tokens=session.input_tokens,
            output_tokens=session.output_tokens,
            cost=session.cost or None,
            visibility=session.visibility,
            sharing_role=self.role(actor, session),
            member_count=len(self.members(session.key)),
        )

    def role(self, actor: Actor, session: Session) -> SharingRole:
        if actor.id == session.maker_id:
            return "owner"
        if actor.is_admin:
            return "admin"
        is_member = any(row["identity_id"] == actor.id for row in self.members(session.key))
        return "member" if is_member else "viewer"

    def environment_of(self, key: str | None, person_id: str) -> str:
        """With no such session, the person's default."""
        session = self.find(key) if key else None
        return session.environment_id if session else self._default_of(person_id)

    def newest(
        self, actor: Actor, limit: int, offset: int, search: str, cursor: str | None
    ) -> list[Session]:
        """Those that follow the session with that `cursor`, even if it is gone."""
        time, number = map(int, cursor.split(".")) if cursor else (2**62, 0)
        page = {"limit": limit, "offset": offset, "time": time, "number": number}
        rows = self._database.execute(
            f"{_SELECT} (updated_at, rowid) < (:time, :number) AND {_FOUND} "
            "ORDER BY updated_at DESC, rowid DESC LIMIT :limit OFFSET :offset",
            bindings(actor) | page | {"search": search.strip().casefold()},
        )
        return [Session(**row) for row in rows]

    def ensure(self, key: str, maker_id: str, environment_id: str) -> None:
        self._database.execute(
            "INSERT OR IGNORE INTO sessions "
            "(key, maker_id, attached_by, environment_id, created_at, updated_at) "
            "VALUES (:key, :maker, :maker, :environment, :now, :now)",
            {"key": key, "maker": maker_id, "environment": environment_id, "now": now()},
        )

    def set_visibility(self, key: str, visibility: Visibility) -> None:
        self._database.execute(
            "UPDATE sessions SET visibility = :visibility, attached_by = "
            "iif(:visibility = 'shared', attached_by, coalesce(attached_by, maker_id, '')) "
            "WHERE key = :key",
            {"visibility": visibility, "key": key},
        )

    def members(self, key: str) -> list[sqlite3.Row]:
        query = (
            "SELECT person_id AS identity_id, added_by, added_at FROM members "
            "WHERE session_key = ? ORDER BY rowid"
        )
        return self._database.execute(query, (key,)).fetchall()

    def add_member(self, key: str, person_id: str, added_by: str) -> None:
        query = "INSERT OR IGNORE INTO members VALUES (?, ?, ?, ?)"
        self._database.execute(query, (key, person_id, added_by, now()))

    def remove_member(self, key: str, person_id: str) -> None:
        query = "DELETE FROM members WHERE session_key = ? AND person_id = ?"
        self._database.execute(query, (key, person_id))

    def relabel(self, key: str, label: str | None) -> None:
        label = " ".join((label or "").split()) or None
        self._database.execute("UPDATE sessions SET label = ? WHERE key = ?", (label, key))

    def attach(self, key: str, environment_id: str, person_id: str) -> None:
        query = "UPDATE sessions SET environment_id = ?, attached_by = ? WHERE key = ?"
        self._database.execute(query, (environment_id, person_id, key))

    def attached_to(self, actor: Actor, environment_id: str) -> list[str]:
        rows = self._database.execute(
            f"SELECT key FROM sessions WHERE environment_id = :id AND {CHAT_RIGHT} "
            "ORDER BY updated_at DESC LIMIT 200",
            bindings(actor) | {"id": environment_id},
        )
        return [key for (key,) in rows]

    def add_usage(self, key: str, usage: Usage) -> None:
        self._database.execute(
            "UPDATE sessions SET input_tokens = input_tokens + ?, "
            "output_tokens = output_tokens + ?, cost = cost + ? WHERE key = ?",
            (usage.input_tokens, usage.output_tokens, usage.cost, key),
        )

    def delete(self, key: str) -> bool:
        return bool(self._database.execute("DELETE FROM sessions WHERE key = ?", (key,)).rowcount)
