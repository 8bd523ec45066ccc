"""`python -m deskhand.service NAME`: a desktop process, and a keeper that cleans up after it.

Each of the two adopts orphans and ends all its descendants when the other goes, so nothing is left
running when either is killed. On the person's own desktop the apps stay, and the keeper repairs the
display instead.
"""

import os
import shutil
import signal
import sys
import traceback
from contextlib import suppress

from deskhand import presence
from deskhand.errors import ToolError
from deskhand.linux.host.session import HostSession
from deskhand.linux.processes import (
    Children,
    adopt_orphans,
    end_descendants,
    signal_when_parent_ends,
)
from deskhand.linux.session import Session
from deskhand.paths import HOST, DesktopPaths
from deskhand.presence import Role


def main(name: str) -> None:
    if os.fork():
        return  # The command that started us must not have a child that outlives it.
    paths, is_host = DesktopPaths(name), name == HOST
    os.chdir("/")  # Else we would keep the caller's folder from being unmounted.
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    with paths.life_lock.open("a") as lock:
        try:
            for role in Role:
                presence.claim(lock, role)
        except BlockingIOError:
            return  # A command that was killed as it started this desktop got there first.
        presence.release(lock, Role.DESKTOP)
        keeper = os.getpid()
        try:
            if not is_host:
                adopt_orphans()
            if desktop := os.fork():
                _keep(desktop, paths, is_host)
            else:
                presence.claim(lock, Role.DESKTOP)
                _be_desktop(paths, keeper, is_host)
        except ToolError as error:
            print(error.message, flush=True)
        except Exception as error:
            traceback.print_exc()
            print(f"{type(error).__name__}: {error}.", flush=True)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            if not is_host:
                end_descendants()
            _clean_up(paths, lock_inode=os.fstat(lock.fileno()).st_ino)
            os._exit(0)  # With the lock still held: its release says that we are gone.


def _keep(desktop: int, paths: DesktopPaths, is_host: bool) -> None:
    def pass_on(*_: object) -> None:
        with suppress(ProcessLookupError):
            os.kill(desktop, signal.SIGTERM)

    signal.signal(signal.SIGTERM, pass_on)
    _close_output()
    while os.WIFSTOPPED(status := os.waitpid(desktop, os.WUNTRACED if is_host else 0)[1]):
        os.kill(desktop, signal.SIGCONT)  # It may be holding the person's keyboard.
    if os.WIFSIGNALED(status):
        print(f"The desktop process was ended by signal {os.WTERMSIG(status)}.", file=sys.stderr)
        if is_host:
            import asyncio

            from deskhand.linux.desktops import repair_host

            asyncio.run(repair_host(HostSession(paths, Children())))


def _be_desktop(paths: DesktopPaths, keeper: int, is_host: bool) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal_when_parent_ends(signal.SIGTERM)
    if os.getppid() != keeper:
        return
    if not is_host:
        adopt_orphans()
    children = Children()
    session = HostSession(paths, children) if is_host else Session(paths, children)
    # Imported only now, while the X server starts.
    from deskhand.service.lifetime import run

    try:
        run(paths, session, children, on_ready=_close_output)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        session.end_apps()


def _clean_up(paths: DesktopPaths, lock_inode: int) -> None:
    with suppress(OSError):
        # If our folder was deleted, what is there now belongs to another desktop.
        if paths.life_lock.stat().st_ino == lock_inode:
            paths.socket.unlink(missing_ok=True)
            shutil.rmtree(paths.session, ignore_errors=True)


def _close_output() -> None:
    """Tells the command that started us that there is nothing more to wait for."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    main(sys.argv[1])
