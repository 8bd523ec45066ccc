"""What the keeper gives the desktop process, which may see none of Deskhand's folders."""

from typing import Literal, NamedTuple

from deskhand.ipc.protocol import StartOptions

Network = Literal["own", "shared"]


class Handover(NamedTuple):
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

    network: Network | None = None
    why_unconfined: str = ""
    credential_digest: str = ""
    """In a pod, where the listener is open to the network."""
