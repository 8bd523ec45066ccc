"""A LibreOffice window's elements: its document from the model, and the rest through AT-SPI."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from deskhand.backend.types import Handle, ReadScope, Window
from deskhand.errors import Code, ToolError
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.elements import Surroundings, WindowElements
from deskhand.linux.atspi_protocol.roles import Role
from deskhand.linux.office.link import OfficeLink
from deskhand.text import fold
from deskhand.tree.node import Node

POLL_SECONDS = 0.1
_FEWEST_IN_A_STATUS_BAR = 3


class OfficeElements(WindowElements):
    """Each kind of document has a subclass, whose `_graft` fills in the document's node."""

    def __init__(
        self,
        window: Window,
        frame: Ref,
        surroundings: Surroundings,
        link: OfficeLink,
        windows: Callable[[], list[Window]],
    ) -> None:
        super().__init__(window, frame, surroundings)
        self._link = link
        self._windows = windows

    async def read(self, scope: ReadScope, root: Handle | None = None) -> Node | None:
        """A dialog can leave the toolbars off and the status bar bare, until their timer is due."""
        window = await super().read(scope, root)
        fields = _status_fields(window) if window and not root else None
        if fields is not None and len(fields) < _FEWEST_IN_A_STATUS_BAR:
            self.lags_until = time.monotonic() + POLL_SECONDS
        return window

    def _note_lag(self, window: Node, view: dict[str, Any]) -> None:
        """A sidebar or toolbar that comes up starts their timer anew, as the status bar shows."""
        lag = view.get("lag", 0)
        is_whole = _bring_up_to_date(window, view.get("status", ()))
        if not is_whole or (view.get("is_recent") and self._is_status_stale(window, view)):
            lag = max(lag, POLL_SECONDS)
        self.lags_until = max(self.lags_until, time.monotonic() + lag)

    def _is_status_stale(self, window: Node, view: dict[str, Any]) -> bool:
        return False

    async def _ask(self, operation: str, **arguments: object) -> Any:
        return await self._link.ask(self._window, operation, **arguments)

    async def _edit(self, operation: str, **arguments: object) -> Any:
        """For whatever changes the document or its selection, which a dialog may be working on."""
        own = self._window
        if any(
            each.modal and each.pid == own.pid and each.owner in (own.number, None)
            for each in self._windows()
        ):
            raise ToolError(
                Code.NOT_ACTIONABLE,
                f"Window {own.stable_id} is held by a dialog, so nothing was changed.",
                "Read it and answer it first.",
            )
        self._expect_windows()
        return await self._ask(operation, **arguments)


def _status_fields(window: Node) -> list[Node] | None:
    """None without a status bar."""
    bars = [e for e in window.walk() if e.handle and e.handle.role == Role.STATUS_BAR]
    return [each for bar in bars for each in bar.walk() if each.name] if bars else None


def _bring_up_to_date(window: Node, status: Sequence[list[str]]) -> bool:
    """Gives the bar's fields what its timer is about to. False if one of them was not found."""
    if not status or (fields := _status_fields(window)) is None:
        return True
    for *past, text in status:
        outdated = set(map(fold, past))
        for field in fields:
            field.name = text.strip() if fold(field.name) in outdated else field.name
    return {fold(texts[-1]) for texts in status} <= {"", *(fold(each.name) for each in fields)}
