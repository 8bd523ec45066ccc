"""All that one Gateway holds. Nothing here knows of sockets."""

import sqlite3
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from deskhand.config.settings import Settings, load_settings
from deskhand.gateway.auth.access import Access
from deskhand.gateway.auth.links import SignInLinks
from deskhand.gateway.auth.people import People
from deskhand.gateway.auth.sign_in import SignIn
from deskhand.gateway.auth.tickets import Tickets
from deskhand.gateway.chat.approvals import Approvals
from deskhand.gateway.chat.instructions import StandingInstructions
from deskhand.gateway.chat.queue import Turns
from deskhand.gateway.chat.run import Chats, Run
from deskhand.gateway.chat.sessions import Sessions
from deskhand.gateway.chat.sharing import Sharing
from deskhand.gateway.chat.transcripts import Transcripts
from deskhand.gateway.connections import Connections
from deskhand.gateway.environments.grants import TICKET_SECONDS, FileGrant, ScreenGrant
from deskhand.gateway.environments.registry import Environments
from deskhand.gateway.environments.terminals import TerminalLinks
from deskhand.gateway.journal import WriteAheadLog
from deskhand.gateway.portals.registry import Portals
from deskhand.gateway.schedules.store import Schedules


class Gateway:
    def __init__(
        self,
        database: sqlite3.Connection,
        flags: Mapping[str, Any],
        work: Callable[["Gateway", Run], Coroutine[Any, Any, None]],
    ) -> None:
        """`work` runs one turn."""
        self.database = database
        self.journal = WriteAheadLog(database)
        self.flags = flags
        self.people = People(database)
        self.sign_in = SignIn(self.people, SignInLinks(database))
        self.connections = Connections(self.people)
        self.access = Access(database, self.people, self.settings().desktop)
        self.environments = Environments(
            database, self.people, self.access, self.connections, self.settings
        )
        self.portals = Portals(
            database, self.settings(), self.people, self.access, self.connections
        )
        self.environments.on_ended = self.portals.close_all_of
        self.terminals = TerminalLinks(self.connections)
        self.screen_tickets: Tickets[ScreenGrant] = Tickets(TICKET_SECONDS)
        self.file_tickets: Tickets[FileGrant] = Tickets(TICKET_SECONDS)
        self.sessions = Sessions(database, self.access, self.environments.default_of)
        self.transcripts = Transcripts(database)
        self.approvals = Approvals(self.connections)
        chats = Chats(
            database, self.sessions, self.transcripts, self.people, self.access, self.connections
        )
        self.turns = Turns(chats, partial(work, self))
        self.sharing = Sharing(chats, self.turns)
        self.instructions = StandingInstructions(database)
        self.schedules = Schedules(database, self.people, self.access, self.connections)
        with suppress(sqlite3.Error):
            self.turns.store(self.schedules.mark_cut_off)

    def settings(self) -> Settings:
        """As they stand now, so that a change needs no restart."""
        return load_settings(**self.flags)
