"""Waiting until a window that has just come up, or a page that is loading, can be read."""

import time

from deskhand.backend.protocols import Window
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.read.snapshot import View, look
from deskhand.desktop.windows import target
from deskhand.tree.diff import diff

# After this long at rest with no tree, an app is not going to have one.
_TREE_SECONDS = 1.5
_STEADY_SECONDS = 8
# Toolkits change without an event now and then.
POLL_SECONDS = 0.2


async def first_look(conversation: Conversation, window: Window) -> View:
    """Two reads in a row that agree, because apps go on building a window after it shows."""
    start = time.monotonic()
    previous = None
    while True:
        since = conversation.backend.activity(window)
        settled = await conversation.backend.settle(window)
        view = await look_again(conversation, window)
        elapsed = time.monotonic() - start
        if view.tree and previous and not diff(previous.lines, view.lines):
            return view
        if elapsed > _STEADY_SECONDS or (settled and not view.tree and elapsed > _TREE_SECONDS):
            return view
        if not view.tree:
            await conversation.backend.wait_for_activity(window, since, POLL_SECONDS)
        previous = view


async def loaded(conversation: Conversation, view: View, seconds: float) -> tuple[View, bool]:
    """The window once its page has loaded, and False if the time ran out first."""
    deadline = time.monotonic() + seconds
    while view.tree and await view.tree.is_loading(view.root):
        if time.monotonic() > deadline:
            return view, False
        if target.modal_dialog(conversation, view.window):
            break
        since = conversation.backend.activity(view.window)
        await conversation.backend.wait_for_activity(view.window, since, POLL_SECONDS)
        await conversation.backend.settle(view.window)
        view = await look_again(conversation, view.window)
    return view, True


async def look_again(conversation: Conversation, window: Window) -> View:
    """With the window's present title and place."""
    current = conversation.window(window.number)
    if not current:
        raise target.not_found(window.stable_id, ": it has closed")
    return await look(conversation, current)
