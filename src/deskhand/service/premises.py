"""All that one desktop process serves."""

import socket

from deskhand import wire
from deskhand.desktop.conversation import Desktop
from deskhand.linux.confinement.mirror import Mirror
from deskhand.linux.desktops import SessionBackend
from deskhand.linux.host.session import HostSession
from deskhand.linux.processes import Children
from deskhand.linux.session import Session
from deskhand.paths import DesktopPaths
from deskhand.service.handover import Handover
from deskhand.workspace.commands import Commands
from deskhand.workspace.files import Files
from deskhand.workspace.shell import Shell
from deskhand.workspace.terminals import Terminals


class Premises:
    def __init__(
        self,
        handover: Handover,
        session: Session | HostSession,
        backend: SessionBackend,
        children: Children,
    ) -> None:
        folder, options = DesktopPaths(handover.name).workspace, handover.options
        shell = Shell(children, session.environment, folder)
        self.session = session
        self.children = children
        self.backend = backend
        self.desktop = Desktop(backend, is_confined=not handover.why_unconfined)
        self.files = Files(folder)
        self.commands = Commands(shell)
        self.terminals = Terminals(shell)
        has_mirror = handover.network == "own"
        self.mirror = Mirror(socket.socket(fileno=handover.channel) if has_mirror else None)
        self.greeting = wire.Greeting(
            protocol=wire.PROTOCOL,
            why_unconfined=handover.why_unconfined,
            network=handover.network or "shared",
            workspace=str(folder),
            share=list(options.share),
            share_read_only=list(options.share_read_only),
        )

    def holds_work(self) -> bool:
        is_busy = any(terminal.is_busy for terminal in self.terminals.by_id.values())
        return bool(is_busy or self.commands.running or self.backend.holds_work())
