"""What a platform provides within a desktop's own process, for the daemon to serve."""

import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

from deskhand.backend.disk import Disk
from deskhand.backend.openers import Openers
from deskhand.backend.protocols import Backend
from deskhand.ipc.reach import ClosedAddress


class VncServer(NamedTuple):
    socket: Path
    password: bytes


class RunningJob(NamedTuple):
    pid: int
    name: str
    command: list[str]


class DesktopSession(Protocol):
    environment: Mapping[str, str]
    """With which a program reaches the desktop's screen, and exposes its tree."""

    disk: Disk
    openers: Openers
    vnc_server: VncServer | None
    """None on the person's own desktop."""

    def watch(self, leave: Callable[[str], None]) -> None:
        """From now on, calls `leave` with the cause as soon as the desktop must end."""

    def backend(self) -> AbstractAsyncContextManager[Backend]:
        """Raises ToolError. Leaving it puts back what it changed of the person's."""

    def start_program(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        folder: Path,
        output: int,
        on_end: Callable[[], None],
    ) -> subprocess.Popen[bytes]:
        """It leads a process group, and ends with the desktop. `output` is a pipe or a terminal."""

    async def refresh_ports(self) -> None:
        """Makes the machine's local servers that were opened reachable from within confinement."""

    async def refused_addresses(self) -> list[ClosedAddress]:
        """The closed ones that its programs have tried since this was last asked."""

    def check(self) -> str | None:
        """Called every second. Says why the desktop cannot go on, if it cannot."""

    def holds_work(self) -> bool:
        """Whether ending now would lose something, such as an open window."""

    def jobs(self) -> list[RunningJob]:
        """All that `start_program` or a terminal app left running, however it detached."""

    def report_ready(self) -> None:
        """Lets `Platform.spawn` return."""

    def report_leaving(self, cause: str) -> None:
        """Leaves the cause for `Platform.why_stopped`."""
