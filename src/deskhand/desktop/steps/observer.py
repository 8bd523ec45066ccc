"""What a sequence tells of its steps, beyond their actions."""

from deskhand.backend.types import Window
from deskhand.desktop.observer import Observer
from deskhand.desktop.snapshot import Snapshot
from deskhand.desktop.steps.model import ToolStep


class StepObserver(Observer):
    """This one takes no notice."""

    async def checked(self, step: ToolStep, window: Window | None) -> None:
        """It has acted, and what it expected has held in that window."""

    async def passed_over(self, before: Snapshot, step: ToolStep, place: str | None) -> None:
        """It sent nothing: the element at `place` was as expected already, or there was none."""
