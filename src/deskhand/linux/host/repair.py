"""Undoing what was changed on the person's display: after each action, and after a crash.

Grabs, redirections and our windows end with our connection. The rest is in the undo log.
"""

from contextlib import suppress

from deskhand.linux.x11 import holes, windows
from deskhand.linux.x11.display import Display, XError
from deskhand.linux.x11.keyboard import KEY_RELEASE
from deskhand.linux.x11.keymap import Keymap, LentKeymap
from deskhand.linux.x11.pointer import Pointer
from deskhand.linux.x11.second_seat import CORE_POINTER, SeatKeyboard, SecondSeat
from deskhand.linux.x11.undo import UndoLog

_DEEPEST_MENU = 4


def after_crash(display: Display, just_now: bool) -> None:
    """Only `just_now` can a window that has the focus be known to have stolen it."""
    if not UndoLog(display).entries:
        return
    seat = SecondSeat(display.another())
    undo = UndoLog(seat.display)
    holes.restore(seat.display, undo.entries.get("shapes", ()))
    undo.forget("shapes")
    keymap = LentKeymap(undo, display, seat.display)
    keymap.give_back()
    _let_go(seat)
    person, agent_pid = undo.entries.get("person", (0, 0))
    with suppress(XError):
        active = windows.active_window(display)
        if just_now and person and active and windows.pid_of(display, active) == agent_pid:
            windows.activate(display, person)
    leave_app(seat, undo, keymap)
    seat.display.connection.disconnect()


def leave_app(seat: SecondSeat, undo: UndoLog, keymap: Keymap) -> None:
    display = seat.display
    served = undo.entries.get("served", 0)
    _close_menus(seat, keymap, served)
    seat.rest()
    # The window may have closed. Any other of its app's will do.
    everything = (
        *windows.stacking(display),
        *display.core.QueryTree(display.root).reply().children,
    )
    for window in everything if served else ():
        with suppress(XError):
            if windows.same_client(display, window, served):
                seat.serve(window, CORE_POINTER)
                break
    active = windows.active_window(display)
    with suppress(XError):
        if served and served != active:
            seat.tell_focus(served, False)
    with suppress(XError):
        # The app has just heard the agent's focus leave, and must not take it for the person's.
        if active and windows.pid_of(display, active) == undo.entries.get("person", (0, 0))[1]:
            seat.tell_focus(active, True)
    undo.forget("served")
    undo.forget("person")


def _close_menus(seat: SecondSeat, keymap: Keymap, window: int) -> None:
    menus = (
        [popup for popup in windows.popups(seat.display, window) if popup.menu] if window else []
    )
    # Only an app that has grabbed the agent's pointer opened them for the agent.
    if menus and not seat.lift_pointer():
        keyboard = SeatKeyboard(seat, keymap)
        with keyboard.ready():
            for _ in menus[:_DEEPEST_MENU]:
                keyboard.press("escape", ())


def _let_go(seat: SecondSeat) -> None:
    down = bytes(seat.display.core.QueryKeymap().reply().keys.buf())
    for keycode in range(8 * len(down)):
        if down[keycode // 8] >> keycode % 8 & 1:
            seat.display.xtest.FakeInput(KEY_RELEASE, keycode, 0, 0, 0, 0, 0)
    for button in (1, 3):
        Pointer(seat.display).release(button)
