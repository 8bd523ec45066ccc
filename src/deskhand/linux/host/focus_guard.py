"""Keeps the person's focus and stacking order, and their keys from going astray.

Window managers give a new window the focus, whatever it or we ask for. So while one may be coming,
the person's keyboard and pointer are frozen, and thawed every few milliseconds at an instant when
the focus is provably theirs. What they type meanwhile waits in the X server, in order.

It is a thread, so that nothing which the rest of the process does can prolong a freeze.
"""

import math
import os
import select
import signal
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from xcffib import xproto

from deskhand import logs
from deskhand.linux.host import signs
from deskhand.linux.host.causes import SLOWEST_START, Causes, Deed
from deskhand.linux.host.give_way import GiveWay
from deskhand.linux.host.stacking import Stacking
from deskhand.linux.x11 import windows
from deskhand.linux.x11.display import Disconnected, Display, XError
from deskhand.linux.x11.second_seat import CORE_KEYBOARD, CORE_POINTER, SYNC, Grabs, SecondSeat

LONGEST_FREEZE = 1.0
# Room for a whole drag on a busy machine: a click could fall through once the pin has lapsed.
_LONGEST_PIN = 3.0
_THAW_EVERY = 0.008
# How long after a sign of a window its taking the focus is still put down to the agent.
_FREEZE_SECONDS = 0.4
_SUSPECT_SECONDS = 1.5
_SLOWEST_WINDOW_SECONDS = 10
_DELIBERATE_SECONDS = 0.7
_ASK_AGAIN_SECONDS = 0.06
_BUTTONS_DOWN = 0x700
_SWITCHING_KEYS = xproto.KeyButMask.Mod1 | xproto.KeyButMask.Mod4
_SHOWINGS = (xproto.ReparentNotifyEvent, xproto.MapNotifyEvent)


class FocusGuard:
    def __init__(self, display: Display) -> None:
        self.losses = 0
        """How often the focus did not come back, or only after a key of theirs."""

        self._display = display
        self._grabs = Grabs(display)
        self._lock = threading.RLock()
        self._wake = os.eventfd(0)
        self._causes = Causes()
        self._stacking: Stacking | None = None
        self._give_way: GiveWay | None = None
        self._held: set[int] = set()
        self._apps_at_work = 0
        self._robbed_at: float | None = None
        self._has_unproven_keys = self._has_clicked = False
        self._looked_at = self._asked_at = self._prolong_until = self._unpinned_at = -math.inf
        self._watch_until = self._suspect_until = self._freeze_until = -math.inf
        self._pinned_until = self._deliberate_until = self._clicking_until = -math.inf
        display.select_events(
            display.root, xproto.EventMask.SubstructureNotify | xproto.EventMask.PropertyChange
        )
        threading.Thread(target=self._run_or_leave, name="guard", daemon=True).start()

    @property
    def persons_window(self) -> int:
        """The active window, as it is when no theft is under way."""
        with self._changing():
            stacking = self._stacking
            return stacking.window if stacking else windows.active_window(self._display)

    @property
    def is_calm(self) -> bool:
        with self._changing():
            return not self._stacking or self._stacking.is_intact()

    @property
    def awaits_app(self) -> bool:
        return bool(self._apps_at_work)

    def mind(self, seat: SecondSeat) -> None:
        with self._changing():
            self._give_way = GiveWay(self._grabs, seat)

    def is_agents(self, window: int) -> bool:
        with self._changing():
            self._notice_events()
            return bool(self._stacking and self._stacking.is_agents(window))

    def watch(self, pids: Iterable[int]) -> None:
        """From now on, neither these processes nor what they bring up may take the focus."""
        with self._changing():
            for pid in pids:
                self._causes.claim(pid)
            if self._stacking:
                self._stacking.try_anew()
            else:
                self._stacking = Stacking(self._display, self._causes)
                signs.hear_presses(self._grabs, True)
            self._watch_until = time.monotonic() + SLOWEST_START

    @contextmanager
    def launching(self) -> Iterator[None]:
        """The app may hand over to a process that we never see start."""
        with self._changing():
            self._causes.note(Deed.AGENTS_LAUNCH)
            self._causes.launches_under_way += 1
        try:
            with self.app_at_work():
                yield
        finally:
            with self._changing():
                self._heat()
                self._try_step()
                self._causes.launches_under_way -= 1
                self._causes.note_window(None)

    def expect_window(self, after_input: bool = True) -> None:
        """Returns with the person's devices frozen, unless they are in use."""
        with self._changing():
            if after_input:
                self._causes.note(Deed.AGENTS_INPUT)
            self._heat()
            self._try_step()

    @contextmanager
    def app_at_work(self) -> Iterator[None]:
        """A window that is expected stays so within: a busy app can take any time to show it."""
        with self._changing():
            self._apps_at_work += 1
        try:
            yield
        finally:
            with self._changing():
                self._apps_at_work -= 1

    @contextmanager
    def pointer_pinned(self) -> Iterator[bool]:
        """No event of the person's pointer is delivered within. False if they are using it."""
        with self._changing():
            self._causes.note(Deed.AGENTS_INPUT)
            self._heat()
            self._try_step()
            pinned = CORE_POINTER in self._held
            outer, self._pinned_until = self._pinned_until, time.monotonic() + _LONGEST_PIN
        try:
            yield pinned
        finally:
            with self._changing():
                self._pinned_until, self._unpinned_at = outer, time.monotonic()
                self._heat()

    def stop(self) -> None:
        with self._changing():
            self._stacking = None
            self._thaw(keep_pointer=False)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        finally:
            os.eventfd_write(self._wake, 1)

    def _run_or_leave(self) -> None:
        try:
            self._run()
        except Exception as error:
            logs.unexpected(error)
            os.kill(os.getpid(), signal.SIGTERM)  # Nobody is left to end the next freeze.

    def _run(self) -> None:
        socket = self._display.connection.get_file_descriptor()
        with suppress(Disconnected):
            while True:
                with self._lock:
                    self._try_step()
                    has_news = self._notice_events()
                    alert_until = max(self._suspect_until, self._deliberate_until)
                    is_alert = self._held or time.monotonic() < alert_until
                pause = _THAW_EVERY if is_alert else 1 if self._stacking else None
                ready, _, _ = select.select([socket, self._wake], [], [], 0 if has_news else pause)
                if self._wake in ready:
                    os.eventfd_read(self._wake)

    def _notice_events(self) -> bool:
        events, stacking = list(self._display.events()), self._stacking
        for event in events:
            if not stacking:
                break
            if self._is_agents_arrival(stacking, event):
                self._heat()
            self._has_unproven_keys |= signs.is_key(event)
            self._has_clicked |= signs.is_click(event)
            if signs.is_enter(event) or signs.is_click(event):
                self._causes.note(Deed.CONFIRM)
        return bool(events)

    def _is_agents_arrival(self, stacking: Stacking, event: object) -> bool:
        display = self._display
        if isinstance(event, _SHOWINGS) and not event.override_redirect:
            return stacking.judge(event.window)
        if isinstance(event, (xproto.CreateNotifyEvent, *_SHOWINGS)):
            return stacking.is_coming_for_agent(event.window, event.override_redirect)
        if launcher := signs.launcher(display, event):
            is_agents = stacking.is_agents(launcher)
            self._causes.note(Deed.AGENTS_LAUNCH if is_agents else Deed.LAUNCH)
            return is_agents
        if chosen := windows.chosen_in_pager(display, event):
            if chosen != stacking.window:
                self._deliberate_until = time.monotonic() + _DELIBERATE_SECONDS
                stacking.newest_at = -math.inf
            return False
        asking = signs.wants_focus(display, event)
        return bool(asking and stacking.judge(asking))

    def _heat(self) -> None:
        now = time.monotonic()
        self._freeze_until, self._suspect_until = now + _FREEZE_SECONDS, now + _SUSPECT_SECONDS
        self._prolong_until = now + _SLOWEST_WINDOW_SECONDS
        self._watch_until = max(self._watch_until, self._prolong_until + _SUSPECT_SECONDS)

    def _try_step(self) -> None:
        with suppress(XError):  # A window closed under us. The next step sees how things stand.
            self._step()

    def _step(self) -> None:
        self._notice_events()
        now = time.monotonic()
        # What we see may be as old as our last look, which on a busy machine is long ago.
        since, self._looked_at = self._looked_at, now
        is_coming = self._apps_at_work or self._causes.awaits_window
        is_awaited = is_coming and since < min(self._freeze_until, self._prolong_until)
        if is_awaited or now < self._pinned_until:
            self._freeze_until = now + _FREEZE_SECONDS
            self._suspect_until = now + _SUSPECT_SECONDS
        if self._stacking and now > self._watch_until:
            self._stacking = None
            signs.hear_presses(self._grabs, False)
        stacking = self._stacking
        if not stacking:
            self._robbed_at = None
            self._thaw(keep_pointer=False)
            return
        has_focus = stacking.has_focus()
        if not has_focus and self._is_theft_else_accept(stacking, since, now):
            self._recover(stacking, now)
            return
        self._robbed_at, self._has_unproven_keys = None, False
        if not (has_focus and self._is_suspect(stacking, since, now)):
            if self._give_way:
                self._give_way.announce_focus()
            stacking.accept_stacking()
        elif not stacking.is_stacked() and now > self._asked_at + _ASK_AGAIN_SECONDS:
            self._asked_at = now
            stacking.restack()
        if self._held or now < self._freeze_until:
            self._thaw_and_freeze(stacking, now)

    def _is_suspect(self, stacking: Stacking, since: float, now: float) -> bool:
        self._notice_person(stacking, now)
        self._notice_events()  # After a reply, so that all earlier events are here.
        # A window that comes up just as they click or press Alt is not one that they chose.
        is_too_new = since < stacking.newest_at + _DELIBERATE_SECONDS
        return is_too_new or (self._deliberate_until < now and since < self._suspect_until)

    def _is_theft_else_accept(self, stacking: Stacking, since: float, now: float) -> bool:
        # A theft that went on between two of these looks would pass for the person's wish.
        with self._display.alone():
            if self._is_suspect(stacking, since, now) and stacking.was_robbed():
                return True
            stacking.accept()
            return False

    def _recover(self, stacking: Stacking, now: float) -> None:
        self._freeze()
        self._notice_events()
        if self._has_unproven_keys and not stacking.gets_keys():
            self.losses += 1
        self._robbed_at, self._has_unproven_keys = self._robbed_at or now, False
        if now > self._robbed_at + LONGEST_FREEZE:
            self._robbed_at = None
            self.losses += not stacking.gets_keys()
            stacking.accept()  # The window manager will not have it. Never stay frozen.
            self._thaw(keep_pointer=False)
        elif now > self._asked_at + _ASK_AGAIN_SECONDS:
            self._asked_at = now
            self._heat()
            stacking.refocus()

    def _thaw_and_freeze(self, stacking: Stacking, now: float) -> None:
        # With the server to ourselves, the focus cannot move between the check and the thaw.
        with self._display.alone():
            if not stacking.has_focus():
                return
            self._follow_pointer_into_menu(stacking)
            self._thaw(keep_pointer=self._keeps_pointer(stacking, now))
            self._notice_person(stacking, now)
            if self._clicking_until < now < self._freeze_until:
                self._freeze()
            self._notice_events()
            self._has_unproven_keys = False

    def _keeps_pointer(self, stacking: Stacking, now: float) -> bool:
        return now < self._pinned_until

    def _follow_pointer_into_menu(self, stacking: Stacking) -> None:
        """Chromium closes a menu if it hears their pointer come or go as a grab ends.

        Under XWayland even a frozen pointer goes to the root window, as it enters a native one.
        """
        if CORE_POINTER in self._held:
            window = windows.window_under_pointer(self._display)
            if window == self._display.root or stacking.is_agents(window):
                self._grabs.grab(CORE_POINTER, window, SYNC)

    def _notice_person(self, stacking: Stacking, now: float) -> None:
        pointer = self._display.core.QueryPointer(self._display.root).reply()
        if self._give_way:
            self._give_way.clear_pointer(pointer.child)
        if pointer.mask & _BUTTONS_DOWN:
            # Their click may open a menu, which needs the grabs that we would hold.
            self._clicking_until = now + _FREEZE_SECONDS
        clicks, self._has_clicked = self._has_clicked or pointer.mask & _BUTTONS_DOWN, False
        if (clicks and pointer.child != stacking.frame) or pointer.mask & _SWITCHING_KEYS:
            self._deliberate_until = now + _DELIBERATE_SECONDS
            self._causes.note(Deed.SWITCH)
        if pointer.mask & xproto.KeyButMask.Control:
            self._causes.note(Deed.SHORTCUT)

    def _freeze(self) -> None:
        """A grab on the very window that a device is in sends that window no event."""
        display = self._display
        focus = display.core.GetInputFocus().reply().focus
        in_windows = {
            CORE_KEYBOARD: focus if focus > xproto.InputFocus.PointerRoot else display.root,
            CORE_POINTER: windows.window_under_pointer(display),
        }
        for device, window in in_windows.items():
            if device not in self._held and self._grabs.grab(device, window, SYNC):
                self._held.add(device)

    def _thaw(self, keep_pointer: bool) -> None:
        for device in self._held - ({CORE_POINTER} if keep_pointer else set()):
            self._grabs.ungrab(device)
            self._held.remove(device)
        self._display.connection.flush()
