"""What follows when access to a chat changes: work ends, and those concerned are told."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.people import Actor
from deskhand.gateway.chat.queue import Turns
from deskhand.gateway.chat.run import Chats
from deskhand.gateway.connections import SESSION_LIST
from deskhand.gateway.protocol.events import SessionChanged


class Sharing:
    def __init__(self, chats: Chats, turns: Turns) -> None:
        self._chats = chats
        self._turns = turns
        chats.people.on_change.append(self._enforce_soon)

    @contextmanager
    def changing(self, key: str, *environment_ids: str) -> Iterator[None]:
        """Around a change of the chat's visibility, members or environment, or its deletion."""
        access, connections = self._chats.access, self._chats.connections
        session = self._chats.sessions.find(key)
        concerned = [*environment_ids, *([session.environment_id] if session else [])]

        def rights(actor: Actor) -> list[Right]:
            return [
                access.to_chat(actor, key),
                *(access.to_environment(actor, e) for e in concerned),
            ]

        before = {connection: rights(connection.actor) for connection in connections}
        yield
        self._enforce()
        self._turns.announce_session(key)
        is_deleted = not self._chats.sessions.find(key)
        for connection, held in before.items():
            now = rights(connection.actor)
            if held[0] and not now[0] and SESSION_LIST in connection.topics:
                connections.publish(SessionChanged(session_key=key, session=None), [connection.id])
            if held[1:] != now[1:] or (held[0] != now[0] and not is_deleted):
                connection.tell_access()

    def attach(self, key: str, environment_id: str, person_id: str) -> None:
        with self.changing(key, environment_id):
            self._chats.sessions.attach(key, environment_id, person_id)

    def answerers(self, key: str | None, asker_id: str) -> Callable[[Actor], bool]:
        """Who may see and answer an approval. A later chat under the same key is another chat."""
        sessions, access = self._chats.sessions, self._chats.access
        asked_in = sessions.find(key) if key else None

        def may_answer(actor: Actor) -> bool:
            now = sessions.find(asked_in.key) if asked_in else None
            if asked_in and now and now.identity == asked_in.identity:
                return access.to_chat(actor, now.key) >= Right.USE
            return actor.is_admin or actor.id == (asked_in.maker_id if asked_in else asker_id)

        return may_answer

    def _enforce(self) -> None:
        self._turns.abort_refused()
        self._chats.access.end_what_is_refused()

    def _enforce_soon(self) -> None:
        """A change of people may be noticed anywhere, even in the middle of a turn's own step."""
        asyncio.get_running_loop().call_soon(self._enforce)
