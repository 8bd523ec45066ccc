"""Each person's standing instructions."""

import sqlite3

from deskhand.agent.chat.events import Heard
from deskhand.gateway.auth.people import Requester

_HOW = "This person wants these followed in all their work, unless they now ask otherwise."


class StandingInstructions:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def of(self, person_id: str) -> str:
        query = "SELECT text FROM instructions WHERE person_id = ?"
        row = self._database.execute(query, (person_id,)).fetchone()
        return row["text"] if row else ""

    def set(self, person_id: str, text: str) -> None:
        query = "INSERT OR REPLACE INTO instructions VALUES (?, ?)"
        self._database.execute(query, (person_id, text.strip()))

    def for_agent(self, person: Requester) -> str:
        """Lines to go before a briefing, or nothing. They are quoted, like any words of theirs.

        In the system prompt, each edit or change of speaker would lose the provider's cache.
        """
        if not (text := self.of(person.id)):
            return ""
        words = Heard(person.id, person.name, text)
        return f"<standing_instructions>\n{_HOW}\n{words}\n</standing_instructions>\n"
