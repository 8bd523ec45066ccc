"""Takes passwords out of a session, once the agent has typed them into a password field.

Only the desktop knows which they are. Until then they are words like any other, so they may
already be in a person's message or in a task's goal.
"""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from deskhand.errors import ToolError
from deskhand.gateway.chat.run import Run
from deskhand.gateway.chat.transcripts import ChatMessage
from deskhand.gateway.state import Gateway
from deskhand.ipc.client import DesktopClient
from deskhand.ipc.messages import Redact

T = TypeVar("T")

_BATCH = 40
_FREE_DETAILS = {"args", "summary", "draft"}
_CATCH_UP_SECONDS = 5
_WITHHELD = "(Withheld: the desktop stopped, so this could not be checked for passwords.)"


class Redactor:
    def __init__(self, gateway: Gateway, run: Run) -> None:
        self._gateway = gateway
        self._run = run
        self._counts: dict[str, int] = {}
        """How many passwords each environment knew when the session was last cleaned."""

    @property
    def is_needed(self) -> bool:
        return bool(self._counts)

    async def catch_up(self, client: DesktopClient) -> None:
        with suppress(ToolError, TimeoutError):
            async with asyncio.timeout(_CATCH_UP_SECONDS):
                count = await _password_count(client) if client.is_connected else 0
            if count > self._counts.get(client.name, 0):
                await self._clean_session(client)
                self._counts[client.name] = count

    async def clean(self, value: T) -> T:
        """Any text, or any JSON that holds texts."""
        for environment_id, count in self._counts.items():
            try:
                async with aclosing(
                    self._gateway.environments.client(environment_id, "")
                ) as client:
                    # One that was started again has forgotten them.
                    if await _password_count(client) >= count:
                        value = await _redacted(client, value)
                        continue
            except ToolError:
                pass
            value = _with_texts(value, lambda _: _WITHHELD)
        return value

    async def _clean_session(self, client: DesktopClient) -> None:
        key, transcripts = self._run.session_key, self._gateway.transcripts
        messages, cleaned = transcripts.newest_first(key), {}
        while batch := list(islice(messages, _BATCH)):
            texts = [_free_text(message) for message in batch]
            for message, old, new in zip(batch, texts, await _redacted(client, texts), strict=True):
                if old != new:
                    cleaned[message.id] = new

        def overwrite() -> None:
            # Read again, since a waiting message may have been dropped meanwhile.
            changed = [_with_free_text(transcripts.get(id_), new) for id_, new in cleaned.items()]
            transcripts.overwrite(key, changed)
            for message in changed:
                self._run.announce(message)
            self._gateway.turns.announce_session(key)

        if cleaned:
            self._gateway.turns.store(overwrite)


def _free_text(message: ChatMessage) -> dict[str, Any]:
    details = {name: message.details[name] for name in message.details.keys() & _FREE_DETAILS}
    return {"text": message.text, "details": details}


def _with_free_text(message: ChatMessage, free: dict[str, Any]) -> ChatMessage:
    return replace(message, text=free["text"], details=message.details | free["details"])


async def _password_count(client: DesktopClient) -> int:
    return (await client.request(Redact([]))).count


async def _redacted(client: DesktopClient, value: T) -> T:
    texts: list[str] = []
    _with_texts(value, texts.append)
    cleaned = iter((await client.request(Redact(texts))).texts)
    return _with_texts(value, lambda _: next(cleaned))


def _with_texts(value: T, change: Callable[[str], object]) -> T:
    changed: Any = value
    if isinstance(value, str):
        changed = change(value)
    elif isinstance(value, list):
        changed = [_with_texts(each, change) for each in value]
    elif isinstance(value, dict):
        changed = {name: _with_texts(each, change) for name, each in value.items()}
    return changed  # type: ignore[no-any-return]
