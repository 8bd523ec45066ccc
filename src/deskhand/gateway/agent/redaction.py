"""Takes passwords out of a chat, once its agent has typed them into a password field.

Only the desktop knows which they are. Until then they are words like any other, so they may
already be in a person's message or in a task's goal. It tells a chat only of that chat's own.
"""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from deskhand.desktop.policy.masking import MASK, Password, mask_said, mask_written
from deskhand.errors import ToolError
from deskhand.gateway.chat.run import Run
from deskhand.gateway.chat.transcripts import ChatMessage
from deskhand.gateway.state import Gateway
from deskhand.ipc.client import DesktopClient
from deskhand.ipc.messages import ListPasswords

T = TypeVar("T")

_FREE_DETAILS = {"args", "summary", "draft", "files", "window"}
_CATCH_UP_SECONDS = 5


class Redactor:
    def __init__(self, gateway: Gateway, run: Run) -> None:
        self.is_needed = False
        """The model has seen a password in this turn, and could repeat it."""

        self._gateway = gateway
        self._run = run

    @property
    def _known(self) -> list[Password]:
        return self._gateway.transcripts.passwords.get(self._run.session_key, [])

    async def catch_up(self, client: DesktopClient) -> None:
        entered = await _entered(client) if client.is_connected else []
        known = {each.text for each in self._known}
        if new := [each for each in entered if each.text not in known]:
            self.is_needed = True
            self._gateway.transcripts.passwords[self._run.session_key] = [*self._known, *new]
            self._gateway.turns.store(self._clean_chat)

    def said(self, text: str) -> str:
        """For the words of a person or a model."""
        return mask_said(text, self._known)

    def written(self, value: T) -> T:
        """For any other text, or JSON that holds texts. An ordinary word there is no password."""
        return _with_texts(value, partial(mask_written, passwords=self._known))

    def _clean_chat(self) -> None:
        key, transcripts = self._run.session_key, self._gateway.transcripts
        pairs = ((each, self._cleaned(each)) for each in transcripts.newest_first(key))
        if changed := [new for old, new in pairs if new != old]:
            # A step's reply tells only what is new, so later windows may have shown it too.
            if steps := [each.id for each in changed if "parentId" in each.details]:
                transcripts.pictures.drop_from(key, min(steps))
            transcripts.overwrite(key, changed)
            for message in changed:
                self._run.announce(message)
            self._gateway.turns.announce_session(key)

    def _cleaned(self, message: ChatMessage) -> ChatMessage:
        # A password comes from the turn that types it, unless an earlier one speaks of it.
        gave = message.run_id == self._run.id and message.role != "assistant"
        said = partial(mask_said, passwords=self._known, gave_them=gave)
        details = message.details
        free = self.written({name: details[name] for name in details.keys() & _FREE_DETAILS})
        if isinstance(goal := free.get("args", {}).get("goal"), str):
            free["args"]["goal"], free["summary"] = said(goal), said(free["summary"])
        is_said = message.role in ("user", "assistant", "question")
        is_said = is_said or details.get("name") == "ask_person"
        text = said(message.text) if is_said else self.written(message.text)
        return replace(message, text=text, details=details | free)


async def recall_passwords(gateway: Gateway, key: str) -> None:
    """A Gateway that was started again has forgotten what the desktop may still know."""
    transcripts = gateway.transcripts
    # Messages wait here in the order in which they came.
    async with transcripts.recalling.setdefault(key, asyncio.Lock()):
        session = gateway.sessions.find(key)
        if not session or key in transcripts.passwords or not transcripts.holds(key, MASK):
            return
        with suppress(ToolError):
            environment = gateway.environments.get(session.environment_id)
            if environment.status == "available":
                async with aclosing(environment.client(conversation_of(gateway, key))) as client:
                    if entered := await _entered(client):
                        transcripts.passwords.setdefault(key, entered)


def conversation_of(gateway: Gateway, key: str) -> str:
    """A deleted chat's key can be taken again, and its passwords must not come with it."""
    made = (session := gateway.sessions.find(key)) and session.created_at
    return f"chat:{key}:{made}"


async def _entered(client: DesktopClient) -> list[Password]:
    with suppress(ToolError, TimeoutError):
        async with asyncio.timeout(_CATCH_UP_SECONDS):
            return [Password(text) for text in await client.request(ListPasswords())]
    return []


def _with_texts(value: T, change: Callable[[str], object]) -> T:
    changed: Any = value
    if isinstance(value, str):
        changed = change(value)
    elif isinstance(value, list):
        changed = [_with_texts(each, change) for each in value]
    elif isinstance(value, dict):
        changed = {name: _with_texts(each, change) for name, each in value.items()}
    return changed  # type: ignore[no-any-return]
