"""What has happened in a chat, as the chat agent is told it. Light to import."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from deskhand.text import quote


@dataclass(frozen=True)
class Heard:
    sender_id: str
    sender_name: str
    text: str
    attachments: tuple[str, ...] = ()
    """Their paths on the desktop."""

    def __str__(self) -> str:
        """Every line of the text is marked as quoted, so none can pass for the context block."""
        profile = f'{{"id": {quote(self.sender_id)}, "name": {quote(self.sender_name)}}}'
        quoted = "\n".join(f"> {line}" for line in self.text.splitlines())
        paths = ", ".join(map(quote, self.attachments))
        attached = f', "attachments": [{paths}]' if paths else ""
        return f'<context>{{"requester_profile": {profile}{attached}}}</context>\n{quoted}'


@dataclass(frozen=True)
class Said:
    text: str


@dataclass(frozen=True)
class Used:
    call_id: str
    tool: str
    arguments: Mapping[str, Any]
    reply: str


@dataclass(frozen=True)
class CutOff:
    why: str


Happening = Heard | Said | Used | CutOff
