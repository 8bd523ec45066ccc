"""A private desktop or the person's own, with its confinement and children, as the daemon's."""

import asyncio
import os
import signal
import socket
import subprocess
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from deskhand.backend.disk import Disk
from deskhand.backend.openers import Openers
from deskhand.backend.protocols import Backend
from deskhand.backend.session import RunningJob, VncServer
from deskhand.daemon import lifetime
from deskhand.daemon.state import Setup
from deskhand.ipc.pod_link import LinkKeys
from deskhand.ipc.reach import ClosedAddress
from deskhand.linux.apps import bridges
from deskhand.linux.apps.file_types import DesktopEntryOpeners
from deskhand.linux.confinement.mirror import Mirror
from deskhand.linux.daemon import reporting
from deskhand.linux.daemon.backends import SessionBackend, backend_for
from deskhand.linux.daemon.handover import Handover
from deskhand.linux.disk.watch import InotifyDisk
from deskhand.linux.host.session import HostSession
from deskhand.linux.private.session import ACCESSIBILITY_VARIABLES, PrivateSession
from deskhand.linux.process.children import Children
from deskhand.linux.process.jobs import mark_as_job, running_jobs


def serve(handover: Handover, session: PrivateSession | HostSession, children: Children) -> None:
    reporting.progress("Connecting to the accessibility bus")
    setup = Setup(
        handover.name,
        handover.options,
        handover.listener,
        LinkKeys(*handover.link_keys) if handover.link_keys else None,
        handover.why_unconfined,
    )
    lifetime.run(setup, LinuxSession(handover, session, children))


class LinuxSession:
    _backend: SessionBackend

    def __init__(
        self, handover: Handover, session: PrivateSession | HostSession, children: Children
    ) -> None:
        self.environment: Mapping[str, str] = (
            session.environment
            | ACCESSIBILITY_VARIABLES
            | bridges.gtk2_variables(session.environment)
        )
        self.disk: Disk = InotifyDisk()
        self.openers: Openers = DesktopEntryOpeners(self.environment)
        self.vnc_server: VncServer | None = None
        if isinstance(session, PrivateSession):
            self.vnc_server = VncServer(session.vnc_socket, session.vnc_password)
        self._handover = handover
        self._session = session
        self._children = children
        self._mirror = Mirror(
            socket.socket(fileno=handover.channel) if handover.is_in_sandbox else None
        )

    def watch(self, leave: Callable[[str], None]) -> None:
        def on_child_ended() -> None:
            self._children.reap()
            if ended := self._session.ended_server():
                leave(ended)

        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGCHLD, on_child_ended)
        loop.add_signal_handler(signal.SIGTERM, leave, "It was asked to stop.")
        on_child_ended()

    @asynccontextmanager
    async def backend(self) -> AsyncIterator[Backend]:
        async with backend_for(self._session) as self._backend:
            yield self._backend

    def start_program(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        folder: Path,
        output: int,
        on_end: Callable[[], None],
    ) -> subprocess.Popen[bytes]:
        process = self._children.start(
            command, environment, folder, output=output, in_child=mark_as_job
        )
        self._children.when_ended(process, on_end)
        return process

    async def refresh_ports(self) -> None:
        await self._mirror.refresh()

    async def refused_addresses(self) -> list[ClosedAddress]:
        return await self._mirror.refused()

    def check(self) -> str | None:
        self._children.log_output()
        if not self._backend.is_whole:
            return "The X server or the accessibility bus ended."
        if not os.fstat(self._handover.socket_file).st_nlink:
            return "Its socket was deleted, so nothing could reach it or stop it."
        return None

    def holds_work(self) -> bool:
        return self._backend.holds_work()

    def jobs(self) -> list[RunningJob]:
        # On the person's own desktop, apps outlive us.
        return running_jobs(in_terminal_apps=isinstance(self._session, PrivateSession))

    def report_ready(self) -> None:
        reporting.finish()

    def report_leaving(self, cause: str) -> None:
        reporting.leaving(self._handover.lock, cause)
