"""`python -m deskhand.service NAME`: a desktop process, and a keeper that cleans up after it.

Each of the two adopts orphans and ends all its descendants when the other goes, so nothing is left
running when either is killed.
"""

import fcntl
import os
import shutil
import signal
import sys
import traceback

from deskhand.errors import ToolError
from deskhand.linux.processes import (
    Children,
    adopt_orphans,
    end_descendants,
    signal_when_parent_ends,
)
from deskhand.linux.session import Session
from deskhand.paths import DesktopPaths


def main(name: str) -> None:
    if os.fork():
        return  # The command that started us must not have a child that outlives it.
    paths = DesktopPaths(name)
    with paths.life_lock.open("a") as lock:
        # Waits for an earlier desktop of this name to finish leaving.
        fcntl.flock(lock, fcntl.LOCK_EX)
        adopt_orphans()
        try:
            if desktop := os.fork():
                _keep(desktop)
            else:
                _be_desktop(paths)
        except ToolError as error:
            print(error.message, flush=True)
        except Exception:
            traceback.print_exc()
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            paths.socket.unlink(missing_ok=True)
            end_descendants()
            shutil.rmtree(paths.session, ignore_errors=True)


def _keep(desktop: int) -> None:
    _close_output()
    signal.signal(signal.SIGTERM, lambda *_: os.kill(desktop, signal.SIGTERM))
    os.waitpid(desktop, 0)


def _be_desktop(paths: DesktopPaths) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal_when_parent_ends(signal.SIGTERM)
    adopt_orphans()
    children = Children()
    session = Session(paths, children)
    # Imported only now, while the X server starts.
    from deskhand.service.lifetime import run

    run(paths, session, children, on_ready=_close_output)


def _close_output() -> None:
    """Tells the command that started us that there is nothing more to wait for."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    main(sys.argv[1])
