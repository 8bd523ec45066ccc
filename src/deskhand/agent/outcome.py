"""What a task tells whoever started it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from deskhand.errors import Code
from deskhand.reply import Reply
from deskhand.routines.model import Draft


class Stop(StrEnum):
    """Why a task or a routine ended."""

    ACHIEVED = "achieved"
    GAVE_UP = "gave_up"
    NEEDS_HELP = "needs_help"
    BLOCKED_APP = "blocked_app"
    DENIED = "denied"
    FOCUS_LOST = "focus_lost"
    OUT_OF_STEPS = "out_of_steps"
    OUT_OF_TIME = "out_of_time"
    OUT_OF_MONEY = "out_of_money"
    CIRCLING = "circling"
    MALFORMED_CALLS = "malformed_calls"
    MODEL_FAILED = "model_failed"
    DESKTOP_STOPPED = "desktop_stopped"
    UNAVAILABLE = "unavailable"
    BUSY = "busy"
    NOT_READY = "not_ready"
    APP_CHANGED = "app_changed"
    TAKEN_OVER = "taken_over"


FINAL = {
    Code.BLOCKED_APP: Stop.BLOCKED_APP,
    Code.DENIED: Stop.DENIED,
    Code.FOCUS_LOST: Stop.FOCUS_LOST,
}
"""Errors that end a task or a routine, because no model may look for a way around them."""


def verdict(stop: Stop, summary: str) -> str:
    return f"{'Achieved' if stop is Stop.ACHIEVED else 'Not achieved'}: {summary}"


class Ended(Exception):
    """Ends a task from wherever the reason shows. `summary` is not redacted yet."""

    def __init__(self, stop: Stop, cause: str, advice: str = "") -> None:
        super().__init__(stop)
        self.stop = stop
        self.cause = cause
        self.advice = advice
        self.summary = f"{cause} {advice}" if advice else cause


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0
    """In US dollars. None if the price of any of it is unknown."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else round(self.cost + other.cost, 9),
        )


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 else f"${amount:.4f}"


class Question(NamedTuple):
    """One that a task put to the person."""

    text: str
    answer: str | None


@dataclass(frozen=True, kw_only=True)
class Outcome(Reply):
    """A task's reply. `summary` is what it achieved or what stopped it; `text` also says which.

    `files` are those that it made or changed, and `windows` those that it left open.
    """

    stop: Stop
    steps: int
    seconds: float
    input_tokens: int
    output_tokens: int
    cost: float | None = 0
    """In US dollars, or None if the model's price is unknown."""

    draft: Draft | None = None
    """If it was recorded and achieved: the routine that would do it again."""

    values: Mapping[str, str] = field(default_factory=dict)
    """What a routine read from the screen."""

    questions: tuple[Question, ...] = ()
    hidden_files: tuple[str, ...] = ()
    """Those that it wrote in folders which only the desktop has, and which end with it."""

    @property
    def achieved(self) -> bool:
        return self.stop is Stop.ACHIEVED


@dataclass(frozen=True)
class Progress:
    step: int
    """The tool calls made so far."""

    message: str
    """One line, which never holds typed text."""

    tool: str | None = None
    """None when the news is about the model, such as a retry."""

    arguments: Mapping[str, object] = field(default_factory=dict)
    """The call's, with only the length of any text to type."""

    reply: str = ""
    failed: bool = False
    files: tuple[str, ...] = ()
    """Those that the call's reply names as written."""


OnProgress = Callable[[Progress], Awaitable[None]]

Ask = Callable[[str], Awaitable[str | None]]
"""Puts a question to the person. None means that no answer will come."""
