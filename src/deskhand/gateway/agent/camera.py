"""Keeps a picture of each step's window, while the task goes on."""

import asyncio
import base64
import sqlite3
from contextlib import suppress
from dataclasses import dataclass

from deskhand.errors import ToolError
from deskhand.gateway.chat.pictures import MOST_BYTES, StepPictures
from deskhand.gateway.chat.run import Run
from deskhand.ipc.client import DesktopClient
from deskhand.ipc.results import TakeStepPicture


@dataclass
class StepCamera:
    run: Run
    pictures: StepPictures
    _taking: asyncio.Task[None] | None = None

    async def begin(self, client: DesktopClient, step_id: int) -> None:
        self._taking = asyncio.create_task(self._take(client, step_id))
        await asyncio.sleep(0)  # So that the desktop is asked for it before the next step.

    async def finish(self) -> None:
        """If this is cancelled, so is the picture."""
        taking, self._taking = self._taking, None
        if taking:
            await taking

    async def _take(self, client: DesktopClient, step_id: int) -> None:
        # A step stands without its picture. A request to a stopped desktop could start it again.
        with suppress(ToolError, ValueError, sqlite3.Error):
            picture = await client.request(TakeStepPicture()) if client.is_connected else None
            if picture and len(jpeg := base64.b64decode(picture.image)) <= MOST_BYTES:
                self.pictures.add(self.run.session_key, step_id, jpeg)
                self.run.amend(step_id, window=picture.window)
