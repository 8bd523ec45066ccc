"""One turn: its people, the messages that wait for it, and the events that it sends."""

import asyncio
import itertools
import secrets
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from deskhand.gateway.chat.routing import Party, Requester
from deskhand.gateway.chat.transcripts import Message, Role, State
from deskhand.gateway.database import now, transaction
from deskhand.gateway.protocol.connections import Topic
from deskhand.gateway.protocol.frames import Json
from deskhand.ipc.client import DesktopClient

if TYPE_CHECKING:
    from deskhand.gateway.chat.queue import Work
    from deskhand.gateway.state import Gateway


def messages_topic(session_key: str) -> Topic:
    return "messages", session_key


class Run:
    def __init__(self, gateway: "Gateway", session_key: str, owner: Requester) -> None:
        self.id = f"run_{secrets.token_hex(8)}"
        self.session_key = session_key
        self.party = Party(owner)
        self.senders: set[str] = set()
        """The connections that its messages came on."""

        self.inbox: list[Message] = []
        self.news = asyncio.Event()
        """Set whenever a message arrives in its session, for this turn or a later one."""

        self.work: Work | None = None
        """What it does in place of chatting."""

        self.is_collecting = False
        self.takes_steering = True
        self.live_text = ""
        self.last_said: Message | None = None
        self.desktop: DesktopClient | None = None
        self.usage = {"input": 0, "output": 0}
        self._gateway = gateway
        self._transcripts = gateway.transcripts
        self._seq = itertools.count()

    def take_messages(self) -> list[Message]:
        """The agent is about to see them. Those of people who have lost access are left out."""
        waiting, self.inbox = self.inbox, []
        allowed = [m for m in waiting if self._gateway.may_write(m.details["sender"]["id"])]
        with transaction(self._gateway.database):
            taken = [self._transcripts.take_up(message) for message in allowed]
        for message in taken:
            self.announce(message)
        return taken

    def add(self, role: Role, state: State, text: str, **details: Any) -> Message:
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

    def stream(self, text: str) -> None:
        if text:
            self.live_text += text
            self._chat("delta", deltaText=text)

    def restart_stream(self) -> None:
        if self.live_text:
            self.live_text = ""
            self._chat("delta", deltaText="", replace=True)

    def say(self, text: str) -> None:
        self.last_said = self.add("assistant", "done", text)
        self.live_text = ""

    def count(self, input_tokens: int, output_tokens: int) -> None:
        self.usage["input"] += input_tokens
        self.usage["output"] += output_tokens

    def announce(self, message: Message) -> None:
        payload = {"sessionKey": self.session_key, "message": message.describe()}
        if message.role != "tool":
            self._publish("session.message", payload)
            return
        phase = "start" if message.state == "running" else "result"
        call = {"phase": phase, "name": message.details["name"], "toolCallId": str(message.id)}
        header = {"runId": self.id, "seq": next(self._seq), "ts": now(), "stream": "tool"}
        self._publish("agent", header | {"data": payload | call})

    def store_end(self, state: State, why: str) -> None:
        key, transcripts = self.session_key, self._transcripts
        if not self._gateway.sessions.find(key):
            return  # It was deleted while the disk had no room for this.
        with transaction(self._gateway.database):
            changed = transcripts.close_run(key, self.id)
            if self.live_text.strip():
                changed += [transcripts.add(key, self.id, "assistant", "stopped", self.live_text)]
            if why:
                changed += [transcripts.add(key, self.id, "notice", state, why)]
            self._gateway.sessions.add_tokens(key, self.usage["input"], self.usage["output"])
        for message in changed:
            self.announce(message)

    def announce_end(self, state: State, why: str) -> None:
        if state == "done":
            said = {"message": self.last_said.describe()} if self.last_said else {}
            self._chat("final", usage=self.usage, **said)
        elif state == "failed":
            self._chat("error", errorMessage=why, usage=self.usage)
        else:
            self._chat("aborted", stopReason=state)

    def _chat(self, state: str, **fields: object) -> None:
        header = {"runId": self.id, "sessionKey": self.session_key, "seq": next(self._seq)}
        self._publish("chat", {**header, "state": state, **fields})

    def _publish(self, name: str, payload: Json) -> None:
        connections = self._gateway.connections
        audience = self.senders | connections.subscribers(messages_topic(self.session_key))
        connections.publish(name, payload, to=audience)
