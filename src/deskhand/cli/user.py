"""`deskhand user`. A running Gateway follows each change before its next action."""

import json
import sqlite3
from argparse import Namespace
from contextlib import closing, suppress

from deskhand.config.paths import database_file, gateway_lock
from deskhand.config.secrets import OWNER
from deskhand.errors import Unavailable
from deskhand.gateway.auth.links import SignInLinks, invitation, no_gateway
from deskhand.gateway.auth.people import People, Person
from deskhand.gateway.auth.scopes import parse_scopes
from deskhand.gateway.database import open_database
from deskhand.locks import exclusive


def main(arguments: Namespace) -> int:
    try:
        with closing(open_database(database_file())) as database:
            print(_act(database, arguments))
    except sqlite3.Error as error:
        raise Unavailable(f"{database_file()} failed: {error}.") from None
    return 0


def _act(database: sqlite3.Connection, arguments: Namespace) -> str:
    people = People(database)
    match arguments.action:
        case "add":
            person = people.add(arguments.name, parse_scopes(arguments.scopes.split(",")))
            token = people.issue_token(person)
            if arguments.json:
                return json.dumps(person.describe() | {"token": token})
            return f"{_line(person)}\nTheir token, which is shown only now:\n  {token}"
        case "link":
            with suppress(BlockingIOError), exclusive(gateway_lock(), 0):
                raise no_gateway()
            return invitation(SignInLinks(database).issue(people.existing(arguments.name or OWNER)))
        case "remove":
            people.remove(arguments.name)
            return f"Removed {arguments.name}."
        case "set-scopes":
            return _line(
                people.set_scopes(arguments.name, parse_scopes(arguments.scopes.split(",")))
            )
        case _ if arguments.json:
            return json.dumps([person.describe() for person in people])
        case _:
            return "\n".join(map(_line, people)) or "Nobody yet. `deskhand user add NAME` adds one."


def _line(person: Person) -> str:
    return f"{person.id}  {person.name}  {','.join(person.scope_names)}"
