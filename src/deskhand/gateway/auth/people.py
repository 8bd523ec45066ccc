"""People and their tokens. `deskhand user` changes them from another process."""

import hashlib
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from deskhand.config.secrets import remove_all_secrets
from deskhand.errors import Code, ToolError
from deskhand.gateway.auth.scopes import Scope, Scopes, granted_by
from deskhand.gateway.database import transaction
from deskhand.text import brief

_LONGEST_NAME = 64


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    scope_names: tuple[str, ...]
    access_version: int
    """Rises with each change of their scopes."""

    @cached_property
    def scopes(self) -> Scopes:
        return granted_by(self.scope_names)

    def describe(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name, "scopes": self.scope_names}


@dataclass(frozen=True)
class Actor:
    """A person, with the scopes that they act with at this moment. A removed one has none."""

    id: str
    scopes: Scopes

    @property
    def is_admin(self) -> bool:
        return Scope.ADMIN in self.scopes


@dataclass(frozen=True)
class Requester:
    """A sender, as they were when their message was accepted."""

    id: str
    name: str
    scopes: Scopes
    access_version: int
    target: str | None
    """Their connection, if it takes UI commands."""

    connection: str = field(default="", compare=False)
    """Their connection, of any kind."""


class People:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.on_change: list[Callable[[], None]] = []
        self._database = database
        self._data_version = None
        self._by_id: dict[str, Person] = {}
        self.refresh()

    def __iter__(self) -> Iterator[Person]:
        self.refresh()
        return iter(self._by_id.values())

    def refresh(self) -> None:
        """Notices what other processes have changed. Cheap enough to call before every action."""
        (version,) = self._database.execute("PRAGMA data_version").fetchone()
        if version != self._data_version:
            self._data_version = version
            self._load()

    def get(self, person_id: str) -> Person | None:
        self.refresh()
        return self._by_id.get(person_id)

    def actor(self, person_id: str, at_most: Scopes = frozenset(Scope)) -> Actor:
        person = self.get(person_id)
        return Actor(person_id, person.scopes & at_most if person else frozenset())

    def named(self, name: str) -> Person | None:
        return next((p for p in self if p.name.casefold() == name.strip().casefold()), None)

    def with_token(self, token: str) -> Person | None:
        query = "SELECT person_id FROM tokens WHERE hash = ?"
        row = self._database.execute(query, (digest(token),)).fetchone()
        return self.get(row["person_id"]) if row else None

    def add(self, name: str, scopes: list[Scope]) -> Person:
        name, person_id = name.strip(), f"u_{secrets.token_hex(6)}"
        if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
            raise ToolError(
                Code.INVALID_ARGUMENT, f"A name must be 1 to {_LONGEST_NAME} printable characters."
            )
        with transaction(self._database):
            if self.named(name):
                raise ToolError(Code.INVALID_ARGUMENT, f"Somebody is called {brief(name)} already.")
            self._database.execute(
                "INSERT INTO people (id, name, scopes) VALUES (?, ?, ?)",
                (person_id, name, ",".join(scopes)),
            )
        self._load()
        return self._by_id[person_id]

    def issue_token(self, person: Person) -> str:
        """Only its hash is kept."""
        token = f"dh_{secrets.token_urlsafe(32)}"
        self._database.execute("INSERT INTO tokens VALUES (?, ?)", (digest(token), person.id))
        return token

    def set_scopes(self, name: str, scopes: list[Scope]) -> Person:
        person = self.existing(name)
        self._database.execute(
            "UPDATE people SET scopes = :scopes, access_version = access_version + 1 "
            "WHERE id = :id AND scopes != :scopes",
            {"scopes": ",".join(scopes), "id": person.id},
        )
        self._load()
        return self.existing(name)

    def remove(self, name: str) -> None:
        person_id = self.existing(name).id
        self._database.execute("DELETE FROM people WHERE id = ?", (person_id,))
        self._load()
        remove_all_secrets(person_id)

    def existing(self, name: str) -> Person:
        if not (person := self.named(name)):
            raise ToolError(
                Code.INVALID_ARGUMENT,
                f"Nobody is called {brief(name)}.",
                "`deskhand user list` shows who there is.",
            )
        return person

    def _load(self) -> None:
        rows = self._database.execute("SELECT * FROM people ORDER BY rowid")
        self._by_id = {
            person_id: Person(person_id, name, tuple(scopes.split(",")), version)
            for person_id, name, scopes, version in rows
        }
        for follow in self.on_change:
            follow()


def digest(token: str) -> str:
    # A credential is 192 random bits or more, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()
