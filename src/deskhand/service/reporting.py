"""Standard output goes to the command that started the desktop, which reads until it closes."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from deskhand import wire
from deskhand.errors import ToolError


def begin(descriptor: int) -> None:
    os.dup2(descriptor, sys.stdout.fileno())
    os.close(descriptor)


def progress(step: str) -> None:
    _say(f"{wire.PROGRESS}{step}")


def finish() -> None:
    begin(os.open(os.devnull, os.O_WRONLY))


@contextmanager
def problems() -> Iterator[None]:
    try:
        yield
    except ToolError as error:
        _say(error.message)
    except SystemExit:
        _say("It was asked to stop.")
    except Exception as error:
        traceback.print_exc()
        _say(f"{type(error).__name__}: {error}.")


def _say(line: str) -> None:
    with suppress(BrokenPipeError):  # The command was killed, and the next one will attach.
        os.write(sys.stdout.fileno(), f"{line}\n".encode(errors="replace"))
