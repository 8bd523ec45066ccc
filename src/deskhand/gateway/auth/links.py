"""Sign-in links, which work once. `deskhand user link` makes them in another process."""

import secrets
import sqlite3
from collections.abc import Callable

from deskhand.errors import Unavailable
from deskhand.gateway.auth.people import Person, digest
from deskhand.gateway.database import now, transaction

LINK_MINUTES = 15
_INSERT = "INSERT INTO sign_in_codes VALUES (?, ?, ?)"


class SignInLinks:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def first(self, owner: Person, address: str) -> tuple[str, Callable[[], None]]:
        """At the Gateway's start: a link, and the write that makes it the only valid one."""
        row, link = _new(owner, address)

        def store() -> None:
            with transaction(self._database):
                self._database.execute("DELETE FROM sign_in_codes")
                self._database.execute(
                    "REPLACE INTO served_at (rowid, address) VALUES (1, ?)", (address,)
                )
                self._database.execute(_INSERT, row)

        return link, store

    def issue(self, person: Person) -> str:
        if not (served := self._database.execute("SELECT address FROM served_at").fetchone()):
            raise no_gateway()
        row, link = _new(person, served["address"])
        self._database.execute(_INSERT, row)
        return link

    def redeem(self, code: str) -> str | None:
        """The ID of the person whom it signs in."""
        query = "DELETE FROM sign_in_codes WHERE hash = ? AND expires_at > ? RETURNING person_id"
        rows = self._database.execute(query, (digest(code), now())).fetchall()
        return rows[0]["person_id"] if rows else None


def _new(person: Person, address: str) -> tuple[tuple[object, ...], str]:
    code = secrets.token_urlsafe(24)
    return (digest(code), person.id, now() + LINK_MINUTES * 60_000), f"{address}/#signin={code}"


def invitation(link: str) -> str:
    return f"Sign in with this link, which works once, for {LINK_MINUTES} minutes:\n  {link}"


def no_gateway() -> Unavailable:
    return Unavailable("No Gateway is running.", "`deskhand serve` starts it, and prints a link.")
