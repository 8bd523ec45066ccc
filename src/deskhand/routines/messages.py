"""What a client asks of a desktop to record or replay a routine."""

from dataclasses import dataclass, field

from deskhand.ipc.protocol import Message, WindowMessage
from deskhand.routines.model import Draft, Routine, RoutineStep


@dataclass(frozen=True)
class BeginRecording(Message[None]):
    pass


@dataclass(frozen=True)
class EndRecording(WindowMessage[Draft]):
    goal: str
    values: dict[str, str]
    passwords: tuple[str, ...]


@dataclass(frozen=True)
class BeginReplay(Message[None]):
    routine: Routine
    passwords: list[str]


@dataclass(frozen=True)
class PrepareReplay(WindowMessage[None]):
    """Sets up or checks the state that the steps start from."""

    values: dict[str, str]


@dataclass(frozen=True)
class EndReplay(WindowMessage[None]):
    """Notes what it leaves open, for the routine's next run to close."""


@dataclass(frozen=True)
class Played:
    summary: str
    values: dict[str, str]
    """Those that the step read."""

    shown: dict[str, str] = field(default_factory=dict)
    """The same, with passwords masked."""

    was_skipped: bool = False


@dataclass(frozen=True)
class PlayStep(WindowMessage[Played]):
    step: RoutineStep
    values: dict[str, str]


@dataclass(frozen=True)
class VerifyStep(WindowMessage[bool]):
    """Apart from the step, since a message that needs an approval is sent again."""

    step: RoutineStep
    values: dict[str, str]
    optional: tuple[RoutineStep, ...] = ()
    """Those that follow it. The answer is False if they must run before its checks can hold."""
