"""The windows on the accessibility bus. No Wayland protocol lists them on every compositor."""

import asyncio
import itertools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import psutil

from deskhand.linux.atspi import calls, frames
from deskhand.linux.atspi.bus import AccessibilityBus, Ref
from deskhand.linux.atspi.frames import Frame
from deskhand.linux.atspi.roles import Role, State
from deskhand.linux.atspi.toolkits import GTK4, QT
from deskhand.linux.dbus import Gone, Hung
from deskhand.linux.x11.windows import XWindow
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
class _Member:
    pid: int
    spare_number: int | None
    """Stands for the app until it first answers, and then for its first window."""

    name: str = ""
    frames: dict[int, Frame] = field(default_factory=dict)
    survey: asyncio.Task[None] | None = None
    is_late: bool = False


class BusWindows:
    def __init__(self, bus: AccessibilityBus, on_change: Callable[[], None]) -> None:
        self._bus = bus
        self._on_change = on_change
        self._members: dict[str, _Member] = {}
        # These stay far below the IDs that XWayland gives its windows.
        self._numbers = itertools.count(1)

    async def refresh(self) -> None:
        """Asks every app at once. One that does not answer keeps the windows that it had."""
        pids = await self._bus.members()
        self._members = {
            name: self._members.get(name) or _Member(pid, next(self._numbers))
            for name, pid in pids.items()
        }
        awaited = {}
        for name, member in self._members.items():
            if not member.survey or member.survey.done():
                member.survey = asyncio.create_task(self._survey(name, member))
            if not (member.is_late or is_stopped(member.pid)):
                awaited[member.survey] = member
        if awaited:
            for survey in (await asyncio.wait(awaited, timeout=_ANSWER_SECONDS))[1]:
                awaited[survey].is_late = True

    async def hear_from(self, pid: int) -> None:
        """Returns once this app has answered anew, or left. Raises Hung."""
        for name, member in list(self._members.items()):
            if member.pid == pid:
                with suppress(Gone):
                    await self._ask(name, member)

    def windows(self) -> list[XWindow]:
        """The active one first, then the newest: the stacking order cannot be known."""
        found = [window for member in self._members.values() for window in _windows_of(member)]
        active = self.active()
        return sorted(found, key=lambda window: (window.number != active, -window.number))

    def active(self) -> int:
        claims = (n for n, frame in self._all_frames().items() if frame.bits & State.ACTIVE)
        return max(claims, default=0)

    def frame(self, number: int) -> Ref | None:
        frame = self._all_frames().get(number)
        return frame.ref if frame else None

    def _all_frames(self) -> dict[int, Frame]:
        return {n: frame for each in self._members.values() for n, frame in each.frames.items()}

    async def _survey(self, name: str, member: _Member) -> None:
        with suppress(Gone, Hung):
            await self._ask(name, member)

    async def _ask(self, name: str, member: _Member) -> None:
        try:
            peer = await self._bus.peer(name)
            member.name = member.name or await peer.root.ask(calls.NAME) or ""
            shown = [frame for frame in await frames.frames_of(peer) if _is_window(frame)]
        except Gone:
            shown = []
        known = {frame.ref.key: number for number, frame in member.frames.items()}
        numbers = itertools.chain(filter(None, [member.spare_number]), self._numbers)
        member.frames = {known.get(frame.ref.key) or next(numbers): frame for frame in shown}
        member.spare_number, member.is_late = None, False
        if member.frames.keys() != set(known.values()):
            self._on_change()


def is_stopped(pid: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(pid).status() == psutil.STATUS_STOPPED
    return False


def _is_window(frame: Frame) -> bool:
    if frame.role in _NOT_WINDOWS or not frame.bits & State.SHOWING:
        return False
    # Browsers keep nameless frames for their popups, open or not.
    return bool(frame.name) or not frame.ref.peer.toolkit.browser


def _windows_of(member: _Member) -> list[XWindow]:
    blank = XWindow(
        *(member.spare_number or 0, member.pid, _UNKNOWN_TITLE),
        classes=(member.name,) if member.name else (),
        bounds=Rect(0, 0, 0, 0),
        owner=None,
        dialog=False,
        modal=False,
        minimised=False,
        elsewhere=False,
    )
    if member.spare_number:
        return [blank] if member.is_late or is_stopped(member.pid) else []
    found: list[XWindow] = []
    for number, frame in sorted(member.frames.items()):
        is_dialog = frame.role in _DIALOGS or bool(frame.bits & _MODAL)
        # Qt never says, and an action would go right through a modal dialog.
        is_modal = is_dialog if frame.ref.peer.toolkit is QT else bool(frame.bits & _MODAL)
        is_relative = frame.ref.peer.toolkit is GTK4
        found.append(
            replace(
                blank,
                number=number,
                title=frame.name,
                bounds=frame.rect._replace(x=0, y=0) if is_relative else frame.rect,
                owner=_owner_among(found) if is_dialog else None,
                dialog=is_dialog,
                modal=is_modal,
            )
        )
    return found


def _owner_among(older: list[XWindow]) -> int | None:
    """No toolkit names it. With none, a modal dialog holds all of its app's windows."""
    if modal := [each for each in older if each.modal]:
        return modal[-1].number
    main = [each for each in older if not each.dialog]
    return main[0].number if len(main) == 1 else None
