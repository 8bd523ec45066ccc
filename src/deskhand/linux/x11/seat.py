"""What the X11 backend needs of a seat, which gives input in front or in the background."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from deskhand.backend.protocols import Hands
from deskhand.backend.types import Window
from deskhand.linux.toolkits.base import Toolkit
from deskhand.linux.toolkits.routes import Routes


@dataclass(frozen=True)
class Target:
    window: Window
    toolkit: Toolkit | None
    taken: Callable[[], Awaitable[None]]
    """Returns once the app has worked through the input so far."""

    settled: Callable[[], Awaitable[object]]


class Seat(Protocol):
    """How a desktop's input reaches its windows."""

    is_persons: bool

    def hands(self, target: Target) -> AbstractAsyncContextManager[Hands]: ...

    def routes(self, window: Window, toolkit: Toolkit) -> Routes: ...

    def expect_windows(self) -> None:
        """The app that is being worked is about to be given a reason to open one."""

    def launching(self, running: list[Window]) -> AbstractContextManager[None]:
        """`running` are the windows that the app has already."""

    def follows_input(self, window: Window) -> bool:
        """Whether this new window is the agent's doing."""

    def waiting_for_app(self) -> AbstractContextManager[None]:
        """Within, an app works through what it was given."""

    async def calm(self) -> None:
        """Returns once what the agent's input disturbed has been put back."""

    def focus_losses(self) -> int:
        """How often that came too late, or failed."""

    def owns_popups(self, window: Window) -> bool:
        """Whether the open popups of this window's app are this window's."""

    def keep_current(self, window: Window) -> bool:
        """Keeps its tree and pixels up to date while covered. True if it must redraw first."""

    def may_close(self, window: Window) -> bool:
        """Not one that the person is in."""

    def holds_work(self) -> bool:
        """Whether something would be lost with this process."""

    def close(self) -> None: ...
