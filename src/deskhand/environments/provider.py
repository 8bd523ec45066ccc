"""What the Gateway needs of a place where desktops run. Each method raises ToolError."""

from collections.abc import Callable, Collection
from typing import Protocol

from deskhand.ipc.client import Channel

Report = Callable[[str], None]


class Provider(Protocol):
    async def start(self, name: str, report: Report) -> None:
        """Returns once it can be reached. After a failure or a cancel, `stop` clears up."""

    async def connect(self, name: str) -> Channel | None:
        """None if it is not running. It never starts one, so it also finds one again."""

    async def why_stopped(self, name: str) -> str: ...

    async def stop(self, name: str) -> None:
        """Its home stays."""

    async def remove(self, name: str) -> None:
        """Stops it, and deletes its home."""

    async def remove_orphans(self, known: Collection[str]) -> None:
        """Stops those that this Gateway started and no longer knows. Their homes stay.

        `known` may grow meanwhile, so it is read only after they have been listed.
        """
