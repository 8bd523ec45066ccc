"""All that one desktop process serves."""

import socket

from deskhand.config.paths import DesktopPaths
from deskhand.daemon.methods import Methods
from deskhand.daemon.workspace.commands import Commands
from deskhand.daemon.workspace.files import Files
from deskhand.daemon.workspace.shell import Shell
from deskhand.daemon.workspace.terminals import Terminals
from deskhand.desktop.conversation import DesktopState
from deskhand.ipc import protocol
from deskhand.linux.confinement.mirror import Mirror
from deskhand.linux.daemon.backends import SessionBackend
from deskhand.linux.daemon.handover import Handover
from deskhand.linux.host.session import HostSession
from deskhand.linux.private.session import PrivateSession
from deskhand.linux.process.children import Children


class Daemon:
    def __init__(
        self,
        handover: Handover,
        session: PrivateSession | HostSession,
        backend: SessionBackend,
        children: Children,
    ) -> None:
        folder, options = DesktopPaths(handover.name).workspace, handover.options
        shell = Shell(children, session.environment, folder)
        self.session = session
        self.children = children
        self.backend = backend
        self.desktop = DesktopState(is_confined=not handover.why_unconfined)
        self.files = Files(folder)
        self.commands = Commands(shell)
        self.terminals = Terminals(shell)
        has_mirror = handover.network == "own"
        self.mirror = Mirror(socket.socket(fileno=handover.channel) if has_mirror else None)
        self.methods = Methods(
            backend, self.desktop, self.files, self.commands, self.mirror.refresh
        )
        self.greeting = protocol.Greeting(
            protocol=protocol.PROTOCOL,
            why_unconfined=handover.why_unconfined,
            network=handover.network or "shared",
            workspace=str(folder),
            share=list(options.share),
            share_read_only=list(options.share_read_only),
        )

    def holds_work(self) -> bool:
        is_busy = any(terminal.is_busy for terminal in self.terminals.by_id.values())
        return bool(is_busy or self.commands.running or self.backend.holds_work())
