"""What the X11 and the Wayland backend share: all that rests on the accessibility bus."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache

import psutil

from deskhand.backend.types import App, NoTree, SentRequest, Window
from deskhand.errors import Code, ToolError
from deskhand.linux.apps import bridges, browsers
from deskhand.linux.apps.entries import InstalledApps
from deskhand.linux.apps.launcher import AppStarter, Launcher
from deskhand.linux.atspi import frames
from deskhand.linux.atspi.bus import AccessibilityBus, Ref
from deskhand.linux.dbus import HUNG_SECONDS, Gone, Hung
from deskhand.linux.locales import AppLocale, has_verb
from deskhand.linux.settle import Pulse, wait_for_quiet
from deskhand.linux.toolkits import registry
from deskhand.linux.toolkits.base import Toolkit
from deskhand.linux.top_levels import TopLevel
from deskhand.text import fold_label

_SETTLE_SECONDS = 2
_FAMILY_SECONDS = 1
_LOWEST_FILE_CHOOSER = 350


class BusBackend(ABC):
    left_out_of_listing = ""
    advice_without_tree = (
        "Use computer_use_screenshot, then perform with x and y. "
        "The type and shortcut actions work as usual."
    )

    def __init__(self, session: AppStarter, pulse: Pulse, bus: AccessibilityBus) -> None:
        self._session = session
        self._pulse = pulse
        self._bus = bus
        self._window_changes = 0
        self._apps = InstalledApps()
        self._launcher = Launcher(session, self._apps, pulse, self.windows)
        self._frames: dict[int, Ref] = {}
        self._identities: dict[tuple[int, tuple[str, ...]], App] = {}
        self._family: tuple[int, float, list[int]] = (0, 0, [])

    @abstractmethod
    def windows(self) -> list[Window]: ...

    @contextmanager
    def failures_explained(self) -> Iterator[None]:
        """The one place where "hung" and "gone" become errors for the model."""
        try:
            yield
        except Hung:
            raise ToolError(
                Code.NOT_RESPONDING,
                f"The app is suspended, or has not answered for {HUNG_SECONDS:g} s.",
                "Other apps still work. Wait, then read its window to see how far it got.",
            ) from None
        except Gone:
            raise ToolError(
                Code.WINDOW_NOT_FOUND,
                "Window not found: it closed during the call.",
                "List the windows again.",
            ) from None

    def focus_losses(self) -> int:
        return 0

    def follows_input(self, window: Window) -> bool:
        return window.active

    def apps(self) -> list[App]:
        entries = self._apps.entries().values()
        return [entry.app for entry in entries if entry.listed and not entry.needs_terminal]

    def find_app(self, name: str) -> App:
        return self._apps.find(name).app

    def browser(self, preference: str) -> App:
        return self._launcher.browser(preference)

    def activity(self, window: Window) -> int:
        return self._window_changes + self._bus.event_count(window.pid)

    async def wait_for_activity(self, window: Window, since: int, seconds: float) -> bool:
        return await self._pulse.until(lambda: self.activity(window) != since, seconds)

    def settles_surely(self, window: Window) -> bool:
        return False

    def patience(self, window: Window) -> float:
        return self._toolkit(window).patience

    def typing_lag(self, window: Window) -> float:
        return self._toolkit(window).dialog_typing_lag if window.dialog else 0

    def debounce_left(self, window: Window) -> float:
        return 0

    def requests_since(self, window: Window, moment: float) -> list[SentRequest]:
        return []

    def _with_apps(self, found: list[TopLevel], active: int) -> list[Window]:
        known, self._identities = self._identities, {}
        for each in found:
            key = each.pid, each.app_names
            self._identities[key] = known.get(key) or self._identify(*key)
        by_number = {each.number: each for each in found}
        self._frames = {number: ref for number, ref in self._frames.items() if number in by_number}

        def app_of(window: TopLevel) -> App:
            app = self._identities[window.pid, window.app_names]
            owner = by_number.get(window.owner or 0)
            if not owner or owner.pid not in (window.pid, _parent_of(window.pid)):
                return app
            # LibreOffice's dialogs and GIMP's plug-ins do not say which app they belong to.
            owners = self._identities[owner.pid, owner.app_names]
            if owner.pid != window.pid and set(owner.app_names).isdisjoint(window.app_names):
                return app  # Another program, such as a password prompt.
            return replace(owners, aliases=owners.aliases | app.aliases)

        return [
            Window(
                number=each.number,
                pid=each.pid,
                title=each.title,
                app=app_of(each),
                bounds=each.bounds,
                owner=each.owner if each.owner in by_number else None,
                active=each.number == active,
                minimised=each.minimised,
                elsewhere=each.elsewhere,
                dialog=each.dialog,
                modal=each.modal,
                chooses_files=_chooses_files(each),
                parent_pid=_parent_of(each.pid) if each.dialog else None,
            )
            for each in found
        ]

    async def _frame_of(self, window: Window) -> Ref:
        frame = self._frames.get(window.number)
        if not frame or not frame.peer.connection.is_open:
            frame = self._frames[window.number] = await self._find_frame(window)
            if not window.app.is_agents_browser and await frame.peer.toolkit.wake(frame):
                await self._goes_quiet(window)
        return frame

    async def _goes_quiet(self, window: Window, *other_pids: int) -> bool:
        toolkit = self._toolkit(window)
        own = self._family_of(window.pid) if toolkit.works_in_child_processes else [window.pid]
        pids = [*own, *other_pids]
        return await wait_for_quiet(
            self._pulse, lambda: self.activity(window), pids, toolkit.quiet, _SETTLE_SECONDS
        )

    def _identify(self, pid: int, app_names: tuple[str, ...]) -> App:
        is_ours = browsers.runs_with_our_profile(pid, self._session.home)
        return replace(self._apps.identify(pid, app_names), is_agents_browser=is_ours)

    async def _find_frame(self, window: Window) -> Ref:
        peers = await self._bus.peers_of(window.pid)
        if not peers:
            raise NoTree(bridges.why_no_tree(window.pid))
        found = [frame for peer in peers for frame in await frames.frames_of(peer)]
        siblings = [each for each in self.windows() if each.pid == window.pid]
        taken = {ref for number, ref in self._frames.items() if number != window.number}
        unmatched = [
            window,
            *(e for e in siblings if e.number not in (*self._frames, window.number)),
        ]
        frame = frames.frame_for(window, unmatched, [f for f in found if f.ref not in taken])
        if not frame:
            raise NoTree("its app does not describe this window")
        return frame.ref

    def _toolkit(self, window: Window) -> Toolkit:
        refs = (self._frames.get(number or 0) for number in (window.number, window.owner))
        return next((ref.peer.toolkit for ref in refs if ref), registry.FALLBACK)

    def _family_of(self, pid: int) -> list[int]:
        head, moment, _ = self._family
        if head != pid or time.monotonic() - moment > _FAMILY_SECONDS:
            members = [pid]
            with suppress(psutil.Error):
                members += [child.pid for child in psutil.Process(pid).children(recursive=True)]
            self._family = pid, time.monotonic(), members
        return self._family[2]

    def _on_change(self) -> None:
        self._window_changes += 1
        self._pulse.beat()


def _parent_of(pid: int) -> int | None:
    with suppress(psutil.Error):
        return psutil.Process(pid).ppid() if pid else None
    return None


def _chooses_files(window: TopLevel) -> bool:
    """Only GTK 2 and 3 say so. A question such as "Save changes?" is too low to be one."""
    may_be = window.dialog and window.bounds.height >= _LOWEST_FILE_CHOOSER
    return window.chooses_files or (may_be and _offers_to_save_or_open(window.pid, window.title))


@lru_cache(maxsize=64)
def _offers_to_save_or_open(pid: int, title: str) -> bool:
    verbs = {"save", "open", *AppLocale.of(pid).gtk_labels("_Save", "_Open")}
    return any(has_verb(fold_label(title), verb) for verb in verbs)


def capture_failed(window: Window) -> ToolError:
    return ToolError(
        Code.CAPTURE_FAILED,
        f"Window {window.stable_id} is hidden or has just changed.",
        "Try again.",
    )
