"""Opening apps and pages."""

import time

from deskhand.backend.types import App, Window
from deskhand.desktop import target
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.policy import blocklist
from deskhand.desktop.read.list_windows import window_ids
from deskhand.desktop.read.look import POLL_SECONDS, Snapshot, first_look, loaded, look, look_again
from deskhand.desktop.read.read import present
from deskhand.errors import Code, ToolError
from deskhand.reply import Reply
from deskhand.text import brief, escape

_LOAD_SECONDS = 30
# A download, or a page that sends no content, leaves the browser as it was.
_NEW_PAGE_SECONDS = 8
_MOST_STAND_INS = 3


async def open_app(conversation: Conversation, name: str) -> Reply:
    try:
        app = conversation.backend.find_app(name)
    except ToolError:
        blocklist.check_app(App(name, name, frozenset({name.casefold()})), conversation.settings)
        raise
    blocklist.check_app(app, conversation.settings)
    blocklist.check_allowed(app, conversation.allowed_apps)
    conversation.observer.opening()
    if window := _running(conversation, app):
        if window.minimised:
            await _bring_up(conversation, window)
        snapshot = await look_again(conversation, window)
    else:
        snapshot = await _launched(conversation, app, [])
    reply = await _reply(conversation, snapshot, f"Opened {brief(app.name)}")
    conversation.observer.opened("open", [app.bundle_id])
    return reply


async def open_urls(conversation: Conversation, urls: list[str]) -> Reply:
    browser = conversation.backend.browser(conversation.settings.browser)
    blocklist.check_app(browser, conversation.settings)
    blocklist.check_allowed(browser, conversation.allowed_apps)
    conversation.observer.opening()
    old_pages = set()
    if (window := _running(conversation, browser)) and not blocklist.is_window_blocked(
        window, conversation.settings
    ):
        await conversation.backend.check_responding(window)
        old_pages = _pages(await look(conversation, window))
    snapshot = await _launched(conversation, browser, urls)
    deadline = time.monotonic() + _NEW_PAGE_SECONDS
    remark = ""
    while True:
        snapshot, is_done = await loaded(conversation, snapshot, _LOAD_SECONDS)
        address = snapshot.tree and await snapshot.tree.page_address(snapshot.root)
        if not is_done:
            remark = f"The page is still loading after {_LOAD_SECONDS} s."
        elif not (
            _pages(snapshot) - old_pages and address and not address.startswith("about:blank")
        ):
            if time.monotonic() < deadline:
                since = conversation.backend.activity(snapshot.window)
                await conversation.backend.wait_for_activity(snapshot.window, since, POLL_SECONDS)
                snapshot = await look_again(
                    conversation, _running(conversation, browser) or snapshot.window
                )
                continue
            remark = "No new page came up. The address may be a download."
        snapshot = await first_look(conversation, snapshot.window)
        reply = await _reply(
            conversation, snapshot, f"Opened {brief(snapshot.window.title)}", remark
        )
        conversation.observer.opened("visit", urls)
        return reply


def _pages(snapshot: Snapshot) -> set[object]:
    return {node.key for node in snapshot.root.walk() if node.role == "document"}


def _running(conversation: Conversation, app: App) -> Window | None:
    its_own = [each for each in conversation.windows() if app.has(each)]
    return min(its_own, key=lambda window: (window.dialog, window.minimised), default=None)


async def _launched(conversation: Conversation, app: App, urls: list[str]) -> Snapshot:
    window = await conversation.backend.launch(app, urls)
    for _ in range(_MOST_STAND_INS):
        try:
            return await first_look(conversation, window)
        except ToolError as error:
            # That was a splash screen, which did not say so.
            if error.code is not Code.WINDOW_NOT_FOUND:
                raise
            since = conversation.backend.activity(window)
            if not _running(conversation, app):
                await conversation.backend.wait_for_activity(window, since, _NEW_PAGE_SECONDS)
            window = _running(conversation, app) or window
    return await first_look(conversation, window)


async def _bring_up(conversation: Conversation, window: Window) -> None:
    async with conversation.desktop.input_lock, conversation.backend.hands(window):
        pass


async def _reply(
    conversation: Conversation, snapshot: Snapshot, summary: str, remark: str = ""
) -> Reply:
    remarks = [remark] if remark else []
    if dialog := target.modal_dialog(conversation, snapshot.window):
        remarks.append(
            f"This dialog holds window {snapshot.window.stable_id} until it is answered."
        )
        snapshot = await first_look(conversation, dialog)
    window = snapshot.window
    conversation.track(window)
    conversation.note_windows()
    lines = [
        f"Target window: {escape(window.app.name)} - {escape(window.title)}",
        *window_ids(window),
        *remarks,
        await present(conversation, snapshot),
    ]
    return Reply("\n".join(lines), summary=summary)
