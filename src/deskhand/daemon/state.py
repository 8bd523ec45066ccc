"""All that one desktop process serves."""

from pathlib import Path
from typing import NamedTuple

from deskhand.backend.platform import StartOptions
from deskhand.backend.protocols import Backend
from deskhand.backend.session import DesktopSession
from deskhand.config.paths import HOST, DesktopPaths
from deskhand.config.settings import Rules
from deskhand.daemon.methods import Methods
from deskhand.daemon.refusals import Refusals
from deskhand.daemon.workspace.commands import Commands
from deskhand.daemon.workspace.files import Files
from deskhand.daemon.workspace.shell import Shell
from deskhand.daemon.workspace.terminals import Terminals
from deskhand.desktop.conversation import DesktopState
from deskhand.desktop.policy.guard import Guard
from deskhand.desktop.saves.ledger import SaveWatch
from deskhand.ipc import protocol
from deskhand.ipc.pod_link import LinkKeys
from deskhand.ipc.shares import AddShare
from deskhand.ipc.work import ListWork, OpenWindow, OpenWork


class Setup(NamedTuple):
    """How the platform has set this desktop up."""

    name: str
    options: StartOptions
    listener: int
    """A socket's descriptor. It is bound, and need not be listening yet."""

    link_keys: LinkKeys | None
    """Only where the listener is open to the network."""

    why_unconfined: str


class Daemon:
    def __init__(self, setup: Setup, session: DesktopSession, backend: Backend) -> None:
        folder, options = DesktopPaths(setup.name).workspace, setup.options
        shell = Shell(session, folder)
        self._is_host = setup.name == HOST
        self.session = session
        self.backend = backend
        shares = [Path(each) for each in (*options.share, *options.share_read_only)]
        home = Path(session.environment.get("HOME") or Path.home())
        save_watch = SaveWatch(session.disk, home, lambda: [folder, home, *shares])
        self.desktop = DesktopState(
            folder, session.openers, not setup.why_unconfined, shares, save_watch
        )
        self.files = Files(folder)
        self.commands = Commands(shell)
        self.terminals = Terminals(shell)
        self.methods = Methods(
            backend,
            self.desktop,
            self.files,
            self.commands,
            session.refresh_ports,
            Refusals(session.refused_addresses),
        )
        self.greeting = protocol.Greeting(
            protocol=protocol.PROTOCOL,
            why_unconfined=setup.why_unconfined,
            confine=options.confine,
            workspace=str(folder),
            share=list(options.share),
            share_read_only=list(options.share_read_only),
        )

    def note_share(self, added: AddShare) -> None:
        known = self.greeting["share_read_only" if added.read_only else "share"]
        if added.folder not in known:
            known.append(added.folder)
            self.desktop.shares.append(Path(added.folder))

    def open_work(self, request: ListWork) -> OpenWork:
        guard = Guard(self.backend, Rules(**request.rules or {}), self.desktop.passwords)
        windows = [
            OpenWindow(each.app.name, each.title if request.rules and not each.blocked else None)
            for each in ([] if self._is_host else guard.windows())  # The person's apps stay open.
        ]
        return OpenWork(windows, self.jobs())

    def holds_work(self) -> bool:
        return self.session.holds_work() or bool(self.jobs())

    def jobs(self) -> list[str]:
        """The names of the programs that commands and terminals left running."""
        terminals = self.terminals.by_id.values()
        return [
            job.name
            for job in self.session.jobs()
            if not any(terminal.is_its_shell(job) for terminal in terminals)
        ]
