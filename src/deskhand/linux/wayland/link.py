"""The link to the compositor, which can be installed, fall silent and return at any time."""

from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager

from deskhand.backend.types import Picture
from deskhand.linux.wayland.compositor.find import find_compositor
from deskhand.linux.wayland.compositor.protocol import Compositor, WindowStack


class CompositorLink:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._compositor: Compositor | None = None
        self.stack: WindowStack | None = None
        self.keeps_focus = False
        """Whether it promised so for the latest action or launch."""

        self.focus_losses = 0
        """How often it failed to give the focus back."""

        self._its_losses: int | None = None

    async def refresh(self) -> None:
        compositor = await self._find()
        self.stack = await compositor.stack() if compositor else None
        if self.stack:
            # Its own count may be older than we are, and starts anew when it is loaded again.
            before, self._its_losses = self._its_losses, self.stack.losses
            if before is not None:
                self.focus_losses += self._its_losses - (
                    before if before <= self._its_losses else 0
                )

    @asynccontextmanager
    async def keeping_focus(self, pids: Collection[int]) -> AsyncIterator[bool]:
        if not (compositor := await self._find()):
            yield False
            return
        async with compositor.keeping_focus(pids) as self.keeps_focus:
            yield self.keeps_focus

    async def capture(self, number: int) -> Picture | None:
        return await self._compositor.capture(number) if self._compositor else None

    def close(self) -> None:
        if self._compositor:
            self._compositor.close()

    async def _find(self) -> Compositor | None:
        if not self._compositor and (found := await find_compositor(self._environment)):
            if self._compositor:  # Another call was quicker.
                found.close()
            else:
                self._compositor = found
        return self._compositor
