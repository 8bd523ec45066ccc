"""The list of windows."""

from deskhand.backend.types import Window
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.policy.blocklist import is_window_blocked
from deskhand.reply import Reply
from deskhand.text import escape, quote


def list_windows(conversation: Conversation) -> Reply:
    conversation.note_windows()
    windows = list(conversation.known_windows.values())
    by_app: dict[str, list[str]] = {}
    for window in windows:
        heading = f"{escape(window.app.name)} ({escape(window.app.bundle_id)}):"
        blocked = is_window_blocked(window, conversation.settings)
        by_app.setdefault(heading, [heading]).extend(
            _blocked(window) if blocked else _entry(window)
        )
    groups = ("\n".join(lines) for lines in by_app.values())
    parts = f"Open Windows ({len(windows)} total):", *groups
    text = "\n\n".join(filter(None, (*parts, conversation.backend.left_out_of_listing)))
    return Reply(text, summary="Listed the windows")


def window_ids(window: Window) -> list[str]:
    return [
        f"Window ID: {window.pid}/{escape(window.title)}",
        f"Stable Window ID: {window.stable_id}",
    ]


def _entry(window: Window) -> list[str]:
    marks = {
        " ⭐ (ACTIVE)": window.active,
        " (modal dialog)" if window.modal else " (dialog)": window.dialog or window.modal,
        " (minimised)": window.minimised,
        " (on another workspace)": window.elsewhere,
    }
    title = quote(window.title) + "".join(mark for mark, applies in marks.items() if applies)
    details = (*window_ids(window), f"PID: {window.pid}")
    return [f"  - Window: {title}", *(f"    {line}" for line in details)]


def _blocked(window: Window) -> list[str]:
    return ["  - Window: (blocked; title hidden)", f"    PID: {window.pid}"]
