"""Starts programs in the workspace, with the desktop's display and buses."""

import asyncio
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from deskhand.errors import Unavailable
from deskhand.linux.private.session import ACCESSIBILITY_VARIABLES
from deskhand.linux.process.children import Children


@dataclass(frozen=True)
class Shell:
    children: Children
    environment: Mapping[str, str]
    folder: Path

    def start(
        self, command: Sequence[str], variables: Mapping[str, str], output: int
    ) -> tuple[subprocess.Popen[bytes], asyncio.Future[None]]:
        """The process, and a future for its end. `output` is a pipe or a terminal."""
        environment = {**self.environment, **ACCESSIBILITY_VARIABLES, **variables}
        try:
            self.folder.mkdir(exist_ok=True)
            process = self.children.start(command, environment, self.folder, output=output)
        except (OSError, ValueError) as error:
            raise Unavailable(f"{command[0]} cannot start: {error}.") from None
        ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.children.when_ended(process, lambda: ended.set_result(None))
        return process, ended
