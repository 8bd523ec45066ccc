"""A desktop's links, one to each LibreOffice that runs on it, and which windows they serve."""

from collections.abc import Callable
from contextlib import suppress

from deskhand.backend.types import Window
from deskhand.errors import InternalError
from deskhand.linux.apps.launcher import AppStarter
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.elements import Surroundings, WindowElements
from deskhand.linux.dbus import Gone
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

    def _link(self, pid: int) -> OfficeLink | None:
        """One that never worked is not tried again."""
        link = self._links.get(pid)
        if not link or (link.has_worked and not link.is_open):
            if not is_within_reach(pid):
                return None
            self._links = {other: each for other, each in self._links.items() if is_running(other)}
            link = self._links[pid] = OfficeLink(self._starter, pid)
        return link
