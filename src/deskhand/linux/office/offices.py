"""A desktop's links, one to each LibreOffice that runs on it, and which windows they serve."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from deskhand.backend.types import Window
from deskhand.errors import InternalError
from deskhand.linux.apps.launcher import AppStarter
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.elements import Surroundings, WindowElements
from deskhand.linux.dbus import Gone, Hung
from deskhand.linux.office.elements import OfficeElements
from deskhand.linux.office.link import LinkLost, OfficeLink, is_running, is_within_reach
from deskhand.linux.office.prose import ImpressElements, WriterElements
from deskhand.linux.office.spreadsheet import SpreadsheetElements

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

    @asynccontextmanager
    async def answering(self, window: Window) -> AsyncIterator[None]:
        """Some dialogs act on whichever document last had the focus, and not on their own."""
        windows = {each.number: each for each in self._windows() if each.pid == window.pid}
        owner = window
        for _ in windows:
            owner = windows.get(owner.owner or 0, owner) if owner.dialog else owner
        if owner.dialog or not window.dialog:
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
        if window.pid in self._links and (link := self._link(window.pid)):
            with suppress(LinkLost, Gone, Hung, InternalError):
                await link.ask(window, "documents.make_current")

    def _link(self, pid: int) -> OfficeLink | None:
        """One that never worked is not tried again."""
        link = self._links.get(pid)
        if not link or (link.has_worked and not link.is_open):
            if not is_within_reach(pid):
                return None
            self._links = {other: each for other, each in self._links.items() if is_running(other)}
            link = self._links[pid] = OfficeLink(self._starter, pid)
        return link
