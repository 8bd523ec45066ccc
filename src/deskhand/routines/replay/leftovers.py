"""Closing what a routine's last run left open, where that can lose nobody's work."""

import asyncio
import re
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from deskhand.backend.types import Window
from deskhand.desktop.action import make_action
from deskhand.desktop.context import Context
from deskhand.desktop.read.look import POLL_SECONDS, look_again
from deskhand.desktop.read.pages import view_of
from deskhand.desktop.snapshot import Snapshot
from deskhand.desktop.steps.course import dialogs_in
from deskhand.desktop.steps.model import ToolStep
from deskhand.desktop.steps.sequence import perform
from deskhand.errors import AppNotAllowed, TakenOver, ToolError
from deskhand.routines.premises import CHOICES, is_in_a_bar, is_text_field, leaves_unsent
from deskhand.routines.record.recorder import Aim, Recording
from deskhand.routines.replay.playback import LastRun, Leftover, Playback
from deskhand.tree.frame import page_line

_UNSAVED = re.compile(r"^\s*[*•●]|[*•●](\s+[-–—]\s|\s*$)|\[modified\]", re.IGNORECASE)
_AT_WORK = ("terminal", "progress")
_CLOSE_SECONDS = 5


def shows_unsaved(window: Window) -> bool:
    return bool(_UNSAVED.search(window.title))


async def after_recording(context: Context, recording: Recording) -> LastRun:
    inputs = (e for e in recording.events if e.before and e.verb != "export")
    last = {context.main_of(e.path[0]).number: e for e in inputs}
    unsent = [
        number
        for number, e in last.items()
        if leaves_unsent(e.verb, e.text, e.aim.spot.node.role if isinstance(e.aim, Aim) else "")
    ]
    return await _left(context, recording.windows, unsent, [])


async def after_replay(context: Context, playback: Playback) -> LastRun:
    await leave_tab(context, playback)
    return await _left(context, playback.there_before, playback.unsent, playback.pages)


async def _left(
    context: Context, before: Collection[str], unsent: Collection[int], pages: list[Leftover]
) -> LastRun:
    owners, occupant = context.desktop.owners, context.conversation.occupant
    leftovers = list(pages)
    for window in context.own_windows():
        is_its = window.stable_id not in before and owners.opener(window) is occupant
        is_its = is_its and window.number in occupant.used and not window.app.is_agents_browser
        if is_its and not window.owner and window.number not in unsent:
            leftovers += await _noted(context, window)
    return LastRun(leftovers, {e.number: owners.inputs[e.number] for e in context.own_windows()})


async def tabs_shown(context: Context) -> dict[int, str]:
    """For each browser window that a visit may open its page in."""
    shown = {}
    for window in context.windows():
        if window.app.is_agents_browser and not window.owner:
            with suppress(ToolError), context.apps.failures_explained():
                view = await view_of(await _look(context, window))
                shown[window.number] = view.tabs if view else ""
    return shown


async def leave_tab(context: Context, playback: Playback) -> None:
    """Before another covers it, and at the run's end."""
    tab, playback.tab = playback.tab, None
    if not tab or tab.window in playback.unsent or not (window := context.guard.window(tab.window)):
        return
    # A download leaves no tab, and a page may close itself.
    if (await tabs_shown(context)).get(tab.window) != tab.tabs_before:
        playback.pages += await _noted(context, window)


async def _noted(context: Context, window: Window) -> list[Leftover]:
    """Empty if it cannot be read, since nothing would then tell that it has changed."""
    with suppress(ToolError), context.apps.failures_explained():
        if (snapshot := await _look(context, window)).tree:
            return [_as_leftover(snapshot)]
    return []


async def tidy(context: Context, last: LastRun) -> None:
    """Whatever will not close stays, and counts as somebody's from then on."""
    for window in context.guard.windows():
        if window.blocked or all(each.window != window.stable_id for each in last.leftovers):
            continue
        context.guard.admit(window)
        try:
            with context.apps.failures_explained():
                # So that no call takes it for its own as it closes.
                async with context.desktop.launch_locks[window.app.bundle_id]:
                    if _is_untouched(context, window, last):
                        clear = _close_tabs if window.app.is_agents_browser else _clear
                        await clear(context, window, last)
        except (AppNotAllowed, TakenOver):
            raise
        except ToolError:
            continue


def _is_untouched(context: Context, window: Window, last: LastRun) -> bool:
    desktop, occupant = context.desktop, context.conversation.occupant
    if desktop.holds.run_in(window.number) not in (None, occupant):
        return False
    if any(each is not occupant and each.run for each in desktop.owners.users[window.number]):
        return False
    if window.app.is_agents_browser and window not in context.windows():
        return False
    family = (e for e in context.guard.windows() if context.main_of(e).number == window.number)
    return all(desktop.owners.inputs[e.number] == last.inputs.get(e.number, 0) for e in family)


async def _clear(context: Context, window: Window, last: LastRun) -> None:
    snapshot = await _look(context, window)
    if shows_unsaved(snapshot.window) or not _is_as_left(snapshot, last):
        return
    for dialog in (dialogs := _dialogs_of(context, window)):
        shown = await _look(context, dialog)
        # One that came later and only tells or asks something, as that the file has changed.
        has_fields = any(is_text_field(line.node) for line in shown.lines)
        if not _is_idle(shown) or (has_fields and dialog.number not in last.inputs):
            return
    for each in (*dialogs, window):
        if not await close(context, each):
            return


async def close(context: Context, window: Window) -> bool:
    """As its close button would. If the app asks a question instead, that is cancelled."""
    if not context.guard.window(window.number):
        return True
    before, known = await _look(context, window), _dialogs_of(context, window)
    if not await context.guard.close(window):
        return False
    deadline = time.monotonic() + _CLOSE_SECONDS
    while context.guard.window(window.number) and time.monotonic() < deadline:
        numbers = {each.number for each in known}
        if new := [each for each in _dialogs_of(context, window) if each.number not in numbers]:
            await close(context, new[0])
            break
        with suppress(ToolError), context.apps.failures_explained():
            if dialogs_in(await _look(context, window)) - dialogs_in(before):
                await _press(context, window, "escape")
                break
        await asyncio.sleep(POLL_SECONDS / 2)
    return not context.guard.window(window.number)


async def _close_tabs(context: Context, window: Window, last: LastRun) -> None:
    """Never the last one: the browser would end, and its sign-ins with it."""
    context.desktop.owners.claim(window, context.conversation.occupant)
    for _ in last.leftovers:
        snapshot = await _look(context, window)
        view = await view_of(snapshot)
        windows = [each for each in context.windows() if window.app.has(each) and not each.owner]
        is_spare = view and (view.tabs or len(windows) > 1)
        if not (is_spare and _is_as_left(snapshot, last)) or _dialogs_of(context, window):
            return
        await _press(context, window, "ctrl+w")
        if _dialogs_of(context, window) or (await _look(context, window)).root.is_asking:
            await _press(context, window, "escape")
            return


async def _press(context: Context, window: Window, keys: str) -> None:
    window = next(iter(_dialogs_of(context, window)), window)
    await perform(context, window.stable_id, [ToolStep(make_action("shortcut", shortcut=keys))])


def _dialogs_of(context: Context, window: Window) -> list[Window]:
    """Front to back."""
    return [
        each
        for each in context.guard.windows()
        if each.number != window.number
        if window.number in (each.owner, context.main_of(each).number)
        or (each.modal and not each.owner and each.pid == window.pid and not window.dialog)
    ]


async def _look(context: Context, window: Window) -> Snapshot:
    """Masked, as a recording sees it."""
    return await look_again(replace(context, guard=context.guard.masking()), window)


def _is_as_left(snapshot: Snapshot, last: LastRun) -> bool:
    """By what its fields hold, since a person's input is not counted. Its size may differ."""
    now = _as_leftover(snapshot)
    then = next((e for e in last.leftovers if (e.window, e.page) == (now.window, now.page)), None)
    if not then or now.tabs > then.tabs or not _is_idle(snapshot):
        return False
    texts = {e.node.key for e in snapshot.lines if e.node.role == "entry" and e.node.value}
    return all(
        then.fields[key] == held if key in then.fields else key not in texts
        for key, held in now.fields.items()
    )


def _is_idle(snapshot: Snapshot) -> bool:
    """No app asks before it ends a job that runs in a terminal, or behind a progress bar."""
    nodes = (line.node for line in snapshot.lines)
    return bool(snapshot.tree) and not any(
        node.role in _AT_WORK or "busy" in node.states for node in nodes
    )


def _as_leftover(snapshot: Snapshot) -> Leftover:
    page = page_line(snapshot.lines) if snapshot.window.app.is_agents_browser else None
    nodes = [line.node for line in snapshot.lines if line.node.in_document or not page]
    fields = {
        node.key: hash((node.value, "checked" in node.states, "filled" in node.states))
        for node in nodes
        if (is_text_field(node) or node.role in CHOICES) and not is_in_a_bar(node)
    }
    tabs = sum(node.role == "tab" for node in nodes)
    return Leftover(snapshot.window.stable_id, page and page.node.key, tabs, fields)
