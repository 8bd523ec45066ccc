"""Sign-in links, which work once. `deskhand user link` makes them in another process."""

import secrets
import sqlite3

from deskhand.errors import Unavailable
from deskhand.gateway.auth.people import Person, digest
from deskhand.gateway.database import now, transaction

LINK_MINUTES = 15


class SignInLinks:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def lead_to(self, address: str) -> None:
        """At the Gateway's start, which voids all earlier links."""
        with transaction(self._database):
            self._database.execute("DELETE FROM sign_in_codes")
            self._database.execute(
                "REPLACE INTO served_at (rowid, address) VALUES (1, ?)", (address,)
            )

    def issue(self, person: Person) -> str:
        if not (served := self._database.execute("SELECT address FROM served_at").fetchone()):
            raise no_gateway()
        code, expiry = secrets.token_urlsafe(24), now() + LINK_MINUTES * 60_000
        query = "INSERT INTO sign_in_codes VALUES (?, ?, ?)"
        self._database.execute(query, (digest(code), person.id, expiry))
        return f"{served['address']}/#signin={code}"

    def redeem(self, code: str) -> str | None:
        """The ID of the person whom it signs in."""
        query = "DELETE FROM sign_in_codes WHERE hash = ? AND expires_at > ? RETURNING person_id"
        rows = self._database.execute(query, (digest(code), now())).fetchall()
        return rows[0]["person_id"] if rows else None


def invitation(link: str) -> str:
    return f"Sign in with this link, which works once, for {LINK_MINUTES} minutes:\n  {link}"


def no_gateway() -> Unavailable:
    return Unavailable("No Gateway is running.", "`deskhand serve` starts it, and prints a link.")
