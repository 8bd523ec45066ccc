"""What the tools tell of their work as they do it. A routine is recorded from this."""

from typing import TYPE_CHECKING, Literal

from deskhand.backend.types import Direction, Window
from deskhand.desktop.action import Action
from deskhand.errors import ToolError
from deskhand.tree.node import Node

if TYPE_CHECKING:
    from deskhand.desktop.actions.work import Work


class Observer:
    """This one takes no notice."""

    def opening(self) -> None: ...

    def opened(self, what: Literal["open", "visit"], names: list[str]) -> None:
        """An app or some pages, whose window is now the target."""

    async def acting(self, work: "Work", step: Action) -> None: ...

    def acted(self, work: "Work") -> None:
        """Once the step's effect has been waited for."""

    async def failed(self, work: "Work", error: ToolError) -> None: ...

    async def scrolling(
        self, work: "Work", element_id: str | None, direction: Direction, views: float
    ) -> None: ...

    def waited(self, seconds: float, until: str | None = None, gone: str | None = None) -> None:
        """Only if what it waited for came about."""

    def shown(self, window: Window, node: Node) -> None:
        """A reply holds it."""
