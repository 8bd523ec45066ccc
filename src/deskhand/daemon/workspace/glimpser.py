"""Has previews and pictures decoded apart from the desktop, which a bad file must not hold up."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import suppress
from typing import Any, BinaryIO, Literal

from deskhand.errors import Code, ToolError
from deskhand.ipc.messages import FilePicture
from deskhand.ipc.results import Glimpse
from deskhand.text import brief

_SECONDS = 20
_START_BYTES = 2**17


class Glimpser:
    def __init__(self) -> None:
        self._one_at_a_time = asyncio.Lock()

    async def glimpse(self, file: BinaryIO, path: str) -> Glimpse:
        """Empty if the file cannot be read within the limits."""
        with suppress(ToolError):
            return Glimpse(**await self._decode("glimpse", file, path))
        return Glimpse()

    async def picture(self, file: BinaryIO, path: str) -> FilePicture | None:
        """None if it is no image. Raises ToolError if it cannot be read within the limits."""
        # Each image format has a zero among its headers, so a text needs no process.
        if b"\0" not in os.pread(file.fileno(), _START_BYTES, 0):
            return None
        found = await self._decode("picture", file, path)
        return FilePicture(**found) if found else None

    async def _decode(
        self, what: Literal["glimpse", "picture"], file: BinaryIO, path: str
    ) -> dict[str, Any]:
        command = [sys.executable, "-P", "-m", "deskhand.daemon.workspace.glimpses", what, path]
        # openpyxl loads numpy, which would reserve memory for a thread on each core.
        variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        async with self._one_at_a_time:
            # Not asyncio's subprocess, which must be the one to reap its child.
            process = subprocess.Popen(command, stdin=file, stdout=subprocess.PIPE, env=variables)
            deadline = asyncio.get_running_loop().call_later(_SECONDS, process.kill)
            try:
                output, _ = await asyncio.to_thread(process.communicate)
            finally:
                deadline.cancel()
                process.kill()
        if not output.endswith(b"\n"):
            cause = f"{brief(path, 200)} is damaged, or takes too much memory or time to read."
            raise ToolError(Code.INVALID_ARGUMENT, cause)
        answer: dict[str, Any] = json.loads(output)
        if "problem" in answer:
            raise ToolError(Code.INVALID_ARGUMENT, answer["problem"])
        return answer
