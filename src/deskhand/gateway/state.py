"""All that one Gateway holds. Nothing here knows of sockets."""

import sqlite3
from collections.abc import Mapping
from typing import Any

from deskhand.config.settings import Settings, load_settings
from deskhand.gateway.auth.people import People
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.auth.sign_in import SignIn
from deskhand.gateway.auth.tickets import Tickets
from deskhand.gateway.chat.approvals import Approvals
from deskhand.gateway.chat.queue import Turns, Work
from deskhand.gateway.chat.sessions import Session, Sessions
from deskhand.gateway.chat.transcripts import Transcripts
from deskhand.gateway.environments.grants import TICKET_SECONDS, FileGrant, ScreenGrant
from deskhand.gateway.environments.registry import Environments
from deskhand.gateway.environments.terminals import TerminalLinks
from deskhand.gateway.portals.registry import Portals
from deskhand.gateway.protocol.connections import SESSION_LIST, Connections
from deskhand.gateway.protocol.frames import Json


class Gateway:
    def __init__(self, database: sqlite3.Connection, flags: Mapping[str, Any], work: Work) -> None:
        """`work` runs one turn."""
        self.database = database
        self.flags = flags
        self.people = People(database)
        self.sign_in = SignIn(self.people)
        self.connections = Connections(self.people)
        self.environments = Environments(database, self.connections, self.settings)
        self.portals = Portals(self.settings(), self.connections, self.may_write)
        self.environments.on_destroyed = self.portals.close_all_of
        self.terminals = TerminalLinks(self.connections)
        self.screen_tickets: Tickets[ScreenGrant] = Tickets(TICKET_SECONDS)
        self.file_tickets: Tickets[FileGrant] = Tickets(TICKET_SECONDS)
        self.sessions = Sessions(database, self.environments.default_id)
        self.transcripts = Transcripts(database)
        self.approvals = Approvals(self.connections)
        self.turns = Turns(self, work)

    def settings(self) -> Settings:
        """As they stand now, so that a change needs no restart."""
        return load_settings(**self.flags)

    def may_write(self, person_id: str) -> bool:
        person = self.people.get(person_id)
        return person is not None and Scope.WRITE in person.scopes

    def describe_session(self, session: Session) -> Json:
        run = self.turns.running(session.key)
        return session.describe(run.id if run else None)

    def announce_session(self, key: str) -> None:
        if audience := self.connections.subscribers(SESSION_LIST):
            session = self.sessions.find(key)
            payload = {"sessionKey": key, "session": session and self.describe_session(session)}
            self.connections.publish("sessions.changed", payload, to=audience)
