"""The errors that a tool's caller reads."""

from enum import StrEnum


class Code(StrEnum):
    WINDOW_NOT_FOUND = "WINDOW_NOT_FOUND"
    AMBIGUOUS_WINDOW = "AMBIGUOUS_WINDOW"
    STALE_ELEMENT = "STALE_ELEMENT"
    NOT_ACTIONABLE = "NOT_ACTIONABLE"
    NOT_DELIVERED = "NOT_DELIVERED"
    NOT_RESPONDING = "NOT_RESPONDING"
    BLOCKED_APP = "BLOCKED_APP"
    APP_NOT_FOUND = "APP_NOT_FOUND"
    CAPTURE_FAILED = "CAPTURE_FAILED"
    INVALID_ARGUMENT = "INVALID_ARGUMENT"
    DENIED = "DENIED"
    UNAVAILABLE = "UNAVAILABLE"


class ToolError(Exception):
    """A failed call. The message names the target, the unmet condition and the next step."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message


class TakenOver(ToolError):
    """A person has control of the desktop, or had it since the caller last looked."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        what_happened = message.partition(". ")[0].rstrip(".")
        self.in_hindsight = f"{what_happened}. They are done, and may have changed anything."


class AlreadyThere(ToolError):
    """A file that was not to be replaced."""


class NotThere(ToolError):
    """What was named does not exist, or no longer does."""


class AppNotAllowed(ToolError):
    """The call needs the person's approval of an app. Nothing was done, so it can be sent again."""

    def __init__(self, app_id: str, app_name: str) -> None:
        super().__init__(Code.DENIED, "The person has not allowed this app.")
        self.app_id = app_id
        self.app_name = app_name
