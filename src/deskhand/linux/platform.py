"""Linux, as a client sees it. Light to import, for `deskhand call`."""

import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from deskhand.backend.platform import A, StartOptions
from deskhand.config.paths import DesktopPaths
from deskhand.ipc import protocol
from deskhand.linux.process import presence
from deskhand.linux.process.addresses import socket_address
from deskhand.linux.process.presence import ProcessRole
from deskhand.locks import within

if TYPE_CHECKING:
    from deskhand.backend.doctor import Doctor
    from deskhand.backend.types import App


class LinuxPlatform:
    def spawn(
        self, name: str, options: StartOptions, report: Callable[[str], None], seconds: float
    ) -> str:
        from deskhand.linux.daemon.spawn import spawn  # Only a cold start pays for this import.

        return spawn(name, options, report, seconds)

    def connect(self, paths: DesktopPaths, seconds: float) -> socket.socket:
        return _connect(paths.socket, seconds)

    def ask_keeper(self, paths: DesktopPaths, request: protocol.Message[A], seconds: float) -> A:
        with _connect(paths.keeper_socket, seconds) as keeper, keeper.makefile("rb") as lines:
            keeper.sendall(protocol.request_line(request))
            if not (line := lines.readline()):
                raise ConnectionResetError("its keeper hung up")
        return cast(A, protocol.answer_in(protocol.decode(line)))

    def pid(self, paths: DesktopPaths) -> int | None:
        pids = presence.holders(paths.life_lock)
        return pids.get(ProcessRole.DESKTOP, pids.get(ProcessRole.KEEPER))

    def end(self, paths: DesktopPaths, seconds: float) -> None:
        from deskhand.linux.private.lock_files import open_files, remove_stale_locks

        pid = self.pid(paths) or 0
        documents = open_files(pid) if pid > 0 else []
        self._end_processes(paths, seconds)
        remove_stale_locks(paths.home, documents)

    def _end_processes(self, paths: DesktopPaths, seconds: float) -> None:
        # The keeper is killed last, because it is what cleans up after a killed desktop process.
        for roles, signal_number in (
            (set(ProcessRole), signal.SIGTERM),
            ({ProcessRole.DESKTOP}, signal.SIGKILL),
            (set(ProcessRole), signal.SIGKILL),
        ):
            for role, pid in presence.holders(paths.life_lock).items():
                if pid <= 0:
                    raise ProcessLookupError("it runs in another container or on another machine")
                with suppress(ProcessLookupError):
                    if role in roles:
                        os.kill(pid, signal_number)
                    os.kill(pid, signal.SIGCONT)
            if within(seconds, lambda: not presence.holders(paths.life_lock)):
                return
        raise TimeoutError("its process does not end even when killed")

    def why_stopped(self, paths: DesktopPaths, seconds: float) -> str:
        """It waits for the keeper, which may have the last word."""
        lock = paths.life_lock
        leaving = presence.holders(lock).get(ProcessRole.KEEPER)
        within(seconds, lambda: presence.holders(lock).get(ProcessRole.KEEPER, -1) != leaving)
        return lock.read_text(errors="replace").strip()

    def sight(self, paths: DesktopPaths, options: StartOptions) -> Callable[[Path], bool]:
        from deskhand.linux.confinement.mounts import planned_mounts, shows

        return partial(shows, planned_mounts(paths, options))

    def installed_apps(self) -> "list[App]":
        from deskhand.linux.apps.entries import InstalledApps

        return [entry.app for entry in InstalledApps().entries().values()]

    def set_extension(self, installed: bool) -> str:
        from deskhand.linux.wayland.compositor import installation

        return installation.install() if installed else installation.remove()

    def doctor(self) -> "Doctor":
        from deskhand.linux.doctor.checks import LinuxDoctor

        return LinuxDoctor()


def _connect(path: Path, seconds: float) -> socket.socket:
    with socket.socket(socket.AF_UNIX) as connection, socket_address(path) as address:
        connection.settimeout(seconds)
        connection.connect(address)
        return connection.dup()
