"""The desktop process's first steps, as the keeper's child or as the program in a sandbox."""

import gc
import importlib
import json
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from deskhand import logs
from deskhand.backend.platform import StartOptions
from deskhand.config.paths import HOST, DesktopPaths
from deskhand.errors import ToolError
from deskhand.linux.confinement.mounts import RUNTIME
from deskhand.linux.daemon import reporting
from deskhand.linux.daemon.handover import Handover
from deskhand.linux.host.session import HostSession
from deskhand.linux.private.home import short_runtime_path
from deskhand.linux.private.session import PrivateSession
from deskhand.linux.process import presence
from deskhand.linux.process.children import Children, end_descendants, hide_from_children
from deskhand.linux.process.presence import ProcessRole


def be_desktop(handover: Handover) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    presence.claim(handover.lock, ProcessRole.DESKTOP)
    paths, children = DesktopPaths(handover.name), Children()
    paths.workspace.mkdir(exist_ok=True)
    session: PrivateSession | HostSession
    if handover.name == HOST:
        session = HostSession(paths, children)
    else:
        reporting.progress("Starting the X server and the buses")
        runtime = RUNTIME if handover.is_in_sandbox else short_runtime_path(paths)
        session = PrivateSession(paths, runtime, children, handover.options.proxy)
    # These are slow, so they come while the X server starts, and then the window manager.
    gc.disable()
    importlib.import_module("deskhand.tools")
    try:
        session.finish_starting()
        with _accessibility_starting(session):
            from deskhand.linux.daemon.session import serve

        serve(handover, session, children)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        children.log_output()
        session.end_apps()


@contextmanager
def _accessibility_starting(session: PrivateSession | HostSession) -> Iterator[None]:
    """Its bus and its registry start at their first caller, whom they keep waiting."""
    import asyncio

    from deskhand.linux.atspi.bus import AccessibilityBus
    from deskhand.linux.dbus import Gone, Hung

    async def call_first() -> None:
        with suppress(ToolError, Gone, Hung):  # The backend will meet it too, and say why.
            if isinstance(session, PrivateSession):
                address = session.environment["DBUS_SESSION_BUS_ADDRESS"]
                (await AccessibilityBus.open(address, lambda: None)).close()

    caller = threading.Thread(target=asyncio.run, args=(call_first(),), daemon=True)
    caller.start()
    yield
    caller.join()


def _confined(handover: Handover) -> None:
    hide_from_children()
    logs.write_to(sys.stderr.fileno())
    os.write(handover.channel, b"!")
    reporting.begin(handover.report)
    with reporting.problems(handover.lock):
        be_desktop(handover)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    end_descendants()
    os._exit(0)


if __name__ == "__main__":
    _name, _options, *_rest = json.loads(sys.argv[1])
    _confined(Handover(_name, StartOptions(*_options), *_rest))
