"""What the tools tell of their work as they do it. A routine is recorded from this."""

from collections.abc import Awaitable, Callable
from typing import Literal

from deskhand.backend.types import Direction, Window
from deskhand.desktop.action import Action
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import ToolError
from deskhand.tree.node import Node

Opening = Literal["open", "open-file", "visit"]


class Observer:
    """This one takes no notice. A snapshot is None once its window has closed."""

    def opening(self) -> None: ...

    def opened(self, what: Opening, names: list[str], opener: str = "") -> None:
        """An app, a file in that app, or some pages, whose window is now the target."""

    async def acting(self, before: Snapshot, action: Action) -> None: ...

    def acted(self, after: Snapshot | None) -> None:
        """Once the action's effect has been waited for."""

    async def failed(
        self, error: ToolError, look_again: Callable[[], Awaitable[Snapshot | None]]
    ) -> None: ...

    async def scrolling(
        self, before: Snapshot, element_id: str | None, direction: Direction, views: float
    ) -> None: ...

    def waited(self, seconds: float, until: str | None = None, gone: str | None = None) -> None:
        """Only if what it waited for came about."""

    def shown(self, window: Window, node: Node) -> None:
        """A reply holds it."""
