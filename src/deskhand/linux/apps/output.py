"""What an app prints as it starts, which says why if it ends there."""

import asyncio
import os
import re
from contextlib import suppress

_KEPT_BYTES = 2**14
_MOST_LINES = 4
_LONGEST = 600
_END_SECONDS = 0.3
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class StartOutput:
    """Reads a pipe to its end, since an app would block on a full one, and die on a closed one."""

    def __init__(self, pipe: int) -> None:
        self._pipe = pipe
        self._kept: bytes | None = b""
        self._ended = asyncio.Event()
        asyncio.get_running_loop().add_reader(pipe, self._receive)

    def forget(self) -> None:
        """From now on, the app may print what is on its screen."""
        self._kept = None

    async def last_words(self) -> str:
        with suppress(TimeoutError):  # A child of the app may hold the pipe open.
            await asyncio.wait_for(self._ended.wait(), _END_SECONDS)
        text = _COLOUR.sub("", (self._kept or b"").decode(errors="replace"))
        lines = [line for line in text.splitlines() if line.strip()]
        # The frames of a stack trace are indented, and its reason is not.
        lines = [line for line in lines if not line[0].isspace()] or lines
        said = "\n".join(list(dict.fromkeys(map(str.strip, lines)))[-_MOST_LINES:])
        return said if len(said) <= _LONGEST else "…" + said[-_LONGEST:]

    def _receive(self) -> None:
        if not (chunk := os.read(self._pipe, _KEPT_BYTES)):
            asyncio.get_running_loop().remove_reader(self._pipe)
            os.close(self._pipe)
            self._ended.set()
        elif self._kept is not None:
            self._kept = (self._kept + chunk)[-_KEPT_BYTES:]
