"""The link to GNOME Shell, through the extension in `extension/`."""

import asyncio
import io
import json
from collections.abc import Collection
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any

from deskhand.backend.types import Picture
from deskhand.linux.dbus import BusCall, BusConnection, Gone, Hung
from deskhand.linux.wayland.compositor.protocol import WindowStack, renewed

SHELL = "org.gnome.Shell"


class GnomeShell:
    def __init__(self, bus: BusConnection) -> None:
        self._bus = bus

    async def loaded_checksum(self) -> str | None:
        """Of the extension that runs, if one does. It tells this to any process."""
        checksum: str | None = await self._ask("Installation")
        return checksum

    async def stack(self) -> WindowStack | None:
        listing = await self._ask("List")
        return WindowStack.of(json.loads(listing)) if listing else None

    async def capture(self, number: int) -> Picture | None:
        png, stack = await self._ask("Capture", "u", number), await self.stack()
        window = stack and next((each for each in stack.windows if each.number == number), None)
        if not (png and window):
            return None
        return await asyncio.to_thread(_picture, png, window.bounds.width, window.bounds.height)

    def keeping_focus(self, pids: Collection[int]) -> AbstractAsyncContextManager[bool]:
        return renewed(lambda: self._ask("KeepFocus", "au", list(pids)))

    def close(self) -> None:
        self._bus.close()

    async def _ask(self, member: str, signature: str = "", *body: object) -> Any:
        with suppress(Gone, Hung):
            call = BusCall("org.deskhand.Shell1", member, signature, body)
            return await self._bus.ask(SHELL, "/org/deskhand/Shell", call)
        return None


def _picture(png: bytes, width: int, height: int) -> Picture:
    """A scaled screen has more pixels than the bounds say."""
    from PIL import Image  # Only a screenshot pays for this import.

    image, saved = Image.open(io.BytesIO(png)), io.BytesIO()
    if image.size == (width, height):
        return Picture(png, width, height)
    image.resize((width, height)).save(saved, "PNG", compress_level=1)
    return Picture(saved.getvalue(), width, height)
