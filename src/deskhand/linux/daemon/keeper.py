"""`python -m deskhand.linux.daemon.keeper NAME`: a desktop process, and the keeper that cleans up.

Each of the two adopts orphans and ends all its descendants when the other goes, so nothing is left
running when either is killed. On the person's own desktop the apps stay, and the keeper repairs the
display instead.
"""

import json
import os
import shutil
import signal
import sys
from contextlib import suppress

from deskhand import logs
from deskhand.backend.platform import StartOptions
from deskhand.config import outer_machine
from deskhand.config.paths import HOST, DesktopPaths
from deskhand.config.settings import config_file
from deskhand.errors import DesktopDown
from deskhand.ipc.shares import AddShare
from deskhand.linux.confinement.shares import Shares
from deskhand.linux.daemon import control, reporting, sandbox
from deskhand.linux.daemon.handover import START_VARIABLE, Handover
from deskhand.linux.private.home import prepare_folders
from deskhand.linux.private.lock_files import remove_stale_locks
from deskhand.linux.process import presence
from deskhand.linux.process.addresses import listener_at
from deskhand.linux.process.children import (
    Children,
    adopt_orphans,
    end_descendants,
    signal_when_parent_ends,
)
from deskhand.linux.process.presence import ProcessRole


def main(name: str) -> None:
    if os.fork():
        return  # The command that started us must not have a child that outlives it.
    paths, is_host = DesktopPaths(name), name == HOST
    os.chdir("/")  # Else we would keep the caller's folder from being unmounted.
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)  # Or a terminal here would inherit `nohup` or `&`.
    lock = os.open(paths.life_lock, os.O_WRONLY | os.O_CREAT, 0o600)
    try:
        for role in ProcessRole:
            presence.claim(lock, role)
    except BlockingIOError:
        return  # A command that was killed as it started this desktop got there first.
    presence.release(lock, ProcessRole.DESKTOP)
    presence.record_cause(lock, "")
    logs.write_to(sys.stderr.fileno())
    try:
        # So that we clean up: half-way through its start, bubblewrap would outlive us.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with reporting.problems(lock):
            if not is_host:
                adopt_orphans()
            reporting.progress("Preparing its home folder")
            prepare_folders(paths)
            _start(paths, _handover(name, paths, lock))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if not is_host:
            end_descendants()
        _clean_up(paths, lock_inode=os.fstat(lock).st_ino)
        os._exit(0)  # With the lock still held: its release says that we are gone.


def _handover(name: str, paths: DesktopPaths, lock: int) -> Handover:
    options = StartOptions(*json.loads(os.environ.pop(START_VARIABLE)))
    listener = listener_at(paths.socket)
    socket_file = os.open(paths.socket, os.O_PATH)
    return Handover(
        name, options, lock, listener.detach(), socket_file, os.dup(sys.stdout.fileno())
    )


def _start(paths: DesktopPaths, handover: Handover) -> None:
    """Returns when the desktop has ended, in the keeper and in its child."""
    if handover.name == HOST:
        why = "it is the person's own desktop"
    elif not handover.options.confine:
        why = "the confine setting is off"
        _refuse_in_container(why)
    else:
        requests = control.listen(paths)
        try:
            bubblewrap, desktop, handlers = sandbox.start(paths, handover)
        except sandbox.CannotConfine as error:
            requests.close()
            why = str(error)
            _refuse_in_container(why)
            _refuse_if_it_was_confined(paths, why)
        else:
            paths.was_confined.touch()
            control.serve(
                requests, {**handlers, AddShare: Shares(paths, handover.options, desktop).add}
            )
            return _keep(bubblewrap.pid, desktop, paths, handover)
    if handover.name != HOST and "@" in handover.options.proxy:
        raise DesktopDown(
            f"Its apps could read the proxy's credential, since it is not confined: {why}.",
            "Confine it, or use a proxy that needs no credential.",
        )
    keeper = os.getpid()
    if desktop := os.fork():
        return _keep(desktop, desktop, paths, handover)
    signal_when_parent_ends(signal.SIGTERM)
    os.close(handover.report)
    if handover.name != HOST:
        adopt_orphans()
    from deskhand.linux.daemon.startup import be_desktop

    return be_desktop(handover._replace(why_unconfined=why)) if os.getppid() == keeper else None


def _refuse_in_container(why: str) -> None:
    """Its own walls are lowered for bubblewrap's sake, and the Gateway's keys are within them."""
    if outer_machine.is_in_container():
        raise DesktopDown(
            f"The container runs only confined desktops, and {why}.",
            "See docs/container.md for what confinement needs.",
        )


def _refuse_if_it_was_confined(paths: DesktopPaths, why: str) -> None:
    """Nobody approved what ran there, and it may have left programs that start by themselves."""
    if paths.was_confined.exists():
        raise DesktopDown(
            f"It was confined before, and cannot be now: {why}.",
            f"If you trust what is in its home, put `confine = false` in {config_file()}.",
        )


def _keep(child: int, desktop: int, paths: DesktopPaths, handover: Handover) -> None:
    def pass_on(*_: object) -> None:
        with suppress(ProcessLookupError):
            os.kill(desktop, signal.SIGTERM)

    signal.signal(signal.SIGTERM, pass_on)
    os.close(handover.listener)
    os.close(handover.report)
    reporting.finish()
    is_host = handover.name == HOST
    while os.WIFSTOPPED(status := os.waitpid(child, os.WUNTRACED if is_host else 0)[1]):
        os.kill(desktop, signal.SIGCONT)  # It may be holding the person's keyboard.
    if code := os.waitstatus_to_exitcode(status):
        # bubblewrap tells a signal as a shell does.
        reporting.leaving(handover.lock, f"Its process was ended by signal {abs(code) % 128}.")
        if is_host:
            import asyncio

            from deskhand.linux.daemon.backends import repair_host
            from deskhand.linux.host.session import HostSession

            asyncio.run(repair_host(HostSession(paths, Children())))


def _clean_up(paths: DesktopPaths, lock_inode: int) -> None:
    with suppress(OSError):
        # If our folder was deleted, what is there now belongs to another desktop.
        if paths.life_lock.stat().st_ino == lock_inode:
            paths.socket.unlink(missing_ok=True)
            paths.keeper_socket.unlink(missing_ok=True)
            shutil.rmtree(paths.session, ignore_errors=True)
            remove_stale_locks(paths.home)


if __name__ == "__main__":
    main(sys.argv[1])
