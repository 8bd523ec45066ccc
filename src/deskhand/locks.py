"""The one lock between processes, and waiting with a deadline."""

import fcntl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

_POLL_SECONDS = 0.01


def within(seconds: float, condition: Callable[[], object]) -> bool:
    """Whether `condition` came true in time. The kernel's own wait for a lock has no deadline."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


@contextmanager
def exclusive(path: Path, seconds: float) -> Iterator[None]:
    with path.open("a") as file:

        def take() -> bool:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            return True

        if not within(seconds, take):
            raise BlockingIOError(f"another deskhand command has held {path} for {seconds:g} s")
        yield
