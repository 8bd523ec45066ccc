"""Who may do what with a chat, an environment or a routine. Every channel asks here.

Scopes say which kinds of thing a person may do. This says to which things.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from enum import IntEnum

from deskhand.config.secrets import OWNER
from deskhand.errors import Code, ToolError
from deskhand.gateway.auth.people import Actor, People
from deskhand.gateway.auth.scopes import Scope
from deskhand.text import brief


class Right(IntEnum):
    """Each includes those before it."""

    NONE = 0
    SEE = 1
    USE = 2
    MANAGE = 3


CHAT_RIGHT = f"""CASE
    WHEN NOT :is_known THEN {Right.NONE}
    WHEN :is_admin OR maker_id = :person THEN {Right.MANAGE}
    WHEN visibility = 'shared' OR EXISTS (
        SELECT 1 FROM members WHERE session_key = sessions.key AND person_id = :person
    ) THEN {Right.USE}
    WHEN visibility = 'read-only' THEN {Right.SEE}
    ELSE {Right.NONE}
END"""
"""For a row of `sessions`, with `bindings`. It is SQL, so that lists and searches can page."""


def bindings(actor: Actor) -> dict[str, object]:
    return {"person": actor.id, "is_admin": actor.is_admin, "is_known": bool(actor.scopes)}


class Access:
    def __init__(self, database: sqlite3.Connection, people: People, own_desktop: str) -> None:
        self._database = database
        self._people = people
        self._own_desktop = own_desktop
        self._watched: dict[asyncio.Timeout, Callable[[], object]] = {}

    def to_chat(self, actor: Actor, key: str) -> Right:
        return self._to_stored_chat(actor, key) or Right.NONE

    def require_chat(self, actor: Actor, key: str | None, needed: Right) -> None:
        """A key that no chat has yet is anybody's."""
        held = self._to_stored_chat(actor, key) if key else None
        if held is None or held >= needed:
            return
        if held is Right.NONE:
            raise ToolError(
                Code.DENIED,
                f"The chat {brief(key or '')} is someone else's, and is not shared with you.",
                "Ask them to share it, or use another key for a chat of your own.",
            )
        if needed is Right.USE:
            raise ToolError(
                Code.DENIED, "This chat is read-only for you.", "Ask its maker to add you to it."
            )
        raise ToolError(Code.DENIED, "Only this chat's maker or an admin can do that.")

    def maker_of_environment(self, environment_id: str) -> str | None:
        if environment_id == self._own_desktop:
            owner = self._people.named(OWNER)
            return owner.id if owner else None
        query = "SELECT creator_id FROM environments WHERE id = ?"
        row = self._database.execute(query, (environment_id,)).fetchone()
        return row["creator_id"] if row else None

    def to_environment(self, actor: Actor, environment_id: str) -> Right:
        """A chat lends its environment, but never the right to attach it to another chat.

        The loan of someone else's lasts only while whoever attached it is an admin.
        """
        if actor.is_admin:
            return Right.MANAGE
        maker_id = self.maker_of_environment(environment_id)
        if actor.scopes and actor.id == maker_id:
            return Right.MANAGE
        loans = self._database.execute(
            f"SELECT iif(maker_id = :maker, maker_id, attached_by), max({CHAT_RIGHT}) "
            "FROM sessions WHERE environment_id = :id GROUP BY 1",
            bindings(actor) | {"id": environment_id, "maker": maker_id},
        ).fetchall()
        lent = (
            right
            for lender, right in loans
            if lender in (None, maker_id) or self._people.actor(lender).is_admin
        )
        return min(Right(max(lent, default=0)), Right.USE)

    def may_work_in(self, actor: Actor, environment_id: str) -> bool:
        has_scope = Scope.WRITE in actor.scopes
        return has_scope and self.to_environment(actor, environment_id) >= Right.USE

    def require_work_in(self, actor: Actor, environment_id: str) -> None:
        if not self.may_work_in(actor, environment_id):
            raise ToolError(
                Code.DENIED,
                f"Environment {brief(environment_id)} is not open to you.",
                "Attach one of your own, or ask its maker or an admin to lend it through a chat.",
            )

    def to_routine(self, actor: Actor, name: str) -> Right:
        """One that nobody saved through the Gateway is for everyone to run."""
        query = "SELECT maker_id, is_shared FROM routines WHERE name = ?"
        maker_id, is_shared = self._database.execute(query, (name,)).fetchone() or (None, True)
        if actor.is_admin or actor.id == maker_id:
            return Right.MANAGE
        return Right.USE if is_shared else Right.NONE

    def hidden_routines(self, *actors: Actor) -> frozenset[str]:
        names = [name for (name,) in self._database.execute("SELECT name FROM routines")]
        return frozenset(n for n in names if not all(self.to_routine(a, n) for a in actors))

    @asynccontextmanager
    async def as_long_as(self, check: Callable[[], object]) -> AsyncIterator[None]:
        """For work that waits or streams. It ends with `check`'s ToolError once there is one."""
        check()
        try:
            async with asyncio.timeout(None) as limit:
                self._watched[limit] = check
                try:
                    yield
                finally:
                    self._watched.pop(limit, None)
        except TimeoutError:
            if not limit.expired():
                raise
            raise ToolError(Code.DENIED, "Your access ended while this was under way.") from None
        check()

    def end_what_is_refused(self) -> None:
        for limit, check in list(self._watched.items()):
            try:
                check()
            except ToolError:
                del self._watched[limit]
                limit.reschedule(0)

    def _to_stored_chat(self, actor: Actor, key: str) -> Right | None:
        query = f"SELECT {CHAT_RIGHT} FROM sessions WHERE key = :key"
        row = self._database.execute(query, bindings(actor) | {"key": key}).fetchone()
        return Right(row[0]) if row else None
