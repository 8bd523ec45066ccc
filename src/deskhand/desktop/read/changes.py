"""Telling what changed, so that one step costs one call."""

import asyncio
import time
from contextlib import suppress

from deskhand.backend.types import Window
from deskhand.desktop import target
from deskhand.desktop.context import Context
from deskhand.desktop.conversation import Listing, PageView
from deskhand.desktop.read import guidance, pages, paging
from deskhand.desktop.read.look import POLL_SECONDS, first_look, loaded, look, look_again
from deskhand.desktop.read.read import hidden_sides, out_of_view, present
from deskhand.desktop.response import BackIn, Part, WindowNews
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.condense import Passage
from deskhand.tree.diff import Diff, diff
from deskhand.tree.folding import Folds
from deskhand.tree.frame import page_line
from deskhand.tree.node import FIELDS, PRESSABLE
from deskhand.tree.outline import Line
from deskhand.tree.render import mention

_LOAD_SECONDS = 10
_NO_PAGE_SECONDS = 3
_ENDING_SECONDS = 1
_HANDOVER_SECONDS = 5
_NEXT_WINDOW_SECONDS = 20
_BARS = ("toolbar", "menubar")
_A_WHOLE_BAR = 6
_STILL_LOADING = "The page is still loading."


async def account(
    context: Context, window: Window, snapshot: Snapshot | None, began_in: Window | None = None
) -> list[Part]:
    """Windows that opened or closed, then the changes in the one to go on with.

    `snapshot` is the latest look at `window`, if there is one. `began_in` is where a call began
    that went from window to window.
    """
    await context.apps.refresh_windows()
    if snapshot and await _waits_out_handover(context, snapshot):
        snapshot = None
    heir, began_in = _heir(context), began_in or window
    if not context.guard.window(window.number):
        await let_app_go_on(context, window)
    were_hidden = context.conversation.hidden_windows
    opened, gone = context.note_windows()
    lines = _departures(context, gone)
    successor = _successor(context, window, opened)
    lines += [WindowNews(each, "opened") for each in opened if each != successor]
    caution = context.apps.caution_on_new_window
    by_its_app = any(each.pid == window.pid and each.number != window.number for each in opened)
    lines += [caution] if caution and by_its_app else []
    if not successor:
        return lines
    if successor.blocked:
        return [*lines, "The window is now blocked. Stop, and report this to the person."]
    context.track(successor)
    try:
        with context.apps.failures_explained():
            if successor in opened and successor.number != began_in.number:
                note_opener(context, successor, window, heir)
                is_back = successor.number in were_hidden
                return lines + await _introduction(context, successor, is_back)
            return lines + await _sequel(context, window, successor, snapshot, began_in)
    except ToolError as error:
        # A file dialog closes a moment after the question that it asked.
        if error.code is not Code.WINDOW_NOT_FOUND or not await _closes(context, successor):
            raise
    return lines + await account(context, successor, None, began_in)


def _departures(context: Context, gone: list[Window]) -> list[Part]:
    hidden = context.conversation.hidden_windows
    return [WindowNews(each, "hidden" if each.number in hidden else "closed") for each in gone]


async def _waits_out_handover(context: Context, snapshot: Snapshot) -> bool:
    """GIMP greys out a dialog and falls silent, while another process makes the next window."""
    window, conversation = snapshot.window, context.conversation
    _, told = conversation.seen.get(window.number, ("", []))
    if not (window.dialog and _is_greyed_out(snapshot.lines)) or _is_greyed_out(told):
        return False
    known, deadline = (
        {window.number, *conversation.known_windows},
        time.monotonic() + _HANDOVER_SECONDS,
    )
    while context.guard.window(window.number) and time.monotonic() < deadline:
        if any(e.is_akin(window) and e.number not in known for e in context.guard.windows()):
            break
        since = context.apps.activity(window)
        has_stirred = await context.apps.wait_for_activity(window, since, POLL_SECONDS)
        await context.apps.refresh_windows()
        with suppress(ToolError):  # It may be closing. The look that follows tells any other cause.
            if has_stirred and not _is_greyed_out((await look(context, window)).lines):
                break
    return True


def _is_greyed_out(lines: list[Line]) -> bool:
    """With most of its controls, and the one that has the focus."""
    controls = [line.node for line in lines if line.node.role in PRESSABLE | FIELDS]
    disabled = [each for each in controls if "disabled" in each.states]
    return 2 * len(disabled) > len(controls) and any("focused" in e.states for e in disabled)


async def _introduction(context: Context, window: Window, is_back: bool) -> list[Part]:
    kind, snapshot = "dialog" if window.dialog else "window", await first_look(context, window)
    event = "came back" if is_back else "opened"
    return [f"A {kind} {event} and is now your target:", *await present(context, snapshot)]


async def _sequel(
    context: Context, window: Window, successor: Window, snapshot: Snapshot | None, began_in: Window
) -> list[Part]:
    """What changed in `successor`, which is `window` or the one that it gave way to."""
    lines: list[Part] = []
    if not snapshot or snapshot.window.number != successor.number:
        await context.apps.settle(successor)
        snapshot = await look(context, context.guard.window(successor.number) or successor)
        lags = snapshot.tree and snapshot.tree.controls.lags_until
        if lags and successor.number != window.number:
            # Its toolbars stood still while the dialog was up.
            await asyncio.sleep(context.apps.patience(successor))
            snapshot = await look_again(context, snapshot.window)
        # A popup that saves often has its opener load anew.
        if successor.number != window.number and successor.number in context.conversation.pages:
            snapshot, has_loaded = await loaded(context, snapshot, _LOAD_SECONDS)
            lines += [] if has_loaded else [_STILL_LOADING]
    if await _is_ending(context, snapshot):
        return [*lines, *_departures(context, context.note_windows()[1])]
    page = context.conversation.pages.get(successor.number)
    is_covered = any(line.node.role == "dialog" for line in snapshot.lines)
    if page and page.is_in_browser and not (page_line(snapshot.lines) or is_covered):
        snapshot, has_loaded = await _next_page(context, snapshot)
        lines += [] if has_loaded else [_STILL_LOADING]
    return lines + await _changes(context, snapshot, named=successor.number != began_in.number)


async def _is_ending(context: Context, snapshot: Snapshot) -> bool:
    """An app that ends loses its tree a moment before its windows."""
    had_lines = context.conversation.seen.get(snapshot.window.number, ("", []))[1]
    return bool(had_lines and not snapshot.tree) and await _closes(context, snapshot.window)


async def _closes(context: Context, window: Window) -> bool:
    deadline = time.monotonic() + _ENDING_SECONDS
    while context.guard.window(window.number) and time.monotonic() < deadline:
        await context.apps.wait_for_activity(window, context.apps.activity(window), POLL_SECONDS)
        await context.apps.refresh_windows()
    return not context.guard.window(window.number)


def note_opener(context: Context, opened: Window, worked: Window, heir: Window | None) -> None:
    """Where to go back to from a dialog or a page's popup that names no owner."""
    conversation = context.conversation
    opener = heir if opened.dialog else None
    opener = opener or (worked if worked.number in conversation.pages else None)
    if opener and not opened.owner and opener.number != opened.number:
        conversation.openers[opened.number] = opener


def _heir(context: Context) -> Window | None:
    return next(filter(None, (context.guard.window(e.number) for e in context.heirs())), None)


async def let_app_go_on(context: Context, closed: Window) -> None:
    """It acts on a dialog's answer only now, and a welcome screen gives way to its main window."""
    heir = _heir(context)
    if heir and closed.dialog and not heir.blocked:
        await context.apps.settle(heir)
        if not closed.owner:  # Then another thread or process may have the answer, as in VLC.
            since, patience = context.apps.activity(heir), context.apps.patience(heir)
            if await context.apps.wait_for_activity(heir, since, patience):
                await context.apps.settle(heir)
    deadline, is_busy = time.monotonic() + _NEXT_WINDOW_SECONDS, True
    while not (heir or any(map(closed.is_akin, context.guard.windows()))):
        if not is_busy or time.monotonic() > deadline:
            break
        is_busy = not await context.apps.settle(closed)
        await context.apps.refresh_windows()
    await context.apps.refresh_windows()


async def _next_page(context: Context, snapshot: Snapshot) -> tuple[Snapshot, bool]:
    """Between two pages, and in a new tab, a browser has none for a moment."""
    deadline = time.monotonic() + _NO_PAGE_SECONDS
    while not page_line(snapshot.lines) and not target.modal_dialog(context, snapshot.window):
        if time.monotonic() > deadline:
            del context.conversation.pages[snapshot.window.number]
            return snapshot, True
        since = context.apps.activity(snapshot.window)
        await context.apps.wait_for_activity(snapshot.window, since, POLL_SECONDS)
        await context.apps.settle(snapshot.window)
        snapshot = await look_again(context, snapshot.window)
    return await loaded(context, snapshot, _LOAD_SECONDS)


def _successor(context: Context, window: Window, opened: list[Window]) -> Window | None:
    now = context.conversation.known_windows
    family = window, *context.heirs()
    for each in opened:
        is_related = any(each.is_akin(e) or each.owner == e.number for e in family)
        if is_related and context.guard.admits(each) and not context.is_others(each):
            return each
    heir = next((now[e.number] for e in family if e.number in now), None)
    if not heir or heir.blocked:
        return heir
    return target.modal_dialog(context, heir) or heir


async def _changes(context: Context, snapshot: Snapshot, named: bool) -> list[Part]:
    window = snapshot.window
    if window.number not in context.conversation.seen:
        return await present(context, snapshot)
    title, lines = context.conversation.seen[window.number]
    earlier, view = context.conversation.pages.get(window.number), await pages.view_of(snapshot)
    is_new_page = view and not (earlier and earlier.key == view.key)
    if is_new_page or (lines and not snapshot.tree):
        return await present(context, snapshot, is_change=True)
    difference = diff(*pages.comparable(lines, snapshot.lines, view))
    folds = Folds(snapshot.lines)
    difference, switched = _bars_switched(difference.without_enabling_of(folds))
    if difference.is_most_of_the_window and not (view and difference.keeps_much):
        return await present(context, snapshot, is_change=True)
    told = folds.applied([*difference.account(), *switched])
    changes = (*_new_address(snapshot, earlier, view), *told)
    if earlier and view:
        earlier.address, earlier.tabs = view.address, view.tabs
    context.conversation.seen[window.number] = window.title, snapshot.lines
    heading: list[Part] = [BackIn(window)] if named else []
    if title != window.title and not named:
        heading = [f"Title now {brief(window.title, 200)}"]
    shown, rest = await paging.page(context, Listing(window, changes))
    advice = await guidance.for_first_read(context, snapshot) if title != window.title else []
    # Lines that were scrolled or pushed away must not pass for gone.
    sides = hidden_sides(snapshot.lines)
    may_have_pushed = any(not old for old, _ in difference.fresh) or sides - hidden_sides(lines)
    is_cut = difference.is_cut or (difference.removed and may_have_pushed)
    return [*heading, *shown, *out_of_view(sides if is_cut else set()), *rest, *advice]


def _bars_switched(difference: Diff) -> tuple[Diff, list[str]]:
    """A whole toolbar comes on and goes off with the focus, which takes one line to tell."""
    nodes = [new.node for _, new in difference.fresh]
    in_bars = {node for node in nodes if any(each.role in _BARS for each in node.ancestors())}
    rest = difference.without_enabling_of(in_bars)
    told = {new.node for _, new in rest.fresh}
    switched = [node for node in nodes if node not in told]
    if len(switched) < _A_WHOLE_BAR or len({"disabled" in each.states for each in switched}) > 1:
        return difference, []
    first, last = mention(switched[0]), mention(switched[-1])
    now = "disabled" if "disabled" in switched[0].states else "enabled"
    return rest, [f"~ {len(switched)} controls, from {first} to {last}, are now {now}"]


def _new_address(
    snapshot: Snapshot, earlier: PageView | None, view: PageView | None
) -> list[Passage]:
    document = page_line(snapshot.lines)
    if not (earlier and view and view.is_in_browser and document):
        return []
    is_same = (earlier.address, earlier.tabs) == (view.address, view.tabs)
    return [] if is_same else [pages.heading(snapshot, view, document, "~ ")]
