"""A desktop's links, one to each LibreOffice that runs on it, and which windows they serve."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from deskhand.backend.types import Window
from deskhand.errors import Code, InternalError, ToolError
from deskhand.linux.apps.launcher import AppStarter
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.elements import Surroundings, WindowElements
from deskhand.linux.dbus import Gone, Hung
from deskhand.linux.office.elements import POLL_SECONDS, OfficeElements
from deskhand.linux.office.link import LinkLost, OfficeLink, is_running, is_within_reach
from deskhand.linux.office.prose import ImpressElements, WriterElements
from deskhand.linux.office.spreadsheet import SpreadsheetElements
from deskhand.text import brief

_WAITS_FOR_A_DIALOG = 10

# By the kinds of `child/documents.py`.
_ELEMENTS: dict[str, type[OfficeElements]] = {
    "spreadsheet": SpreadsheetElements,
    "text": WriterElements,
    "presentation": ImpressElements,
}


class Offices:
    def __init__(self, starter: AppStarter, windows: Callable[[], list[Window]]) -> None:
        self._starter = starter
        self._windows = windows
        self._links: dict[int, OfficeLink] = {}

    async def elements(
        self,
        window: Window,
        frame: Ref,
        surroundings: Surroundings,
        around: type[WindowElements] = WindowElements,
    ) -> OfficeElements | None:
        """None where AT-SPI has to serve alone. `around` works the rest of the window."""
        if window.dialog or not frame.peer.toolkit.has_office_model:
            return None
        if not (link := self._link(window.pid)):
            return None
        with suppress(LinkLost, Gone, InternalError):
            if elements := _ELEMENTS.get(await link.ask(window, "documents.kind")):
                if not issubclass(elements, around):
                    elements = type(elements.__name__, (elements, around), {})
                return elements(window, frame, surroundings, link, self._windows)
        return None

    async def check_free(self, window: Window) -> None:
        """A dialog that lets one point at cells takes the clicks, and locks all the workbooks.

        It hides when another document gets the focus, so this must come first.
        """
        dialogs = [each for each in self._windows() if each.pid == window.pid and each.dialog]
        if dialogs and await self._is_locked(window):
            named = " or ".join(f"{brief(each.title)} ({each.stable_id})" for each in dialogs)
            raise ToolError(
                Code.NOT_ACTIONABLE,
                f"Every workbook is held by the dialog {named}, so nothing was sent.",
                "Answer or close it first. Its fields take addresses by fill.",
            )

    async def _check_free_in_front(self, window: Window) -> None:
        """If such a dialog was hidden, it comes back with its own workbook."""
        for _ in range(_WAITS_FOR_A_DIALOG):
            if not await self._is_locked(window):
                return
            await self.check_free(window)
            await asyncio.sleep(POLL_SECONDS)
        raise ToolError(
            Code.NOT_ACTIONABLE,
            "Every workbook is held by a dialog that Calc has hidden, so nothing was sent.",
            "Act in the workbook where it was opened, which brings it back. Then answer it.",
        )

    async def _is_locked(self, window: Window) -> bool:
        return not window.dialog and bool(await self._ask(window, "calc.is_locked"))

    @asynccontextmanager
    async def answering(self, window: Window) -> AsyncIterator[None]:
        """Some dialogs act on whichever document last had the focus, and not on their own."""
        windows = {each.number: each for each in self._windows() if each.pid == window.pid}
        owner = window
        for _ in windows:
            owner = windows.get(owner.owner or 0, owner) if owner.dialog else owner
        if owner.dialog or not window.dialog:
            await self._check_free_in_front(window)
            yield
            return
        await self._make_current(owner)
        try:
            yield
        finally:
            # On the person's desktop, they may be at work in another.
            for each in self._windows():
                is_another = each.pid == owner.pid and each.number != owner.number
                if is_another and each.active and not each.dialog:
                    await self._make_current(each)

    async def _make_current(self, window: Window) -> None:
        await self._ask(window, "documents.make_current")

    async def _ask(self, window: Window, operation: str) -> object:
        """None if no link serves it."""
        if window.pid in self._links and (link := self._link(window.pid)):
            with suppress(LinkLost, Gone, Hung, InternalError):
                return await link.ask(window, operation)
        return None

    def _link(self, pid: int) -> OfficeLink | None:
        """One that never worked is not tried again."""
        link = self._links.get(pid)
        if not link or (link.has_worked and not link.is_open):
            if not is_within_reach(pid):
                return None
            self._links = {other: each for other, each in self._links.items() if is_running(other)}
            link = self._links[pid] = OfficeLink(self._starter, pid)
        return link
