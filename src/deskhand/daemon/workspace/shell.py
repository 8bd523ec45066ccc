"""Starts programs in the workspace, where they reach the desktop's screen."""

import asyncio
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from deskhand.backend.session import DesktopSession
from deskhand.errors import Unavailable


@dataclass(frozen=True)
class Shell:
    session: DesktopSession
    folder: Path

    def start(
        self, command: Sequence[str], variables: Mapping[str, str], output: int
    ) -> tuple[subprocess.Popen[bytes], asyncio.Future[None]]:
        """The process, and a future for its end. `output` is a pipe or a terminal."""
        environment = {**self.session.environment, **variables}
        ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        try:
            self.folder.mkdir(exist_ok=True)
            process = self.session.start_program(
                command, environment, self.folder, output, lambda: ended.set_result(None)
            )
        except (OSError, ValueError) as error:
            raise Unavailable(f"{command[0]} cannot start: {error}.") from None
        return process, ended
