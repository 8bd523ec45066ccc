"""Telling what changed, so that one step costs one call."""

from deskhand.backend.types import Window
from deskhand.desktop import target
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.policy.blocklist import is_window_blocked
from deskhand.desktop.read import guidance, paging
from deskhand.desktop.read.look import Snapshot, first_look, look
from deskhand.desktop.read.paging import Listing
from deskhand.desktop.read.read import present
from deskhand.text import brief, escape
from deskhand.tree.diff import diff


async def account(
    conversation: Conversation, window: Window, snapshot: Snapshot | None
) -> list[str]:
    """Windows that opened or closed, then the changes in the one to go on with.

    `view` is the latest look at `window`, if there is one.
    """
    await conversation.backend.refresh_windows()
    opened, closed = conversation.note_windows()
    lines = [f"Window closed: {_describe(conversation, each)}" for each in closed]
    successor = _successor(conversation, window, opened)
    lines += [f"Window opened: {_describe(conversation, e)}" for e in opened if e != successor]
    caution = conversation.backend.caution_on_new_window
    by_its_app = any(each.pid == window.pid and each.number != window.number for each in opened)
    lines += [caution] if caution and by_its_app else []
    if not successor:
        return lines
    if is_window_blocked(successor, conversation.settings):
        return [*lines, "The window is now blocked. Stop, and report this to the person."]
    conversation.track(successor)
    if successor in opened and successor.number != window.number:
        kind = "dialog" if successor.dialog else "window"
        snapshot = await first_look(conversation, successor)
        return [
            *lines,
            f"A {kind} opened and is now your target:",
            await present(conversation, snapshot),
        ]
    if not snapshot or snapshot.window.number != successor.number:
        await conversation.backend.settle(successor)
        snapshot = await look(conversation, conversation.window(successor.number) or successor)
    if changes := await _changes(conversation, snapshot, named=successor.number != window.number):
        lines.append(changes)
    return lines


def _successor(conversation: Conversation, window: Window, opened: list[Window]) -> Window | None:
    now = conversation.known_windows
    for each in opened:
        is_related = each.pid == window.pid or each.owner == window.number
        if is_related and not is_window_blocked(each, conversation.settings):
            return each
    heir = next((now[e.number] for e in (window, *conversation.tracked) if e.number in now), None)
    if not heir or is_window_blocked(heir, conversation.settings):
        return heir
    return target.modal_dialog(conversation, heir) or heir


async def _changes(conversation: Conversation, snapshot: Snapshot, named: bool) -> str:
    window = snapshot.window
    if window.number not in conversation.seen:
        return await present(conversation, snapshot)
    title, lines = conversation.seen[window.number]
    difference = diff(lines, snapshot.lines)
    if difference.is_most_of_the_window or (lines and not snapshot.tree):
        return await present(conversation, snapshot)
    conversation.seen[window.number] = window.title, snapshot.lines
    heading = [f"Back in {paging.header(window)}"] if named else []
    if title != window.title and not named:
        heading = [f"Title now {brief(window.title, 200)}"]
    shown, rest = await paging.page(conversation, Listing(window, tuple(difference.account())))
    text = "\n".join((*heading, *shown, *([rest] if rest else ())))
    return (
        text + await guidance.for_first_read(conversation, snapshot)
        if title != window.title
        else text
    )


def _describe(conversation: Conversation, window: Window) -> str:
    if is_window_blocked(window, conversation.settings):
        return f"{escape(window.app.name)} (blocked)"
    return paging.header(window)
