"""Running steps on one window, and telling truly what came of them."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from deskhand.backend.keys import Chord
from deskhand.backend.types import Window
from deskhand.desktop.action import Action, ActionKind
from deskhand.desktop.actions import keyboard, mouse, saving
from deskhand.desktop.actions.fill import fill
from deskhand.desktop.actions.hands import SharedHands
from deskhand.desktop.actions.locate import check_current
from deskhand.desktop.actions.recheck import recheck
from deskhand.desktop.actions.select import select
from deskhand.desktop.actions.select_text import select_text
from deskhand.desktop.actions.upload import upload
from deskhand.desktop.actions.work import Work
from deskhand.desktop.context import Context
from deskhand.desktop.read.changes import account
from deskhand.desktop.read.look import is_loading, loaded, look_again
from deskhand.desktop.read.news import has_news
from deskhand.desktop.read.tables import id_for
from deskhand.desktop.response import Part, Response, Unfinished
from deskhand.desktop.target import modal_dialog, target
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.diff import diff
from deskhand.tree.geometry import Point

_ACTIONS: dict[ActionKind, Callable[[Work, Action], Awaitable[str]]] = {
    "click": mouse.click,
    "double_click": mouse.double_click,
    "right_click": mouse.right_click,
    "hover": mouse.hover,
    "drag": mouse.drag,
    "fill": fill,
    "type": keyboard.type_text,
    "shortcut": keyboard.shortcut,
    "select": select,
    "select_text": select_text,
    "upload": upload,
}
_READ_BACK = ("fill", "select_text")
_LOAD_SECONDS = 10
_CARET_KEYS = ("home", "end", "left", "right")
_SELECT_ALL = Chord("a", ("ctrl",))


class SentButUnseen(ToolError):
    """All the input was sent, and then the window could not be read."""


@asynccontextmanager
async def working_on(
    context: Context, window_id: str | None, element_id: str | None
) -> AsyncIterator[Work]:
    """Holds the window, with the desktop's input ready for it."""
    window = target(context, window_id, element_id)
    # Before any wait, so that a frozen app keeps no other call waiting.
    await context.apps.check_responding(window)
    async with context.turn_in(window) as waited:
        if waited:
            await context.apps.check_responding(window)  # The input before ours may have hung it.
        window = _free_for_input(context, window, element_id)
        owners = context.desktop.owners
        async with SharedHands(context, window) as hands:
            work = Work(context, await look_again(context, window), hands)
            work.remarks += [f"It first waited for {waited.run}."] if waited and waited.run else []
            if window.app.is_agents_browser and owners.is_unclaimed(window):
                owners.claim(window, context.conversation.occupant)
            owners.inputs[window.number] += 1
            try:
                yield work
            finally:
                if not work.lost_focus:
                    context.note_focus(work.snapshot)


def _free_for_input(context: Context, window: Window, element_id: str | None) -> Window:
    """The window, or the dialog that holds it if the input is meant for that."""
    if dialog := modal_dialog(context, window):
        binding = context.conversation.ids.get(element_id or "")
        is_for_dialog = (
            binding.window == dialog.number
            if binding
            else dialog.number in context.conversation.seen
        )
        if not is_for_dialog or (element_id and not binding):
            raise ToolError(
                Code.NOT_ACTIONABLE,
                f"Window {window.stable_id} is held by the dialog {brief(dialog.title)} "
                f"({dialog.stable_id}), so nothing was sent.",
                "Read it and answer it first.",
            )
        context.track(dialog)
    return dialog or window


async def perform(
    context: Context, window_id: str | None, steps: list[Action], numbered: bool = False
) -> Response:
    element_ids = [element_id for step in steps for element_id in step.element_ids]
    entered = frozenset(step.text for step in steps if step.action in ("fill", "type"))
    context = replace(context, entered=entered)
    async with working_on(context, window_id, next(iter(element_ids), None)) as work:
        steps = [await _with_cell_ids(work, step) for step in steps]
        await _check_ids(work, steps, numbered)
        return await _run(work, steps, numbered)


async def _run(work: Work, steps: list[Action], numbered: bool) -> Response:
    context = work.context
    done: list[str] = []
    unseen: list[int] = []
    for number, step in enumerate(steps, 1):
        effect = _Effect(work, step)
        try:
            with work.apps.failures_explained():
                done.append(await _act(work, step))
                work.hands.has_sent = False
                if number < len(steps):
                    unseen += [] if await effect.seen(steps[number]) else [number]
                    _check_way_is_clear(work)
                    await work.give_way()
        except ToolError as error:
            await context.observer.failed(error, work.refresh)
            await work.hands.put_down()
            raise await _explained(
                work, error, len(done), len(steps) if numbered else None
            ) from None
    # The input is all sent, so calls on other windows need not wait while this app settles.
    await work.hands.put_down()
    try:
        with work.apps.failures_explained():
            was_seen = await effect.seen()
            await work.let_toolbars_follow()
            changes = await account(context, work.window, work.latest)
            looks_the_same = not work.has_changed(counting_focus=False)
            did_more = looks_the_same and await has_news(context, work.window)
    except ToolError as error:
        context.observer.acted(work.latest)
        cause = f"{done[-1]}, but then: {error.cause}"
        raise SentButUnseen(error.code, cause, error.advice) from None
    finally:
        context.conversation.ids.being_edited = set()
    if numbered:
        summary = f"Ran all {len(steps)} steps" if len(steps) > 1 else "Ran the step"
        unseen += [] if was_seen or did_more else [len(steps)]
        verdict = [f"No change seen after step {', '.join(map(str, unseen))}."] if unseen else []
    else:
        summary, verdict = done[0], [] if did_more else effect.verdict(was_seen, bool(changes))
    if work.is_busy:
        verdict.append("The app is still changing.")
    outcome = " ".join((f"{summary}.", *work.remarks, *verdict))
    return Response([outcome, *changes, *work.readout], summary)


async def _act(work: Work, step: Action) -> str:
    await recheck(work, step)
    if step.action in ("type", "shortcut") and step.place is None:
        await keyboard.restore_focus(work)
    work.context.desktop.passwords.note_input(work.window, work.snapshot.root)
    await work.context.observer.acting(work.snapshot, step)
    work.conversation.ids.note_step(step.element_ids)
    may_leave_focus = _may_leave_focus(work, step)
    await saving.before(work, step)
    summary = await _ACTIONS[step.action](work, step)
    if step.action in ("type", "fill"):
        work.context.desktop.typed_at = time.monotonic()
    if not may_leave_focus:
        work.take_focus()
    return summary


def _may_leave_focus(work: Work, step: Action) -> bool:
    """Menus and toolbars leave it where it is, which may be in another conversation's field."""
    if step.action == "hover":
        return True
    node = work.snapshot.with_id(step.place) if isinstance(step.place, str) else None
    focused = work.snapshot.focused
    is_command = step.action == "select" or (
        step.action == "click" and node is not None and node.role == "button"
    )
    return is_command and focused is not None and focused is not node


class _Effect:
    """Watches for what one step does."""

    def __init__(self, work: Work, step: Action) -> None:
        self._work = work
        self._step = step
        self._lines_read_out = len(work.readout)
        work.baseline = work.snapshot
        work.refuses_twins = step.refuses_twins
        work.conversation.ids.being_edited = set()
        self._is_drawn = not work.snapshot.tree or any(
            e.node.role == "canvas" for e in work.snapshot.lines
        )
        self._by_pixels = self._is_drawn or isinstance(step.place, Point)
        self._pixels = self._fingerprint()
        self._files = work.conversation.saves.count

    async def seen(self, next_step: Action | None = None) -> bool:
        work = self._work
        if self._step.action in _READ_BACK or len(work.readout) > self._lines_read_out:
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
        return work.has_changed(counting_focus=False) or self._has_other_signs()

    def verdict(self, was_seen: bool, has_changes: bool) -> list[str]:
        if not was_seen:
            earlier = " Changed before it:" if has_changes else ""
            return [f"The input was delivered, but no change was seen.{earlier}"]
        is_told = self._step.action in _READ_BACK or bool(self._work.readout) or self._has_saved()
        if is_told or self._work.has_changed(counting_focus=False):
            return []
        if self._fingerprint() != self._pixels:
            return ["Only its pixels changed: take a screenshot to see how."]
        before, now = self._work.baseline.focused, self._work.snapshot.focused
        is_same = before and now and before.key == now.key and before.selection != now.selection
        return ["Only the selection changed." if is_same else "Only the focus moved."]

    def _has_other_signs(self) -> bool:
        focus_moved = self._work.has_changed(counting_focus=True)
        return focus_moved or self._fingerprint() != self._pixels or self._has_saved()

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
        node = (
            self._work.baseline.with_id(self._step.place)
            if isinstance(self._step.place, str)
            else None
        )
        return self._step.action == "click" and bool(node and "editable" in node.states)

    def _fingerprint(self) -> int | None:
        return self._work.apps.fingerprint(self._work.window) if self._by_pixels else None


async def _with_cell_ids(work: Work, step: Action) -> Action:
    place, destination = [
        await id_for(work.context, work.snapshot, each) if isinstance(each, str) else each
        for each in (step.place, step.destination)
    ]
    return replace(step, place=place, destination=destination)


async def _check_ids(work: Work, steps: list[Action], numbered: bool) -> None:
    for number, step in enumerate(steps if numbered else (), 1):
        for element_id in step.element_ids:
            try:
                await check_current(work, element_id)
            except ToolError as error:
                raise ToolError(
                    error.code, f"Step {number}: {error.sentences} No step ran."
                ) from None


def _check_way_is_clear(work: Work) -> None:
    if not work.is_open:
        raise ToolError(Code.WINDOW_NOT_FOUND, "The step before it closed the window.")
    dialogs = [
        {e.node.key for e in v.lines if e.node.role == "dialog"}
        for v in (work.baseline, work.snapshot)
    ]
    opened = (each.pid == work.window.pid or each.active for each in work.new_windows())
    if any(opened) or dialogs[1] - dialogs[0]:
        raise ToolError(Code.NOT_DELIVERED, "The step before it opened a dialog or a window.")


async def _explained(work: Work, error: ToolError, ran: int, total: int | None) -> ToolError:
    """A failure with which steps ran, and with what they and it changed."""
    cause, advice = error.cause, error.advice
    work.conversation.ids.being_edited = set()
    if total:
        which = {0: "No step ran", 1: "Step 1 ran"}.get(ran, f"Steps 1-{ran} ran")
        if work.hands.has_sent:
            landed = f"{ran + 1}'s input landed"
            which = f"{which}, and step {landed}" if ran else f"Step {landed}"
        cause = f"Stopped at step {ran + 1} of {total}: {error.sentences}"
        advice = " ".join((f"{which}.", *work.remarks))
    changes: list[Part] = []
    if error.code not in (Code.NOT_RESPONDING, Code.BLOCKED_APP):
        with suppress(ToolError), work.apps.failures_explained():
            changes = await account(work.context, work.window, None)
    return Unfinished(error.code, cause, advice, changes)
