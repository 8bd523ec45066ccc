"""The pictures of steps, as stored. Each goes with its message, or when newer ones need room."""

import sqlite3

from deskhand.gateway.database import transaction

MOST_BYTES = 200_000
MOST_IN_A_CHAT = 300
MOST_IN_ALL = 5000


class StepPictures:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add(self, key: str, message_id: int, jpeg: bytes) -> None:
        database = self._database
        with transaction(database):
            query = "INSERT INTO step_pictures VALUES (NULL, ?, ?, ?) RETURNING id"
            ((newest,),) = database.execute(query, (key, message_id, jpeg))
            database.execute("DELETE FROM step_pictures WHERE id <= ?", (newest - MOST_IN_ALL,))
            database.execute(
                "DELETE FROM step_pictures WHERE id IN (SELECT id FROM step_pictures "
                "WHERE session_key = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
                (key, MOST_IN_A_CHAT),
            )

    def get(self, key: str, message_id: int) -> bytes | None:
        query = "SELECT jpeg FROM step_pictures WHERE session_key = ? AND message_id = ?"
        row = self._database.execute(query, (key, message_id)).fetchone()
        return row["jpeg"] if row else None

    def drop_from(self, key: str, message_id: int) -> None:
        query = "DELETE FROM step_pictures WHERE session_key = ? AND message_id >= ?"
        self._database.execute(query, (key, message_id))
