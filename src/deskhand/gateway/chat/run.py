"""One turn: its people, the messages that wait for it, and the events that it sends."""

import asyncio
import itertools
import secrets
import sqlite3
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from deskhand.agent.outcome import Usage
from deskhand.gateway.auth.access import Access, Right
from deskhand.gateway.auth.people import Actor, People, Requester
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.chat.routing import TurnParty
from deskhand.gateway.chat.sessions import Sessions
from deskhand.gateway.chat.transcripts import ChatMessage, Transcripts
from deskhand.gateway.connections import SESSION_LIST, Connections, Topic
from deskhand.gateway.database import now, transaction
from deskhand.gateway.protocol.events import (
    AgentActed,
    AttentionReason,
    AttentionWanted,
    ChatAborted,
    ChatDelta,
    ChatFailed,
    ChatFinal,
    GatewayEvent,
    MessageChanged,
    TokenUsage,
    ToolActivity,
)
from deskhand.gateway.protocol.shapes import Role, State
from deskhand.ipc.client import DesktopClient

Work = Callable[["Run"], Coroutine[Any, Any, None]]


@dataclass(frozen=True)
class Chats:
    """Where turns are stored, and who hears of them."""

    database: sqlite3.Connection
    sessions: Sessions
    transcripts: Transcripts
    people: People
    access: Access
    connections: Connections


def messages_topic(session_key: str) -> Topic:
    return "messages", session_key


class Run:
    def __init__(self, chats: Chats, session_key: str, owner: Requester) -> None:
        self.id = f"run_{secrets.token_hex(8)}"
        self.session_key = session_key
        self.party = TurnParty(owner)
        self.senders: set[str] = set()
        """The connections that its messages came on."""

        self.inbox: list[ChatMessage] = []
        self.news = asyncio.Event()
        """Set whenever a message joins it."""

        self.work: Work | None = None
        """What it does in place of chatting."""

        self.on_end: Callable[[State], None] = lambda _: None
        """Stores its end elsewhere too. It is called again if the disk was full."""

        self.is_collecting = False
        self.takes_steering = True
        self.live_text = ""
        self.delay: str | None = None
        self.last_said: ChatMessage | None = None
        self.desktop: DesktopClient | None = None
        self.usage = Usage()
        self._chats = chats
        self._transcripts = chats.transcripts
        self._seq = itertools.count()

    def is_open_to(self, sender: Requester) -> bool:
        actor = self._chats.people.actor(sender.id, sender.scopes)
        right = self._chats.access.to_chat(actor, self.session_key)
        return Scope.WRITE in actor.scopes and right >= Right.USE

    def take_messages(self) -> list[ChatMessage]:
        """The agent is about to see them. Those of people who have lost access are left out."""
        waiting, self.inbox = self.inbox, []
        senders = {each.id for each in self.party.participants if self.is_open_to(each)}
        allowed = [message for message in waiting if message.details["sender"]["id"] in senders]
        with transaction(self._chats.database):
            taken = [self._transcripts.take_up(message) for message in allowed]
        for message in taken:
            self.announce(message)
        return taken

    def add(self, role: Role, state: State, text: str, **details: Any) -> ChatMessage:
        message = self._transcripts.add(self.session_key, self.id, role, state, text, **details)
        self.announce(message)
        return message

    def update(
        self, message_id: int, state: State, text: str | None = None, **details: Any
    ) -> None:
        old = self._transcripts.get(message_id)
        text = old.text if text is None else text
        message = replace(old, state=state, text=text, details=old.details | details)
        self._transcripts.save(message)
        self.announce(message)

    def amend(self, message_id: int, **details: Any) -> ChatMessage:
        """Adds to a message that is finished. No tool's result is announced a second time."""
        old = self._transcripts.get(message_id)
        self._transcripts.save(message := replace(old, details=old.details | details))
        self._publish_change(message)
        return message

    def stream(self, text: str) -> None:
        if text:
            self.live_text += text
            self._publish(ChatDelta(**self._header(), delta_text=text))

    def restart_stream(self) -> None:
        if self.live_text:
            self.live_text = ""
            self._publish(ChatDelta(**self._header(), delta_text="", replace=True))

    def say(self, text: str, **details: Any) -> None:
        self.last_said = self.add("assistant", "done", text, **details)
        self.live_text = ""

    def announce(self, message: ChatMessage) -> None:
        if message.role != "tool":
            self._publish_change(message)
            return
        activity = ToolActivity(
            session_key=self.session_key,
            message=message.describe(),
            phase="start" if message.state == "running" else "result",
            name=message.details["name"],
            tool_call_id=str(message.id),
        )
        self._publish(AgentActed(run_id=self.id, seq=next(self._seq), ts=now(), data=activity))

    def store_end(self, state: State, why: str) -> None:
        key, transcripts = self.session_key, self._transcripts
        self.on_end(state)
        if not self._chats.sessions.find(key):
            return  # It was deleted while the disk had no room for this.
        with transaction(self._chats.database):
            changed = transcripts.close_run(key, self.id)
            if self.live_text.strip():
                changed += [transcripts.add(key, self.id, "assistant", "stopped", self.live_text)]
            if why:
                changed += [transcripts.add(key, self.id, "notice", state, why)]
        for message in changed:
            self.announce(message)

    def announce_end(self, state: State, why: str) -> None:
        used = self.usage
        usage = TokenUsage(
            input=used.input_tokens, output=used.output_tokens, cost=used.cost or None
        )
        if state == "done":
            final = partial(ChatFinal, **self._header(), usage=usage)
            if self.last_said:
                self._publish_with(self.last_said, final)
            else:
                self._publish(final(message=None))
            self.call_people("done")
        elif state == "failed":
            self._publish(ChatFailed(**self._header(), error_message=why, usage=usage))
            self.call_people("failed")
        else:
            self._publish(ChatAborted(**self._header(), stop_reason=state))
            if why:  # One that only waited in the queue has none.
                self.call_people("stopped")

    def call_people(self, reason: AttentionReason) -> None:
        chats, key = self._chats, self.session_key
        people = {each.id for each in self.party.participants}
        if session := chats.sessions.find(key):
            chats.connections.publish(
                AttentionWanted(session_key=key, title=session.display_name, reason=reason),
                to=chats.connections.subscribers(SESSION_LIST),
                only=lambda actor: actor.id in people and chats.access.to_chat(actor, key),
            )

    def _header(self) -> dict[str, Any]:
        return {"run_id": self.id, "session_key": self.session_key, "seq": next(self._seq)}

    def _publish_change(self, message: ChatMessage) -> None:
        self._publish_with(message, partial(MessageChanged, session_key=self.session_key))

    def _publish_with(self, message: ChatMessage, event: Callable[..., GatewayEvent]) -> None:
        """Each person gets as much of the message as they may see."""
        is_whole = partial(message.is_whole_for, access=self._chats.access)
        self._publish(event(message=message.describe()), is_whole)
        if "files" in message.details:
            self._publish(
                event(message=message.for_readers().describe()), lambda a: not is_whole(a)
            )

    def _publish(self, event: GatewayEvent, only: Callable[[Actor], bool] = lambda _: True) -> None:
        connections = self._chats.connections
        audience = self.senders | connections.subscribers(messages_topic(self.session_key))
        may_see = partial(self._chats.access.to_chat, key=self.session_key)
        connections.publish(event, to=audience, only=lambda actor: only(actor) and may_see(actor))
