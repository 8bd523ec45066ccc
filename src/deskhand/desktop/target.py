"""Which window a call means."""

from collections.abc import Callable

from deskhand.backend.types import Window
from deskhand.desktop.context import Context
from deskhand.desktop.response import COMES_BACK
from deskhand.errors import Code, ToolError
from deskhand.text import brief, escape
from deskhand.tree.ids import Binding


def target(context: Context, window_id: str | None, element_id: str | None = None) -> Window:
    """The window to work on, which becomes the tracked one. An element implies its own window."""
    windows = context.guard.windows()
    binding = context.conversation.ids.get(element_id) if element_id else None
    if window_id:
        window = _named(context, window_id, windows)
    elif binding:
        window = _holding(context, binding, windows)
    else:
        window = implied(context, windows)
    context.guard.admit(window)
    context.track(window)
    return window


def to_read(context: Context, window_id: str | None, element_id: str | None) -> Window:
    """As `target`. If only others' tabs are open, the front one is read and becomes no target."""
    conversation = context.conversation
    has_choice = window_id or element_id or conversation.tracked or conversation.preview
    if has_choice or context.windows() or not (window := frontmost(context.guard.windows())):
        return target(context, window_id, element_id)
    context.guard.admit(window)
    return window


def modal_dialog(context: Context, window: Window) -> Window | None:
    """The dialog that must be answered before this window takes input."""
    others = [
        each for each in context.guard.windows() if each.modal and each.number != window.number
    ]
    holder = None
    while dialog := next((each for each in others if _holds(each, holder or window)), None):
        others.remove(dialog)
        holder = dialog
    if holder:
        context.guard.check(holder)
    return holder


def not_found(window_id: str, why: str = "") -> ToolError:
    return ToolError(
        Code.WINDOW_NOT_FOUND,
        f"Window {brief(window_id, 120)} not found{why}.",
        "Call list_windows to see what is open.",
    )


def _refuse_hidden(context: Context, is_meant: Callable[[Window], bool]) -> None:
    if window := next(filter(is_meant, context.hidden_windows()), None):
        raise ToolError(
            Code.WINDOW_NOT_FOUND, f"Window {window.stable_id} is hidden ({COMES_BACK})."
        )


def _holds(dialog: Window, window: Window) -> bool:
    if dialog.owner is not None:
        return dialog.owner == window.number
    return dialog.pid == window.pid and not window.dialog


def _named(context: Context, window_id: str, windows: list[Window]) -> Window:
    pid, slash, rest = window_id.lstrip().partition("/")
    its_own = [window for window in windows if slash and str(window.pid) == pid]
    if numbered := [window for window in its_own if str(window.number) == rest.strip()]:
        return numbered[0]
    # Not "not found", which would tell the caller to look again.
    if its_own and all(window.blocked for window in its_own):
        context.guard.check(its_own[0])
    titled = [
        window
        for window in its_own
        if not window.blocked and rest in (window.title, escape(window.title))
    ]
    if len(titled) > 1:
        raise ToolError(
            Code.AMBIGUOUS_WINDOW,
            f"{len(titled)} windows are called {brief(window_id, 120)}.",
            f"Use a stable ID: {', '.join(window.stable_id for window in titled)}.",
        )
    if not titled:
        _refuse_hidden(context, lambda each: each.stable_id == window_id.strip())
        raise not_found(window_id, "" if rest else ": an ID is pid/title or pid/number")
    return titled[0]


def _holding(context: Context, binding: Binding, windows: list[Window]) -> Window:
    for window in windows:
        if window.number == binding.window:
            return window
    _refuse_hidden(context, lambda each: each.number == binding.window)
    raise ToolError(
        Code.STALE_ELEMENT,
        f"@{binding.element_id} was in a window that has closed.",
        "Read the screen again.",
    )


def implied(context: Context, windows: list[Window]) -> Window:
    """The one that a call means if it names none."""
    remembered = context.heirs() or (
        [context.conversation.preview] if context.conversation.preview else []
    )
    by_id = {window.stable_id: window for window in windows}
    for window in remembered:
        if window.stable_id in by_id:
            return by_id[window.stable_id]
    if remembered:
        raise not_found(remembered[0].stable_id, ": it was your target, and it has closed")
    if in_front := frontmost(context.windows()):
        return in_front
    if others := frontmost(windows):
        raise ToolError(
            Code.WINDOW_NOT_FOUND,
            f"You have no window yet, and {others.stable_id} holds another conversation's tabs.",
            "Call open_urls or open_app. Give that windowID only if you are to work on its page.",
        )
    raise ToolError(
        Code.WINDOW_NOT_FOUND, "No window is open.", "Call open_app or open_urls first."
    )


def frontmost(windows: list[Window]) -> Window | None:
    return min(windows, key=lambda window: (not window.active, window.minimised), default=None)
