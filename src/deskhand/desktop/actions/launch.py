"""Opening apps, files and pages."""

import asyncio
import time
from contextlib import AsyncExitStack
from pathlib import Path

from deskhand.backend.openers import Opener
from deskhand.backend.types import App, Window
from deskhand.desktop import files, target
from deskhand.desktop.actions.hands import SharedHands
from deskhand.desktop.context import Context
from deskhand.desktop.read.arrival import arrival
from deskhand.desktop.read.look import POLL_SECONDS, first_look, loaded, look, look_again
from deskhand.desktop.read.read import present
from deskhand.desktop.response import NewTarget, Part, Response, Unfinished
from deskhand.desktop.saves.credit import Cause
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.text import brief

_LOAD_SECONDS = 30
# A download, or a page that sends no content, leaves the browser as it was.
_NEW_PAGE_SECONDS = 8
_BLANK_SECONDS = 3
_AFTER_DOWNLOAD_SECONDS = 0.7
_MOST_STAND_INS = 3


async def open_app(context: Context, name: str) -> Response:
    app = context.guard.find_app(name)
    context.conversation.saves.prepare()
    context.observer.opening()
    async with context.desktop.launch_locks[app.bundle_id]:
        running = _running(context, app)
        window = running or await _launch(context, app, [])
    if not running:
        snapshot = await _first_look(context, app, window)
    else:
        await restore(context, window)
        snapshot = await look_again(context, window)
    reply = await _reply(context, snapshot, f"Opened {brief(app.name)}")
    context.observer.opened("open", [app.bundle_id])
    return reply


async def open_files(context: Context, names: list[str], app_name: str | None) -> Response:
    """The last becomes the target. None opens unless all exist, and their apps are allowed."""
    for name in names[1:]:
        opener_for(context, await asyncio.to_thread(files.find, context.desktop, name), app_name)
    parts: list[Part] = []
    for name in names:
        try:
            opened = await open_file(context, name, app_name)
        except ToolError as error:
            if not parts:
                raise
            raise Unfinished(error.code, error.cause, error.advice, parts) from None
        parts += opened.parts
    return Response(parts, f"Opened {len(names)} files" if names[1:] else opened.summary)


async def open_file(
    context: Context, name: str, app_name: str | None = None, new_window: bool = False
) -> Response:
    path = await asyncio.to_thread(files.find, context.desktop, name)
    app, given, has_tabs = opener_for(context, path, app_name)
    context.observer.opening()
    if app.is_agents_browser:
        reply = await _visit(context, app, [given.as_uri()])
    else:
        if has_tabs:
            _check_nobody_is_in(context, app)
        context.conversation.saves.prepare()
        async with AsyncExitStack() as stack:
            if own := _running(context, app):
                await context.apps.check_responding(own)
            new_window = new_window and bool(own)
            has_tabs = has_tabs and not new_window
            if own and has_tabs:
                await stack.enter_async_context(context.turn_in(own))
            async with context.desktop.launch_locks[app.bundle_id]:
                before = context.guard.windows()
                first = await _launch(
                    context, app, [given.as_uri()], own if has_tabs else None, new_window
                )
                with context.desktop.owners.causing(context.conversation.occupant, app):
                    snapshot, remark = await arrival(context, app, first, given, before)
        if snapshot.window.minimised:
            await restore(context, snapshot.window)
            snapshot = await look_again(context, snapshot.window)
        if given != path:
            remark = f"This is the folder of {brief(path.name)}. {remark}".strip()
        reply = await _reply(context, snapshot, f"Opened {brief(given.name)}", remark)
    context.observer.opened("open-file", [name], app.bundle_id)
    return reply


def opener_for(context: Context, path: Path, app_name: str | None) -> Opener:
    """With an app that is neither blocked nor waiting for approval."""
    try:
        opener = context.desktop.openers.find(path, app_name)
    except ToolError:
        if app_name:
            context.guard.find_app(app_name)  # That it is blocked matters more.
        raise
    if not opener.app.is_agents_browser:
        return opener._replace(app=context.guard.find_app(opener.app.bundle_id))
    # A browser that was named is checked as it is launched.
    return opener if app_name else opener._replace(app=context.guard.browser())


def _check_nobody_is_in(context: Context, app: App) -> None:
    """A new tab in the person's window would get their keys, and no focus would move to tell."""
    windows = context.guard.windows() if context.apps.is_persons else []
    if all(map(context.desktop.owners.opener, windows)):
        return  # One of the agent's is active only for want of any other.
    if any(each.active and app.has(each) for each in windows):
        raise ToolError(
            Code.NOT_DELIVERED,
            f"The person is working in {brief(app.name)}, which could show that in their window, "
            "so nothing was opened.",
            "Wait until they have left it, or use another app or a private desktop.",
        )


async def restore(context: Context, window: Window) -> None:
    if window.minimised:
        async with context.turn_in(window), SharedHands(context, window):
            pass


async def open_urls(context: Context, urls: list[str]) -> Response:
    browser = context.guard.browser()
    context.observer.opening()
    reply = await _visit(context, browser, urls)
    context.observer.opened("visit", urls)
    return reply


async def _visit(context: Context, browser: App, urls: list[str]) -> Response:
    _check_nobody_is_in(context, browser)
    saves = context.conversation.saves
    async with AsyncExitStack() as stack:
        old_pages = set()
        # A window that nobody is using becomes ours at once, before another call can take it.
        if (own := _running(context, browser)) and not own.blocked:
            await context.apps.check_responding(own)
            await stack.enter_async_context(context.turn_in(own))
            old_pages = _pages(await look(context, own))
        async with context.desktop.launch_locks[browser.bundle_id]:
            windows = context.guard.windows()
            its_own = [each for each in windows if browser.has(each)]
            await saves.begin(Cause(its_own, windows, shows_pages=True, addresses=urls))
            count = saves.count
            window = await _launch(context, browser, urls, own)
            saves.include(window)
    snapshot = steady = await _first_look(context, browser, window)
    deadline = time.monotonic() + _NEW_PAGE_SECONDS
    remark = ""
    while True:
        snapshot, is_done = await loaded(context, snapshot, _LOAD_SECONDS)
        address = snapshot.tree and await snapshot.tree.page_address(snapshot.root)
        is_new = _pages(snapshot) - old_pages and address and not address.startswith("about:blank")
        if not is_done:
            remark = f"The page is still loading after {_LOAD_SECONDS} s."
        elif not (is_new or snapshot.root.is_asking or target.modal_dialog(context, window)):
            if len(urls) == 1 and saves.has_more_than(count):
                deadline = min(deadline, time.monotonic() + _AFTER_DOWNLOAD_SECONDS)
            if time.monotonic() < deadline:
                since = context.apps.activity(snapshot.window)
                await context.apps.wait_for_activity(snapshot.window, since, POLL_SECONDS)
                snapshot = await look_again(context, snapshot.window)
                continue
            remark = "No new page came up. The address may be a download."
        if not remark and _is_blank(snapshot):
            snapshot = await _once_drawn(context, snapshot)
            remark = "The page shows nothing so far." if _is_blank(snapshot) else ""
        if snapshot is not steady:
            snapshot = await first_look(context, snapshot.window)
        return await _reply(context, snapshot, f"Opened {brief(snapshot.window.title)}", remark)


def _is_blank(snapshot: Snapshot) -> bool:
    page = next((node for node in snapshot.root.walk() if node.role == "document"), None)
    if not page or snapshot.root.is_asking:
        return False
    inside = (each for each in page.walk() if each is not page)
    says_more = any(each.hidden or each.unread for each in page.walk())
    return not (says_more or any(e.name or e.value or e.extent or e.actionable for e in inside))


async def _once_drawn(context: Context, snapshot: Snapshot) -> Snapshot:
    """An app may get its first content over a socket, which no request announces."""
    deadline = time.monotonic() + _BLANK_SECONDS
    while _is_blank(snapshot) and time.monotonic() < deadline:
        since = context.apps.activity(snapshot.window)
        await context.apps.wait_for_activity(snapshot.window, since, POLL_SECONDS)
        snapshot = await look_again(context, snapshot.window)
    return snapshot


def _pages(snapshot: Snapshot) -> set[object]:
    return {node.key for node in snapshot.root.walk() if node.role == "document"}


def _running(context: Context, app: App) -> Window | None:
    """Of the browser's windows, only one that is this conversation's or that it can take."""
    owners, occupant = context.desktop.owners, context.conversation.occupant
    owners.note(windows := context.guard.windows())
    its_own = [each for each in windows if app.has(each)]
    if tabbed := [each for each in its_own if each.app.is_agents_browser]:
        ours = [each for each in tabbed if owners.opener(each) is occupant]
        free = [each for each in tabbed if owners.is_unclaimed(each)]
        its_own = [each for each in its_own if each not in tabbed or each in (ours or free)]
    target = [each.number for each in context.conversation.tracked if each.app.is_agents_browser]
    window = min(
        its_own, key=lambda w: (w.dialog, w.number not in target, w.minimised), default=None
    )
    if window and window.app.is_agents_browser:
        owners.claim(window, occupant)
    elif window:
        owners.users[window.number].add(occupant)  # Before any wait, or a routine may close it.
    return window


async def _launch(
    context: Context, app: App, urls: list[str], own: Window | None = None, new_window: bool = False
) -> Window:
    """Pages open in `own`, or else in a new window, so that no other conversation's tab moves."""
    owners, occupant = context.desktop.owners, context.conversation.occupant
    others = [w for w in context.guard.windows() if app.has(w) and w.app.is_agents_browser]
    others = [each for each in others if not (own and own.number in (each.number, each.owner))]
    async with AsyncExitStack() as stack:
        if others and own and not own.blocked:
            # A browser opens them in the window that last had the keyboard.
            await stack.enter_async_context(SharedHands(context, own))
        elif others:
            own = None
            await context.apps.check_responding(others[0])
            # The new window takes the keyboard, and within one app nothing tells when.
            await stack.enter_async_context(context.desktop.input_lock)
        owners.note(context.guard.windows())
        with owners.causing(occupant, app):
            window = await context.guard.launch(app, urls, new_window or bool(others and not own))
            if others:
                # It activates the window late, and would undo the next call's choice of one.
                await context.apps.check_responding(window)
            owners.note(context.guard.windows())
    if own and others:
        window = context.guard.window(own.number) or window
    owners.claim(window, occupant)
    if own:
        owners.inputs[own.number] += 1
        context.conversation.focus.pop(own.number, None)
    return window


async def _first_look(context: Context, app: App, window: Window) -> Snapshot:
    for _ in range(_MOST_STAND_INS):
        try:
            return await first_look(context, window)
        except ToolError as error:
            # That was a splash screen, which did not say so.
            if error.code is not Code.WINDOW_NOT_FOUND:
                raise
            since = context.apps.activity(window)
            if not _running(context, app):
                await context.apps.wait_for_activity(window, since, _NEW_PAGE_SECONDS)
            window = _running(context, app) or window
    return await first_look(context, window)


async def _reply(context: Context, snapshot: Snapshot, summary: str, remark: str = "") -> Response:
    remarks = [remark] if remark else []
    holder = context.desktop.holds.run_in(snapshot.window.number)
    if holder and holder is not context.conversation.occupant:
        # Any dialog over it is that run's, and gone by our turn.
        remarks.append(f"This window is held by {holder.run}, so your input will wait its turn.")
    elif dialog := target.modal_dialog(context, snapshot.window):
        remarks.append(
            f"This dialog holds window {snapshot.window.stable_id} until it is answered."
        )
        snapshot = await first_look(context, dialog)
    window = snapshot.window
    context.track(window)
    context.note_windows()
    parts: list[Part] = [NewTarget(window), *remarks, *await present(context, snapshot)]
    return Response(parts, summary)
