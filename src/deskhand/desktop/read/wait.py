"""Waiting for a time, or for a text to come or go."""

import asyncio
import time

from deskhand.backend.types import ReadScope, Window
from deskhand.desktop.context import Context
from deskhand.desktop.read.changes import account
from deskhand.desktop.read.look import POLL_SECONDS, look
from deskhand.desktop.read.news import has_news, untold_alerts
from deskhand.desktop.read.read import unread_parts, with_advice
from deskhand.desktop.response import Response
from deskhand.desktop.target import target
from deskhand.errors import Code, ToolError
from deskhand.text import brief, fold
from deskhand.tree.search import Search


async def wait(
    context: Context,
    window_id: str | None,
    milliseconds: int,
    until: str | None,
    gone: str | None,
) -> Response:
    try:
        window = target(context, window_id)
    except ToolError as error:
        # Time passes without a window too.
        if window_id or until or gone or error.code is not Code.WINDOW_NOT_FOUND:
            raise
        await asyncio.sleep(milliseconds / 1000)
        await context.apps.refresh_windows()
        count = len(context.guard.windows())
        return Response(
            [f"Waited {milliseconds} ms. You have no target; {count} windows are open."]
        )
    if until or gone:
        outcome = await _watch(context, window, milliseconds, until, gone)
    else:
        await asyncio.sleep(milliseconds / 1000)
        context.observer.waited(milliseconds / 1000)
        outcome = f"Waited {milliseconds} ms."
    changes = await account(context, window, None)
    if not (changes or await has_news(context, window)):
        outcome += " No change seen."
    return Response([outcome, *changes], "Waited")


async def _watch(
    context: Context,
    window: Window,
    milliseconds: int,
    until: str | None,
    gone: str | None,
) -> str:
    start = time.monotonic()
    scrub = context.desktop.passwords.scrub  # Before a long text is cut.
    first_try = True
    heirs = context.heirs()
    while True:
        # A popup that closes hands over to its opener.
        window = next(filter(None, (context.guard.window(e.number) for e in heirs)), window)
        since = context.apps.activity(window)
        unread: list[str] = []
        is_there = not until or await _shows(context, window, until, unread)
        if until and not (is_there or await _alerted(context, window, until)):
            unmet = f"{brief(scrub(until))} has not appeared"
        elif gone and await _shows(context, window, gone, unread := []):
            unmet, unread = f"{brief(scrub(gone))} is still there", []
        else:
            unread = unread if gone else []
            if not until:
                met = "is not in what could be searched" if unread else "is gone"
            else:
                met = "is there" if is_there else "was in an alert"
            context.observer.waited(milliseconds / 1000, until, gone)
            elapsed = round((time.monotonic() - start) * 1000)
            when = f" after {elapsed} ms" if not first_try else "" if unread else " already"
            return f"{brief(scrub(until or gone or ''))} {met}{when}.{_caveat(unread)}"
        remaining = start + milliseconds / 1000 - time.monotonic()
        if remaining <= 0:
            return f"The deadline came first: {unmet} after {milliseconds} ms.{_caveat(unread)}"
        first_try = False
        await context.apps.wait_for_activity(window, since, min(remaining, POLL_SECONDS))


def _caveat(unread: list[str]) -> str:
    return f" Not searched: {with_advice(unread)}" if unread else ""


async def _alerted(context: Context, window: Window, text: str) -> bool:
    return any(fold(text) in fold(each.text) for each in await untold_alerts(context, window))


async def _shows(context: Context, window: Window, text: str, unread: list[str]) -> bool:
    """In the window, out of view included, or in a dialog or a new window of its app.

    If not, it has added to `unread` the parts that it could not search.
    """
    search = Search(text)
    for each in context.windows():
        is_new = each.pid == window.pid and each.number not in context.conversation.known_windows
        if window.number not in (each.number, each.owner) and not is_new:
            continue
        if each.blocked:
            continue
        if fold(text) in fold(each.title):
            return True
        for scope in (ReadScope.VIEW, ReadScope.ALL):
            snapshot = await look(context, each, scope)
            if each.number == window.number and not snapshot.tree:
                snapshot.required_tree  # noqa: B018 - raises: without a tree no text can be told gone
            if search.among(snapshot.lines):
                return True
            if not any(node.hidden for node in snapshot.root.walk()):
                break
        for node in snapshot.root.walk():
            if node.extent and node.extent.unit == "characters":
                whole = await snapshot.required_tree.read_text(node.handle, node.extent.total)
                if search.spans(whole, len(whole)):
                    return True
        unread += unread_parts(snapshot.root)
    return False
