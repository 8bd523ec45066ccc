"""Has a file's preview made apart from the desktop, which a bad file must not hold up."""

import asyncio
import json
import os
import subprocess
import sys
from typing import BinaryIO

from deskhand.ipc.results import Glimpse

_SECONDS = 20


class Glimpser:
    def __init__(self) -> None:
        self._one_at_a_time = asyncio.Lock()

    async def glimpse(self, file: BinaryIO, path: str) -> Glimpse:
        """Empty if the file cannot be read within the limits."""
        command = [sys.executable, "-P", "-m", "deskhand.daemon.workspace.glimpses", path]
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
        return Glimpse(**json.loads(output)) if output.endswith(b"\n") else Glimpse()
