"""The Gateway's and the desktops' logs: one JSON object a line, in a file of bounded size.

Only fields that the caller chose are written. An exception's message and a library's own words are
not, because either may quote a secret or what is on a screen.
"""

import json
import logging
import os
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from deskhand.errors import ToolError

FORMAT = 1
MOST_BYTES = 4 * 2**20

_log = logging.getLogger("deskhand")
_log.addHandler(logging.NullHandler())  # A program that only uses the API hears nothing.


def write_to(descriptor: int) -> None:
    """From now on, for the whole process. A file must be open for reading and appending."""
    handler = _BoundedFile(descriptor)
    handler.setFormatter(JsonLines())
    logging.getLogger().addHandler(handler)
    logging.captureWarnings(True)
    _log.setLevel(logging.INFO)


def note(event: str, **fields: object) -> None:
    _log.info(event, extra={"fields": fields})


def warn(event: str, **fields: object) -> None:
    _log.warning(event, extra={"fields": fields})


def unexpected(error: BaseException) -> None:
    _log.error("unexpected", exc_info=error, extra={"fields": {}})


@contextmanager
def tool_call(name: str, **fields: object) -> Iterator[None]:
    start, code = time.monotonic(), "OK"
    try:
        yield
    except BaseException as error:
        code = error.code if isinstance(error, ToolError) else type(error).__name__
        raise
    finally:
        note("tool", name=name, code=code, ms=round((time.monotonic() - start) * 1000), **fields)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "v": FORMAT,
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
        }
        if record.name == _log.name:
            line |= {"event": record.msg, **vars(record)["fields"]}
        else:
            line |= {"event": "library", "at": f"{record.pathname}:{record.lineno}"}
        if record.exc_info and (error := record.exc_info[1]):
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            frames = traceback.extract_tb(error.__traceback__)
            line["error"] = type(error).__name__
            line["trace"] = [f"{each.filename}:{each.lineno} {each.name}" for each in frames]
        return json.dumps(line)


class _BoundedFile(logging.Handler):
    """Drops the older half when it is full. A confined desktop cannot rotate its log by name."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._file = descriptor

    def emit(self, record: logging.LogRecord) -> None:
        lines = f"{self.format(record)}\n".encode()
        with suppress(OSError):  # A full disk costs the line, and nothing else.
            if (size := os.fstat(self._file).st_size) + len(lines) > MOST_BYTES:
                newer = os.pread(self._file, MOST_BYTES // 2, max(0, size - MOST_BYTES // 2))
                lines, size = newer.partition(b"\n")[2] + lines, 0
                os.ftruncate(self._file, 0)
            if (written := os.write(self._file, lines)) < len(lines):
                os.ftruncate(self._file, size + lines.rfind(b"\n", 0, written) + 1)
