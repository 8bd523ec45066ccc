"""A call in a person's words, while it has no reply to speak for it. Typed text is never quoted."""

from deskhand.errors import Code
from deskhand.tools.actions import PerformArguments
from deskhand.tools.declaration import AnyTool, Arguments
from deskhand.tools.launch import OpenAppArguments

_LONGEST_AIM = 80
_ATTEMPTS = {
    "list_windows": "list the windows",
    "get_active_app_context": "look at the active app",
    "read_screen_ax": "read the window",
    "computer_use_screenshot": "take a screenshot",
    "perform_sequence": "finish the steps",
    "open_app": "open the app",
    "open_urls": "open the page",
    "scroll": "scroll",
    "wait": "wait",
    "routine": "use a routine",
    "screen": "arrange the view",
    "environment": "manage the environments",
    "portal": "manage the portals",
    "workspace_read": "read a file",
    "workspace_write": "write a file",
    "workspace_bash": "run a command",
}
_ACTIONS = {"fill": "fill in the field", "shortcut": "press the keys"}
_CAUSES = {
    Code.WINDOW_NOT_FOUND: "there is no such window",
    Code.AMBIGUOUS_WINDOW: "several windows match",
    Code.ELEMENT_NOT_FOUND: "it is not there",
    Code.AMBIGUOUS_ELEMENT: "it is there several times",
    Code.STALE_ELEMENT: "the control has changed or gone",
    Code.VALUE_CHANGED: "the app changed the value",
    Code.BUSY: "other work holds the window",
    Code.STILL_RUNNING: "it has not ended",
    Code.NOT_ACTIONABLE: "the control does not allow it",
    Code.NOT_DELIVERED: "it did not go through",
    Code.NOT_RESPONDING: "the app is not responding",
    Code.FOCUS_LOST: "the person lost the keyboard focus",
    Code.BLOCKED_APP: "the app is blocked",
    Code.APP_NOT_FOUND: "it is not installed",
    Code.CAPTURE_FAILED: "the window gave no picture",
    Code.INVALID_ARGUMENT: "the request was not valid",
    Code.DENIED: "it is not allowed",
    Code.UNAVAILABLE: "it is not possible now",
}


def attempt(tool: AnyTool, arguments: Arguments) -> str:
    """Such as "open the app"."""
    if isinstance(arguments, PerformArguments):
        action = arguments.action
        return _ACTIONS.get(action, action.replace("_", "-"))
    return _ATTEMPTS.get(tool.name, f"use {tool.name}")


def failure(tool: AnyTool, arguments: Arguments, code: Code) -> str:
    # Whole or not at all, so that a password in it can still be found and masked.
    aim = _aim(arguments) or ""
    named = f" “{aim}”" if 0 < len(aim) <= _LONGEST_AIM and aim.isprintable() else ""
    return f"Could not {attempt(tool, arguments)}{named}: {_CAUSES[code]}"


def _aim(arguments: Arguments) -> str | None:
    if isinstance(arguments, PerformArguments):
        is_aimed = arguments.action not in ("shortcut", "select_text")
        return (arguments.target or arguments.element_id) if is_aimed else None
    if isinstance(arguments, OpenAppArguments):
        return arguments.bundle_id
    return None
