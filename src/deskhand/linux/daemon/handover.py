"""What passes between a starting desktop's command, its keeper and its own process."""

from typing import NamedTuple

from deskhand.backend.platform import StartOptions

START_VARIABLE = "DESKHAND_START"
"""Carries the StartOptions to the keeper."""

PROGRESS = "> "
"""Marks a step among what a desktop prints as it starts."""


class Handover(NamedTuple):
    """From the keeper to the desktop process, which may see none of Deskhand's folders."""

    name: str
    options: StartOptions
    lock: int
    listener: int
    """Bound, and not yet listening."""

    socket_file: int
    report: int
    """To the command that waits for the start: progress, then a problem or nothing."""

    channel: int = -1
    """To the keeper, from within confinement."""

    why_unconfined: str = ""
    link_keys: tuple[str, str] | None = None
    """In a pod, where the listener is open to the network."""

    @property
    def is_in_sandbox(self) -> bool:
        return self.channel >= 0
