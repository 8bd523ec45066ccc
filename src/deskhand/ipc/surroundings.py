"""What an agent is told of a desktop as it begins, and what a task leaves there."""

from dataclasses import dataclass

from deskhand.ipc.protocol import WindowMessage
from deskhand.reply import WindowInfo


@dataclass(frozen=True)
class TaskEnd:
    verdict: str
    files: tuple[str, ...]


@dataclass(frozen=True)
class Whereabouts:
    now: str
    """ISO, by the clock and the time zone of the desktop's apps."""

    windows: tuple[WindowInfo, ...] | None
    """Front to back. None while a person has control. Apps that lack approval have no titles."""

    target: str
    """The window that a call means if it names none, or nothing."""

    apps: tuple[str, ...]
    last_task: TaskEnd | None
    """In this conversation."""


@dataclass(frozen=True)
class LookAround(WindowMessage[Whereabouts]):
    begins_task: bool = False
    """Its model has seen none of the reads that changes are told against."""


@dataclass(frozen=True)
class Leftovers:
    files: tuple[str, ...]
    hidden_files: tuple[str, ...] = ()
    """In folders that only the desktop has."""

    is_writing: bool = False
    windows: tuple[WindowInfo, ...] = ()
    target: str = ""


@dataclass(frozen=True)
class SumUp(WindowMessage[Leftovers]):
    verdict: str
    files: tuple[str, ...]
    """Those that the task's replies named."""
