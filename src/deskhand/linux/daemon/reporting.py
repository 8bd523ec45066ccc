"""Standard output goes to the command that started the desktop, which reads until it closes."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from deskhand import logs
from deskhand.errors import ToolError
from deskhand.linux.daemon.handover import PROGRESS
from deskhand.linux.process import presence


def begin(descriptor: int) -> None:
    os.dup2(descriptor, sys.stdout.fileno())
    os.close(descriptor)


def progress(step: str) -> None:
    _say(f"{PROGRESS}{step}")


def finish() -> None:
    begin(os.open(os.devnull, os.O_WRONLY))


def leaving(lock: int, cause: str) -> None:
    presence.record_cause(lock, cause)
    logs.note("desktop.stopped", cause=cause)


@contextmanager
def problems(lock: int) -> Iterator[None]:
    try:
        yield
        return
    except ToolError as error:
        cause = error.message
    except SystemExit:
        cause = "It was asked to stop."
    except OSError as error:
        cause = f"The system refused: {error}."
    except Exception as error:
        logs.unexpected(error)
        cause = f"Deskhand itself failed ({type(error).__name__})."
    leaving(lock, cause)
    _say(cause)


def _say(line: str) -> None:
    with suppress(BrokenPipeError):  # The command was killed, and the next one will attach.
        os.write(sys.stdout.fileno(), f"{line}\n".encode(errors="replace"))
