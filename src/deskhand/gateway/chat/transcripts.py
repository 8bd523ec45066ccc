"""The messages of each session, as stored. People and the chat agent both read from here."""

import asyncio
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any
from weakref import WeakValueDictionary

from deskhand.agent.chat.events import CutOff, Happening, Heard, Said, Used
from deskhand.desktop.policy.masking import Password, mask_said
from deskhand.gateway.auth.access import Access
from deskhand.gateway.auth.people import Actor
from deskhand.gateway.chat.pictures import StepPictures
from deskhand.gateway.database import now, transaction
from deskhand.gateway.protocol.frames import Json
from deskhand.gateway.protocol.shapes import MessageInfo, Role, State, TextContent

_UNFINISHED = "state IN ('queued', 'steering', 'running')"
_NEXT_POSITION = "(SELECT coalesce(max(position), 0) + 1 FROM messages WHERE session_key = :key)"
_BATCH = 100
_TITLE_CHARACTERS = 80
INTERRUPTED = "The Gateway stopped during this turn. Nothing was run again by itself."
_NO_REPLY = "This call was cut off, and may have run in part."


@dataclass(frozen=True)
class ChatMessage:
    id: int
    session_key: str
    position: int
    run_id: str
    role: Role
    state: State
    text: str
    details: Json
    """The fields that only this role has."""

    created_at: int

    def describe(self) -> MessageInfo:
        return MessageInfo(
            id=self.id,
            position=self.position,
            run_id=self.run_id,
            role=self.role,
            state=self.state,
            timestamp=self.created_at,
            content=[TextContent(text=self.text)],
            **self.details,
        )

    def is_whole_for(self, actor: Actor, access: Access) -> bool:
        """A file that may come from other work is not even named to those who cannot work there."""
        return all(
            each["isForReaders"] or access.may_work_in(actor, each["environmentId"])
            for each in self.details.get("files", ())
        )

    def for_readers(self) -> "ChatMessage":
        """Their files come first, and so keep their indexes."""
        files = [each for each in self.details["files"] if each["isForReaders"]]
        return replace(self, details=self.details | {"files": files, "moreFiles": None})

    def heard(self) -> Heard:
        sender, files = self.details["sender"], self.details.get("files", ())
        paths = tuple(f"{each['workspace']}/{each['path']}" for each in files)
        return Heard(sender["id"], sender["name"], self.text, paths)

    def happening(self) -> Happening | None:
        """None for what the chat agent never saw."""
        match self.role:
            case "user" if self.state == "done":
                return self.heard()
            case "assistant":
                return Said(self.text)
            case "tool" if "parentId" not in self.details:
                name, arguments = self.details["name"], self.details["args"]
                # Mistral takes only IDs of nine letters or digits.
                return Used(f"m{self.id % 10**8:08}", name, arguments, self.text or _NO_REPLY)
            case "notice" if self.state != "done":
                return CutOff(self.text)
        return None


class Transcripts:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.pictures = StepPictures(database)
        self.passwords: dict[str, list[Password]] = {}
        """By chat, those that its agent has entered. They are held in memory only."""

        self.recalling: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        """By chat, held while its desktop is asked for them."""

        self.sending: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        """By chat, held while a message's attachments land, so that no later one overtakes it."""

    def add(
        self, key: str, run_id: str, role: Role, state: State, text: str, **details: Any
    ) -> ChatMessage:
        if key in self.passwords and not self._select("session_key = ? LIMIT 1", key):
            del self.passwords[key]  # Its chat was deleted or reset.
        if role == "user":
            text = mask_said(text, self.passwords.get(key, []))
        values = {
            "key": key,
            "run": run_id,
            "role": role,
            "state": state,
            "now": now(),
            "text": text,
            "details": json.dumps(details),
            "title": _title(text),
            "sender": details.get("sender", {}).get("id"),
            "idempotency": details.get("idempotencyKey"),
        }
        with transaction(self._database):
            (row,) = self._database.execute(
                f"INSERT INTO messages VALUES (NULL, :key, {_NEXT_POSITION}, :run, :role, :state, "
                ":text, :details, :now, :sender, :idempotency) RETURNING *",
                values,
            )
            self._database.execute(
                "UPDATE sessions SET updated_at = :now, title = coalesce(title, :title) "
                "WHERE key = :key",
                values,
            )
        return _message(row)

    def get(self, message_id: int) -> ChatMessage:
        (message,) = self._select("id = ?", message_id)
        return message

    def find(self, key: str, message_id: int) -> ChatMessage | None:
        return next(iter(self._select("session_key = ? AND id = ?", key, message_id)), None)

    def save(self, message: ChatMessage) -> None:
        self._database.execute(
            "UPDATE messages SET state = ?, text = ?, details = ? WHERE id = ?",
            (message.state, message.text, json.dumps(message.details), message.id),
        )

    def take_up(self, message: ChatMessage) -> ChatMessage:
        """A waiting message moves to the place where the agent saw it."""
        (row,) = self._database.execute(
            f"UPDATE messages SET state = 'done', position = {_NEXT_POSITION} "
            "WHERE id = :id RETURNING *",
            {"key": message.session_key, "id": message.id},
        )
        return _message(row)

    def sent_before(self, key: str, sender_id: str, idempotency_key: str) -> ChatMessage | None:
        condition = "session_key = ? AND sender_id = ? AND idempotency_key = ?"
        return next(iter(self._select(condition, key, sender_id, idempotency_key)), None)

    def newest_first(self, key: str, before: int = 2**62) -> Iterator[ChatMessage]:
        condition = f"session_key = ? AND position < ? ORDER BY position DESC LIMIT {_BATCH}"
        while batch := self._select(condition, key, before):
            yield from batch
            before = batch[-1].position

    def holds(self, key: str, text: str) -> bool:
        return bool(self._select("session_key = ? AND instr(text, ?) LIMIT 1", key, text))

    def unfinished(self, key: str) -> list[ChatMessage]:
        return self._select(f"session_key = ? AND {_UNFINISHED}", key)

    def open_run(self, key: str, run_id: str) -> None:
        self._database.execute("INSERT OR IGNORE INTO open_runs VALUES (?, ?)", (run_id, key))

    def close_run(self, key: str, run_id: str) -> list[ChatMessage]:
        """Returns the messages that it left unfinished, which are now marked so."""
        self._database.execute("DELETE FROM open_runs WHERE id = ?", (run_id,))
        rows = self._database.execute(
            "UPDATE messages SET state = iif(role = 'user', 'dropped', 'stopped') "
            f"WHERE session_key = ? AND run_id = ? AND {_UNFINISHED} RETURNING *",
            (key, run_id),
        )
        return [_message(row) for row in rows]

    def open_runs(self) -> list[tuple[str, str]]:
        """Each as its session's key and its ID."""
        rows = self._database.execute("SELECT * FROM open_runs ORDER BY rowid")
        return [(key, run_id) for run_id, key in rows]

    def overwrite(self, key: str, messages: list[ChatMessage]) -> None:
        """Leaves no trace of their earlier text in the file or its journal."""
        with transaction(self._database):
            for message in messages:
                self.save(message)
            (first,) = self._select("session_key = ? ORDER BY id LIMIT 1", key)
            query = "UPDATE sessions SET title = ? WHERE key = ?"
            self._database.execute(query, (_title(first.text), key))
        self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _select(self, condition: str, *values: object) -> list[ChatMessage]:
        rows = self._database.execute(f"SELECT * FROM messages WHERE {condition}", values)
        return [_message(row) for row in rows]


def _message(row: sqlite3.Row) -> ChatMessage:
    stored = {field.name: row[field.name] for field in fields(ChatMessage)}
    return ChatMessage(**stored | {"details": json.loads(row["details"])})


def _title(text: str) -> str:
    title = " ".join(text[: 4 * _TITLE_CHARACTERS].split())
    return title if len(title) <= _TITLE_CHARACTERS else f"{title[: _TITLE_CHARACTERS - 1]}…"
