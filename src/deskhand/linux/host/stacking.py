"""The person's focus and stacking order: remembering them, and putting them back."""

from collections.abc import Callable
from contextlib import suppress

from xcffib import xproto

from deskhand.linux.x11 import windows
from deskhand.linux.x11.display import Display, XError

# A window that is kept on top cannot be put back, however often we ask.
_MOST_RESTACKS = 8


class Stacking:
    def __init__(self, display: Display, is_agents: Callable[[int], bool]) -> None:
        self._display = display
        self._suspects = [is_agents]
        self._manager = windows.window_manager_pid(display)
        self.accept()

    def suspect(self, is_agents: Callable[[int], bool]) -> None:
        self._suspects = [self._suspects[-1], is_agents]
        self._restacks = 0

    def accept(self) -> None:
        """Things are as the person wants them now."""
        display = self._display
        self.window = windows.active_window(display)
        self._focus = display.core.GetInputFocus().reply().focus
        self.accept_stacking()
        self.frame = self._pid = 0
        with suppress(XError):
            if self.window:
                self.frame = windows.top_level(display, self.window)
                self._pid = windows.pid_of(display, self.window)

    def accept_stacking(self) -> None:
        self._stack = windows.stacking(self._display)
        self._restacks = 0

    def is_agents(self, window: int) -> bool:
        """Never the app that the person is in: its dialogs are meant for them."""
        with suppress(XError):
            pid = windows.pid_of(self._display, window)
            if pid not in (0, self._pid, self._manager):
                return any(is_agents(pid) for is_agents in self._suspects)
        return False

    def is_intact(self) -> bool:
        return self.has_focus() and self.is_stacked()

    def has_focus(self) -> bool:
        focus = self._display.core.GetInputFocus().reply().focus
        is_same = focus == self._focus or windows.is_within(self._display, focus, self.window or -1)
        return is_same and windows.active_window(self._display) == self.window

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
        self._restacks += 1
        for window in self._to_raise():
            windows.raise_window(self._display, window)

    def _to_raise(self) -> list[int]:
        now = windows.stacking(self._display)
        if now == self._stack:
            return []
        wanted = [window for window in self._stack if window in now]
        for window in now:
            if window not in wanted:
                wanted.insert(self._place_for(window, wanted), window)
        in_order = iter(now)
        kept = next((i for i, window in enumerate(wanted) if window not in in_order), len(wanted))
        if kept == len(wanted):
            self._stack = now
        return wanted[kept:]

    def _place_for(self, window: int, stack: list[int]) -> int:
        """The agent's new windows go on their owners, or else just under the person's."""
        if not self.is_agents(window):
            return len(stack)
        owner = next(iter(self._display.numbers(window, "WM_TRANSIENT_FOR")), None)
        if owner in stack:
            return stack.index(owner) + 1
        return stack.index(self.window) if self.window in stack else len(stack)
