"""Watching a step for the files that it writes."""

import time

from deskhand.desktop.action import Action
from deskhand.desktop.actions.work import Work
from deskhand.desktop.saves.credit import Cause

_BUSY_SAVE_SECONDS = 10


async def before(work: Work, step: Action) -> None:
    context, window = work.context, work.window
    windows = [window, *(each for each in context.heirs() if each.number != window.number)]
    shows_pages = window.app.is_agents_browser or any(
        each.number in work.conversation.pages for each in windows
    )
    saves = work.conversation.saves
    cause = Cause(windows, context.guard.windows(), shows_pages)
    # Whose download it is matters only where others work the same browser.
    if shows_pages and isinstance(step.place, str) and saves.rivals:
        node = work.snapshot.with_id(step.place)
        if node and node.role == "link":
            cause.addresses = await work.tree.link_addresses([node])
    await saves.begin(cause)
    fields = []
    if window.dialog or not shows_pages:
        nodes = (line.node for line in work.snapshot.lines if line.node.role == "entry")
        fields = [each.value or "" for each in nodes if "multiline" not in each.states]
    # Its Enter closes the dialog before any read has shown the name.
    if step.action == "type" and (window.dialog or not work.snapshot.tree):
        fields += step.text.splitlines()[-1:]
    saves.note_names([each.title for each in windows], fields)


async def after(work: Work) -> None:
    """Waits for a save that is under way."""
    saves, count = work.conversation.saves, work.conversation.saves.count
    deadline = time.monotonic() + _BUSY_SAVE_SECONDS
    saves.note_titles(work.context.guard.windows())
    # A big document is first put together elsewhere.
    since = 0.0
    while work.is_busy and work.is_open and not saves.has_news and saves.app_has_written(since):
        if work.new_windows():
            break
        if (since := time.monotonic()) > deadline:
            saves.expect_more()
            work.remarks.append("The app is writing to disk: a later reply names what it saves.")
            return
        async with work.hands.aside():
            await work.refresh()
        saves.note_titles(work.context.guard.windows())
    await saves.search()
    if saves.is_under_way:
        async with work.hands.aside():
            await saves.wait()
    if saves.count > count and work.is_open:
        await work.refresh()  # The window then says that it is saved.
