"""Gets the agent's devices out of the way when the person comes to where they are."""

from xcffib import xproto

from deskhand.linux.x11 import windows
from deskhand.linux.x11.second_seat import Grabs, SecondSeat, put_plug


class GiveWay:
    def __init__(self, grabs: Grabs, seat: SecondSeat) -> None:
        """`grabs` is a connection whose core requests act on the person's devices."""
        self._grabs = grabs
        self._display = grabs.display
        self._keyboard, self._plug = seat.keyboard, seat.plug
        self._announced = 0
        self._display.select_events(self._plug, xproto.EventMask.PointerMotion)

    def clear_pointer(self, under_pointer: int) -> None:
        """The pixel on which the agent's pointer rests would swallow their click."""
        if under_pointer == self._plug:
            put_plug(self._display, self._plug, None)

    def announce_focus(self) -> None:
        """X tells nobody of a keyboard's coming to a window that another keyboard is in already.

        So the window manager is shown the person's coming again, with the agent's stepped aside.
        """
        display, grabs = self._display, self._grabs
        theirs = display.core.GetInputFocus().reply()
        if theirs.focus == self._announced:
            return
        self._announced = 0
        ours = grabs.focus_of(self._keyboard)
        # GTK passes either keyboard on to a child window, so the two need not be in the same one.
        is_shared = min(ours, theirs.focus) > xproto.InputFocus.PointerRoot and windows.is_within(
            display, theirs.focus, windows.top_level(display, ours)
        )
        if not is_shared or windows.is_within(display, ours, windows.active_window(display) or -1):
            return
        self._announced = theirs.focus
        with display.alone():
            grabs.focus_unnoticed(self._keyboard, self._plug)
            for window in (self._plug, theirs.focus):
                display.core.SetInputFocus(theirs.revert_to, window, 0)
            grabs.focus_unnoticed(self._keyboard, ours)
