"""Opening apps and pages."""

import time

from deskhand.backend.types import App, Window
from deskhand.desktop import target
from deskhand.desktop.context import Context
from deskhand.desktop.read.look import POLL_SECONDS, first_look, loaded, look, look_again
from deskhand.desktop.read.read import present
from deskhand.desktop.response import NewTarget, Part, Response
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.text import brief

_LOAD_SECONDS = 30
# A download, or a page that sends no content, leaves the browser as it was.
_NEW_PAGE_SECONDS = 8
_MOST_STAND_INS = 3


async def open_app(context: Context, name: str) -> Response:
    app = context.guard.find_app(name)
    context.observer.opening()
    if window := _running(context, app):
        if window.minimised:
            await _bring_up(context, window)
        snapshot = await look_again(context, window)
    else:
        snapshot = await _launched(context, app, [])
    reply = await _reply(context, snapshot, f"Opened {brief(app.name)}")
    context.observer.opened("open", [app.bundle_id])
    return reply


async def open_urls(context: Context, urls: list[str]) -> Response:
    browser = context.guard.browser()
    context.observer.opening()
    old_pages = set()
    if (window := _running(context, browser)) and not window.blocked:
        await context.apps.check_responding(window)
        old_pages = _pages(await look(context, window))
    snapshot = await _launched(context, browser, urls)
    deadline = time.monotonic() + _NEW_PAGE_SECONDS
    remark = ""
    while True:
        snapshot, is_done = await loaded(context, snapshot, _LOAD_SECONDS)
        address = snapshot.tree and await snapshot.tree.page_address(snapshot.root)
        if not is_done:
            remark = f"The page is still loading after {_LOAD_SECONDS} s."
        elif not (
            _pages(snapshot) - old_pages and address and not address.startswith("about:blank")
        ):
            if time.monotonic() < deadline:
                since = context.apps.activity(snapshot.window)
                await context.apps.wait_for_activity(snapshot.window, since, POLL_SECONDS)
                snapshot = await look_again(context, _running(context, browser) or snapshot.window)
                continue
            remark = "No new page came up. The address may be a download."
        snapshot = await first_look(context, snapshot.window)
        reply = await _reply(context, snapshot, f"Opened {brief(snapshot.window.title)}", remark)
        context.observer.opened("visit", urls)
        return reply


def _pages(snapshot: Snapshot) -> set[object]:
    return {node.key for node in snapshot.root.walk() if node.role == "document"}


def _running(context: Context, app: App) -> Window | None:
    its_own = [each for each in context.guard.windows() if app.has(each)]
    return min(its_own, key=lambda window: (window.dialog, window.minimised), default=None)


async def _launched(context: Context, app: App, urls: list[str]) -> Snapshot:
    window = await context.guard.launch(app, urls)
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


async def _bring_up(context: Context, window: Window) -> None:
    async with context.desktop.input_lock, context.guard.hands(window):
        pass


async def _reply(context: Context, snapshot: Snapshot, summary: str, remark: str = "") -> Response:
    remarks = [remark] if remark else []
    if dialog := target.modal_dialog(context, snapshot.window):
        remarks.append(
            f"This dialog holds window {snapshot.window.stable_id} until it is answered."
        )
        snapshot = await first_look(context, dialog)
    window = snapshot.window
    context.track(window)
    context.note_windows()
    parts: list[Part] = [NewTarget(window), *remarks, *await present(context, snapshot)]
    return Response(parts, summary)
