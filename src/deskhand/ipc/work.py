"""What stopping a desktop would end."""

from dataclasses import dataclass, field
from typing import Any

from deskhand.config.settings import desktop_rules
from deskhand.errors import ToolError
from deskhand.ipc.protocol import Message
from deskhand.text import brief

LISTING_SECONDS = 5
"""A desktop that takes longer counts as stuck."""

NO_ANSWER = f"It gave no answer in {LISTING_SECONDS} s."


@dataclass(frozen=True)
class OpenWindow:
    app: str
    title: str | None
    """None if it is blocked."""


@dataclass(frozen=True)
class OpenWork:
    windows: list[OpenWindow] = field(default_factory=list)
    jobs: list[str] = field(default_factory=list)
    """The programs that commands and terminals left running, by name."""

    why_unknown: str = ""
    """If the desktop could not be asked."""

    def lines(self) -> list[str]:
        """Empty if a stop loses nothing. Apps do not tell what is saved, so each window counts."""
        if self.why_unknown:
            return [f"Any windows that it has, which could not be listed. {self.why_unknown}"]
        return [
            *(
                f"Window {'(title hidden)' if each.title is None else brief(each.title, 200)}"
                f" of {brief(each.app)}"
                for each in self.windows
            ),
            *(f"Job {brief(name)}" for name in dict.fromkeys(self.jobs)),
        ]


@dataclass(frozen=True)
class ListWork(Message[OpenWork]):
    rules: dict[str, Any] | None
    """Without them, every title is hidden."""

    @classmethod
    def under_the_settings(cls) -> "ListWork":
        """A mistake in them must keep no desktop from being stopped."""
        try:
            return cls(desktop_rules()._asdict())
        except ToolError:
            return cls(None)
