"""The person's focus and stacking order: remembering them, and putting them back."""

import math
import time
from contextlib import suppress

from xcffib import xproto

from deskhand.linux.host.causes import Causes
from deskhand.linux.x11 import windows
from deskhand.linux.x11.display import Display, XError

# A window that is kept on top cannot be put back, however often we ask.
_MOST_RESTACKS = 8


class Stacking:
    def __init__(self, display: Display, causes: Causes) -> None:
        self.newest_at = -math.inf
        """When the agent's latest window came up."""

        self._display = display
        self._causes = causes
        self._stack: list[int] = []
        self._running: set[int] = set()
        self._verdicts: dict[tuple[int, int], bool] = {}
        """By window and process, whether it was for the agent that it last came up."""

        self._manager = windows.window_manager_pid(display)
        self.accept()

    def try_anew(self) -> None:
        """The agent has turned to an app, which may be one that the person opened."""
        self._verdicts = {key: verdict for key, verdict in self._verdicts.items() if verdict}
        self._restacks = 0

    def accept(self) -> None:
        """Things are as the person wants them now."""
        display = self._display
        self.window = windows.active_window(display)
        self._focus = display.core.GetInputFocus().reply().focus
        self.frame = self._pid = 0
        with suppress(XError):
            if self.window:
                self.frame = windows.top_level(display, self.window)
                self._pid = windows.pid_of(display, self.window)
        self._verdicts = {key: its for key, its in self._verdicts.items() if key[1] != self._pid}
        self.accept_stacking()

    def accept_stacking(self) -> None:
        self._keep(windows.stacking(self._display))
        self._restacks = 0

    def is_agents(self, window: int) -> bool:
        """It may be a part of one. The dialogs of the app that the person is in are theirs."""
        pid = self._pid_of(window)
        for (judged, its_pid), verdict in self._verdicts.items():
            if its_pid == pid and windows.is_within(self._display, window, judged):
                return verdict
        return pid != self._pid and self._causes.is_agents(pid)

    def is_coming_for_agent(self, window: int, is_popup: bool) -> bool:
        """For one that has only just been made, and may not have its properties yet."""
        pid = self._pid_of(window)
        if not pid or (is_popup and pid in self._running):
            return self.is_agents(window)
        return self._causes.judge(pid, self._pid, self._running)

    def judge(self, window: int) -> bool:
        """For one that shows, or asks for the focus. True if it is the agent's."""
        if not (pid := self._pid_of(window)) or window == self.window:
            return False
        if (owner := self._owner_of(window)) and self._pid_of(owner):
            is_elsewhere = self._pid not in (pid, self._pid_of(owner))
            verdict = self.is_agents(owner) or (is_elsewhere and self._causes.is_agents(pid))
        else:
            verdict = self._causes.judge(pid, self._pid, self._running)
        # A window is heard of several times as it comes, and the first spends what awaited it.
        verdict |= self._verdicts.get((window, pid), False)
        self._verdicts[window, pid] = verdict
        if verdict:
            self._causes.note_window(pid)
            self.newest_at = self.newest_at if window in self._stack else time.monotonic()
        return verdict

    def _has_judged(self, window: int) -> bool:
        return (window, self._pid_of(window)) in self._verdicts

    def is_intact(self) -> bool:
        return self.has_focus() and self.is_stacked()

    def has_focus(self) -> bool:
        return self.gets_keys() and windows.active_window(self._display) == self.window

    def gets_keys(self) -> bool:
        focus = self._display.core.GetInputFocus().reply().focus
        return focus == self._focus or windows.is_within(self._display, focus, self.window or -1)

    def was_robbed(self) -> bool:
        """Or did the person go to another app, or close their window?"""
        display = self._display
        if not self.window or not windows.is_on_screen(display, self.window):
            return False
        # The focus moves before the window manager names the new active window.
        focus = display.core.GetInputFocus().reply().focus
        is_in_an_app = windows.focus_pid(display) not in (0, self._manager)
        if is_in_an_app and not windows.is_within(display, focus, self.window):
            return self.is_agents(focus)
        active = windows.active_window(display)
        if not active and display.is_xwayland:
            return False  # A native window has it, by the person's wish or the compositor's.
        return active in (0, self.window) or self.is_agents(active)

    def refocus(self) -> None:
        display = self._display
        active = windows.active_window(display)
        if active == self.window:
            # The window manager has not heard the focus go to where the agent's keyboard is, and
            # xfwm4 ignores a request for the window that it believes to be focused.
            display.core.SetInputFocus(xproto.InputFocus.PointerRoot, self.window, 0)
        elif active and windows.focus_pid(display) == self._pid:
            # It was the agent's keyboard that the window manager saw move. It can only be shown
            # the person's coming back if that leaves first.
            display.core.SetInputFocus(xproto.InputFocus.PointerRoot, active, 0)
        windows.activate(display, self.window)

    def is_stacked(self) -> bool:
        return self._restacks >= _MOST_RESTACKS or not self._to_raise()

    def restack(self) -> None:
        for window in self._to_raise():
            windows.raise_window(self._display, window)
            self._is_restacking = True
        self._restacks += 1

    def _to_raise(self) -> list[int]:
        now = windows.stacking(self._display)
        if now == self._stack:
            return []
        wanted = [window for window in self._stack if window in now]
        if self.window in wanted and not self._is_restacking:
            # It is raised some time after it gets the focus, and that is never the agent's doing.
            passed = [w for w in now[: now.index(self.window) + 1] if w in wanted]
            wanted.insert(max(map(wanted.index, passed)), wanted.pop(wanted.index(self.window)))
            self._stack = wanted.copy()
        for window in now:
            if window not in wanted:
                wanted.insert(self._place_for(window, wanted), window)
        in_order = iter(now)
        kept = next((i for i, window in enumerate(wanted) if window not in in_order), len(wanted))
        if kept == len(wanted):
            self._keep(now)
        return wanted[kept:]

    def _keep(self, stack: list[int]) -> None:
        for window in set(stack).difference(self._stack):
            if self._stack and not self._has_judged(window):
                self.judge(window)  # While its process still counts as starting.
            self._running.add(self._pid_of(window))
        gone = set(self._stack).difference(stack)
        self._verdicts = {key: its for key, its in self._verdicts.items() if key[0] not in gone}
        self._stack, self._is_restacking = stack, False

    def _pid_of(self, window: int) -> int:
        """0 for the window manager's."""
        with suppress(XError):
            pid = windows.pid_of(self._display, window)
            return 0 if pid == self._manager else pid
        return 0

    def _owner_of(self, window: int) -> int:
        with suppress(XError):
            return next(iter(self._display.numbers(window, "WM_TRANSIENT_FOR")), 0)
        return 0

    def _place_for(self, window: int, stack: list[int]) -> int:
        """The agent's new windows go on their owners, or else just under the person's."""
        if not (self.is_agents(window) if self._has_judged(window) else self.judge(window)):
            return len(stack)
        if (owner := self._owner_of(window)) in stack:
            return stack.index(owner) + 1
        return stack.index(self.window) if self.window in stack else len(stack)
