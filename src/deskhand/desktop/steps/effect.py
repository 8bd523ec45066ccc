"""Seeing what came of one step."""

from deskhand.backend.keys import Chord
from deskhand.backend.types import SentRequest
from deskhand.desktop.action import Action
from deskhand.desktop.actions import keyboard, saving
from deskhand.desktop.actions.recheck import (
    filled_in_focus,
    remark_on_leaving,
)
from deskhand.desktop.actions.work import Work
from deskhand.desktop.read.look import is_loading, loaded
from deskhand.tree.diff import diff
from deskhand.tree.geometry import Point
from deskhand.tree.node import Node

_READ_BACK = ("fill", "select_text", "export")
_LOAD_SECONDS = 10
_CARET_KEYS = ("home", "end", "left", "right")
_SELECT_ALL = Chord("a", ("ctrl",))


def _outcome(request: SentRequest) -> str:
    if request.status:
        return f"{request.method}, answered with status {request.status}"
    return f"{request.method}, {'which failed' if request.has_failed else 'not answered yet'}"


class Effect:
    """Watches for what one step does."""

    def __init__(self, work: Work, step: Action) -> None:
        self._work = work
        self._step = step
        self._lines_read_out = len(work.readout)
        work.start_watching()
        work.was_needless = False
        work.refuses_twins = step.refuses_twins
        work.conversation.ids.being_edited = set()
        self._is_drawn = not work.snapshot.tree or any(
            e.node.role in ("canvas", "page") for e in work.snapshot.lines
        )
        self._by_pixels = self._is_drawn or isinstance(step.place, Point)
        self._pixels = self._fingerprint()
        self._files = work.conversation.saves.count
        self._filled = filled_in_focus(work, step)
        self.is_in_pixels = False
        """The step changed the window's pixels, and nothing that its tree tells."""

    async def seen(self, next_step: Action | None = None) -> bool:
        was_seen = await self._shows(next_step)
        if self._filled:
            await remark_on_leaving(self._work, *self._filled)
        return was_seen

    async def _shows(self, next_step: Action | None) -> bool:
        work = self._work
        if self._tells_itself() or len(work.readout) > self._lines_read_out:
            if not next_step or isinstance(next_step.place, str):  # Keys go on in the field.
                await self._let_results_follow()
            work.context.observer.acted(work.latest)
            return True  # It was read back.
        # A click moves the focus at once, and what it was for may come later.
        counting_focus = self._step.action in ("shortcut", "type") or self._clicked_a_field()
        await work.refresh_until(
            lambda: (
                (next_step and self._only_moves_caret())
                or work.has_changed(counting_focus=counting_focus)
                or (self._is_drawn and self._fingerprint() != self._pixels)
                or self._has_saved()
            )
        )
        await saving.after(work)
        if work.is_open and not work.new_windows() and await is_loading(work.snapshot):
            async with work.hands.aside():
                work.snapshot, has_loaded = await loaded(work.context, work.snapshot, _LOAD_SECONDS)
            work.remarks += [] if has_loaded else ["The page is still loading."]
        if self._step.action == "type":
            await keyboard.check_typed(work, self._step)
        work.context.observer.acted(work.latest)
        if work.has_changed(counting_focus=False) or self._has_saved():
            return True
        focus_moved = work.has_changed(counting_focus=True)
        if not (next_step and counting_focus and focus_moved):  # That was all it was for.
            self.is_in_pixels = await self._pixels_changed()
        return focus_moved or self.is_in_pixels or self._fingerprint() != self._pixels

    def requests_told(self) -> str:
        """For a step that changed nothing but, perhaps, something on a server."""
        work = self._work
        sent = work.apps.requests_since(work.window, work.acted_at)
        if not sent or self._tells_itself() or work.has_changed(counting_focus=False):
            return ""
        what = "a request" if len(sent) == 1 else f"{len(sent)} requests"
        return f"The page sent {what} ({'; '.join(dict.fromkeys(map(_outcome, sent)))})."

    def verdict(self, was_seen: bool, has_changes: bool) -> list[str]:
        if not was_seen:
            earlier = " Changed before it:" if has_changes else ""
            return [f"The input was delivered, but no change was seen.{earlier}"]
        is_told = self._tells_itself() or bool(self._work.readout) or self._has_saved()
        if is_told or self.requests_told() or self._work.has_changed(counting_focus=False):
            return []
        if self.is_in_pixels or self._fingerprint() != self._pixels:
            return ["Only its pixels changed: take a screenshot to see how."]
        before, now = self._work.baseline.focused, self._work.snapshot.focused
        is_same = before and now and before.key == now.key and before.selection != now.selection
        return ["Only the selection changed." if is_same else "Only the focus moved."]

    def _tells_itself(self) -> bool:
        return self._step.action in _READ_BACK or self._work.was_needless

    async def _pixels_changed(self) -> bool:
        """An icon may be all that tells a control's state."""
        return self._step.action != "hover" and await self._work.looks_different(self._acted_on())

    def _acted_on(self) -> Node | None:
        place = self._step.place
        return self._work.baseline.with_id(place) if isinstance(place, str) else None

    def _has_saved(self) -> bool:
        return self._work.conversation.saves.has_more_than(self._files)

    async def _let_results_follow(self) -> None:
        """A search box waits for a pause in the typing before it filters."""
        work, filled = self._work, self._work.snapshot
        if not (work.is_open and filled.focused and "filters" in filled.focused.states):
            return
        change = diff(work.baseline.lines, filled.lines)
        if not (change.removed or len(change.fresh) > 1):
            await work.refresh_until(lambda: diff(filled.lines, work.snapshot.lines))

    def _only_moves_caret(self) -> bool:
        """Which no read shows, so that waiting for it would only hold up the next step."""
        field, chord = self._work.baseline.focused, self._step.chord
        if not (chord and field and field.in_document and "editable" in field.states):
            return False
        return "alt" not in chord.modifiers and (chord.key in _CARET_KEYS or chord == _SELECT_ALL)

    def _clicked_a_field(self) -> bool:
        node = self._acted_on()
        return self._step.action == "click" and bool(node and "editable" in node.states)

    def _fingerprint(self) -> int | None:
        return self._work.apps.fingerprint(self._work.window) if self._by_pixels else None
