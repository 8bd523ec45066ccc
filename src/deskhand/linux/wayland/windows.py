"""The windows on the accessibility bus. No Wayland protocol lists them on every compositor."""

import asyncio
import itertools
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

from deskhand.linux.atspi import frames
from deskhand.linux.atspi.bus import AccessibilityBus, Ref
from deskhand.linux.atspi.frames import Frame
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.roles import Role, State
from deskhand.linux.dbus import Gone, Hung
from deskhand.linux.top_levels import TopLevel
from deskhand.tree.geometry import Rect

# An app that misses this is not waited for again until it has answered.
_ANSWER_SECONDS = 1.0
_COLOUR_CHOOSER, _FILE_CHOOSER, _FONT_CHOOSER = 9, 19, 22
_DIALOGS = (Role.DIALOG, Role.ALERT, _COLOUR_CHOOSER, _FILE_CHOOSER, _FONT_CHOOSER)
# A plain "window" is a popup, or a shell's own surface with its password prompts.
_NOT_WINDOWS = (0, Role.WINDOW, Role.TOOL_TIP, Role.MENU, Role.POPUP_MENU, Role.NOTIFICATION)
_MODAL = 1 << 16
_UNKNOWN_TITLE = "(not responding)"


@dataclass
class _BusApp:
    pid: int
    spare_number: int | None
    """Stands for the app until it first answers, and then for its first window."""

    name: str = ""
    frames: dict[int, Frame] = field(default_factory=dict)
    asking: asyncio.Task[None] | None = None
    is_late: bool = False


class BusWindows:
    def __init__(self, bus: AccessibilityBus, on_change: Callable[[], None]) -> None:
        self._bus = bus
        self._on_change = on_change
        self._apps: dict[str, _BusApp] = {}
        # These stay far below the IDs that XWayland gives its windows.
        self.numbers = itertools.count(1)

    async def refresh(self, left_out: Container[int]) -> None:
        """Asks every other app at once. One that does not answer keeps its windows."""
        pids = await self._bus.members()
        self._apps = {
            name: self._apps.get(name) or _BusApp(pid, next(self.numbers))
            for name, pid in pids.items()
            if pid not in left_out
        }
        awaited = {}
        for name, app in self._apps.items():
            if not app.asking or app.asking.done():
                app.asking = asyncio.create_task(self._ask_quietly(name, app))
            if not (app.is_late or is_stopped(app.pid)):
                awaited[app.asking] = app
        if awaited:
            for asking in (await asyncio.wait(awaited, timeout=_ANSWER_SECONDS))[1]:
                awaited[asking].is_late = True

    async def hear_from(self, pid: int) -> None:
        """Returns once this app has answered anew, or left. Raises Hung."""
        for name, app in list(self._apps.items()):
            if app.pid == pid:
                with suppress(Gone):
                    await self._ask(name, app)

    def windows(self) -> list[TopLevel]:
        """The active one first, then the newest: the stacking order cannot be known."""
        found = [window for app in self._apps.values() for window in _windows_of(app)]
        active = self.active()
        return sorted(found, key=lambda window: (window.number != active, -window.number))

    def active(self) -> int:
        claims = (n for n, frame in self._all_frames().items() if frame.bits & State.ACTIVE)
        return max(claims, default=0)

    def frame(self, number: int) -> Ref | None:
        frame = self._all_frames().get(number)
        return frame.ref if frame else None

    def _all_frames(self) -> dict[int, Frame]:
        return {n: frame for each in self._apps.values() for n, frame in each.frames.items()}

    async def _ask_quietly(self, name: str, app: _BusApp) -> None:
        with suppress(Gone, Hung):
            await self._ask(name, app)

    async def _ask(self, name: str, app: _BusApp) -> None:
        try:
            peer = await self._bus.peer(name)
            app.name = app.name or await peer.root.ask(calls.NAME) or ""
            shown = [frame for frame in await frames.frames_of(peer) if _is_window(frame)]
        except Gone:
            shown = []
        known = {frame.ref.key: number for number, frame in app.frames.items()}
        numbers = itertools.chain(filter(None, [app.spare_number]), self.numbers)
        app.frames = {known.get(frame.ref.key) or next(numbers): frame for frame in shown}
        app.spare_number, app.is_late = None, False
        if app.frames.keys() != set(known.values()):
            self._on_change()


def is_stopped(pid: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(pid).status() == psutil.STATUS_STOPPED
    return False


def _is_window(frame: Frame) -> bool:
    if frame.role in _NOT_WINDOWS or not frame.bits & State.SHOWING:
        return False
    return bool(frame.name) or not frame.ref.peer.toolkit.has_nameless_popup_frames


def _windows_of(app: _BusApp) -> list[TopLevel]:
    names = (app.name,) if app.name else ()
    if app.spare_number:
        stand_in = TopLevel(app.spare_number, app.pid, _UNKNOWN_TITLE, names, Rect(0, 0, 0, 0))
        return [stand_in] if app.is_late or is_stopped(app.pid) else []
    found: list[TopLevel] = []
    for number, frame in sorted(app.frames.items()):
        toolkit = frame.ref.peer.toolkit
        says_modal = bool(frame.bits & _MODAL)
        is_dialog = frame.role in _DIALOGS or says_modal
        bounds = frame.rect._replace(x=0, y=0) if toolkit.has_relative_extents else frame.rect
        found.append(
            TopLevel(
                number=number,
                pid=app.pid,
                title=frame.name,
                app_names=names,
                bounds=bounds,
                owner=_owner_among(found) if is_dialog else None,
                dialog=is_dialog,
                modal=says_modal if toolkit.reports_modality else is_dialog,
            )
        )
    return found


def _owner_among(older: list[TopLevel]) -> int | None:
    """No toolkit names it. With none, a modal dialog holds all of its app's windows."""
    if modal := [each for each in older if each.modal]:
        return modal[-1].number
    main = [each for each in older if not each.dialog]
    return main[0].number if len(main) == 1 else None
