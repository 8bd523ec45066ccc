"""Telling what changed, so that one step costs one call."""

from deskhand.backend.types import Window
from deskhand.desktop import target
from deskhand.desktop.context import Context
from deskhand.desktop.conversation import Listing
from deskhand.desktop.read import guidance, paging
from deskhand.desktop.read.look import first_look, look
from deskhand.desktop.read.read import present
from deskhand.desktop.response import BackIn, Part, WindowNews
from deskhand.desktop.snapshot import Snapshot
from deskhand.text import brief
from deskhand.tree.diff import diff


async def account(context: Context, window: Window, snapshot: Snapshot | None) -> list[Part]:
    """Windows that opened or closed, then the changes in the one to go on with.

    `snapshot` is the latest look at `window`, if there is one.
    """
    await context.apps.refresh_windows()
    opened, closed = context.note_windows()
    lines: list[Part] = [WindowNews(each, "closed") for each in closed]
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
    if successor in opened and successor.number != window.number:
        kind = "dialog" if successor.dialog else "window"
        snapshot = await first_look(context, successor)
        return [
            *lines,
            f"A {kind} opened and is now your target:",
            *await present(context, snapshot),
        ]
    if not snapshot or snapshot.window.number != successor.number:
        await context.apps.settle(successor)
        snapshot = await look(context, context.guard.window(successor.number) or successor)
    return lines + await _changes(context, snapshot, named=successor.number != window.number)


def _successor(context: Context, window: Window, opened: list[Window]) -> Window | None:
    now = context.conversation.known_windows
    for each in opened:
        is_related = each.pid == window.pid or each.owner == window.number
        if is_related and not each.blocked and not context.is_others(each):
            return each
    heir = next(
        (now[e.number] for e in (window, *context.conversation.tracked) if e.number in now), None
    )
    if not heir or heir.blocked:
        return heir
    return target.modal_dialog(context, heir) or heir


async def _changes(context: Context, snapshot: Snapshot, named: bool) -> list[Part]:
    window = snapshot.window
    if window.number not in context.conversation.seen:
        return await present(context, snapshot)
    title, lines = context.conversation.seen[window.number]
    difference = diff(lines, snapshot.lines)
    if difference.is_most_of_the_window or (lines and not snapshot.tree):
        return await present(context, snapshot)
    context.conversation.seen[window.number] = window.title, snapshot.lines
    heading: list[Part] = [BackIn(window)] if named else []
    if title != window.title and not named:
        heading = [f"Title now {brief(window.title, 200)}"]
    shown, rest = await paging.page(context, Listing(window, tuple(difference.account())))
    advice = await guidance.for_first_read(context, snapshot) if title != window.title else []
    return [*heading, *shown, *rest, *advice]
