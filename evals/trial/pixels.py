"""The pixels arm: a batch of xdotool commands, and then a picture of the whole screen."""

import asyncio
import shlex
import sys
import time
from pathlib import Path

from deskhand.errors import ToolError
from deskhand.ipc.client import DesktopClient
from deskhand.ipc.messages import RunCommand
from deskhand.linux.apps import browsers
from deskhand.linux.apps.entries import InstalledApps
from evals.task import Stage

_SECONDS = 120
_APPS = {
    ".xlsx .csv": "libreoffice-calc",
    ".docx": "libreoffice-writer",
    ".pptx": "libreoffice-impress",
    ".xcf .png .jpg": "gimp",
    ".avi .mp3": "vlc",
    ".pdf": "evince",
    ".txt": "mousepad",
}
# It runs in the desktop, which alone can reach the X server. A caret's blinking is no change.
_SETTLE = """
import sys, time
from PIL import ImageChops, ImageGrab
last, since = ImageGrab.grab(), time.monotonic()
deadline = since + 8
while time.monotonic() < min(since + 1, deadline):
    time.sleep(0.25)
    now = ImageGrab.grab()
    left, _, right, _ = ImageChops.difference(last, now).getbbox() or (0, 0, 0, 0)
    last, since = now, time.monotonic() if right - left > 4 else since
for path in sys.argv[1:]:
    last.save(path)
"""


class BatchFailed(Exception):
    pass


class Screen:
    def __init__(self, stage: Stage, client: DesktopClient) -> None:
        self._stage = stage
        self._client = client

    async def batch(self, lines: str, picture: Path) -> str:
        """Returns what its commands printed. It stops at one that fails."""
        printed = []
        for line in lines.splitlines():
            try:
                printed.append(await self._do(shlex.split(line)))
            except (BatchFailed, ToolError, ValueError) as error:
                printed.append(f"Stopped at `{line}`: {error}")
                break
        taken = self._stage.home / ".screen.png"
        await self._settle(str(taken))
        picture.write_bytes(taken.read_bytes())
        return "\n".join(filter(None, printed))

    async def _do(self, words: list[str]) -> str:
        match words:
            case ["xdotool", *arguments] if "exec" not in arguments:
                return await self._run(shlex.join(words))
            case ["sleep", seconds]:
                await asyncio.sleep(min(float(seconds), _SECONDS))
            case ["settle"]:
                await self._settle()
            case ["open", file]:
                ending = Path(file).suffix
                apps = (app for endings, app in _APPS.items() if ending in endings.split())
                await self._launch(next(apps, "nautilus"), [file])
            case ["launch", app, *files]:
                await self._launch(app, files)
            case [_, *_]:
                raise BatchFailed("A line starts with xdotool, sleep, settle, open or launch.")
        return ""

    async def _launch(self, app: str, files: list[str]) -> None:
        """With the profile and the variables that the tools would give it."""
        home, entry = self._stage.home, InstalledApps().find(app)
        paths = [home / "workspace" / Path(each.replace("~", str(home), 1)) for each in files]
        if missing := [path for path in paths if not path.exists()]:
            raise BatchFailed(f"There is no {missing[0]}.")
        command = [*browsers.command_for(entry, home, [], new_window=False), *map(str, paths)]
        variables = browsers.VARIABLES | ({"GIO_USE_VFS": "gvfs"} if entry.manages_files else {})
        start = ["setsid", "--fork", "env", *(f"{k}={v}" for k, v in variables.items()), *command]
        before = await self._windows()
        await self._run(f"{shlex.join(start)} >/dev/null 2>&1")
        # An app that runs already may show nothing new.
        is_running = any(bundle_id == entry.app.bundle_id for bundle_id, _ in before)
        deadline = time.monotonic() + (15 if is_running else _SECONDS)
        while await self._windows() <= before and time.monotonic() < deadline:
            await asyncio.sleep(0.3)
        await self._settle()

    async def _windows(self) -> set[tuple[str, str]]:
        windows = (await self._stage.desktop.list_windows()).windows
        return {(window.bundle_id, window.title) for window in windows}

    async def _settle(self, *picture: str) -> None:
        await self._run(shlex.join([sys.executable, "-c", _SETTLE, *picture]))

    async def _run(self, line: str) -> str:
        verdict, _, output = (await self._client.request(RunCommand(line, _SECONDS))).partition(
            "\n"
        )
        if verdict != "Exit status 0.":
            raise BatchFailed(f"{verdict} {output}")
        return output
