"""The errors that a tool's caller reads."""

from enum import StrEnum

from deskhand.reply import Reply


class Code(StrEnum):
    WINDOW_NOT_FOUND = "WINDOW_NOT_FOUND"
    AMBIGUOUS_WINDOW = "AMBIGUOUS_WINDOW"
    ELEMENT_NOT_FOUND = "ELEMENT_NOT_FOUND"
    AMBIGUOUS_ELEMENT = "AMBIGUOUS_ELEMENT"
    STALE_ELEMENT = "STALE_ELEMENT"
    VALUE_CHANGED = "VALUE_CHANGED"
    BUSY = "BUSY"
    STILL_RUNNING = "STILL_RUNNING"
    NOT_ACTIONABLE = "NOT_ACTIONABLE"
    NOT_DELIVERED = "NOT_DELIVERED"
    NOT_RESPONDING = "NOT_RESPONDING"
    FOCUS_LOST = "FOCUS_LOST"
    BLOCKED_APP = "BLOCKED_APP"
    APP_NOT_FOUND = "APP_NOT_FOUND"
    CAPTURE_FAILED = "CAPTURE_FAILED"
    INVALID_ARGUMENT = "INVALID_ARGUMENT"
    DENIED = "DENIED"
    UNAVAILABLE = "UNAVAILABLE"


class ToolError(Exception):
    """A failed call. The cause names the target and the unmet condition, the advice the next step.

    Code tells errors apart by their class or code, never by their words.
    """

    def __init__(self, code: Code, cause: str, advice: str = "") -> None:
        super().__init__(code, cause, advice)
        self.code = code
        self.cause = cause
        self.advice = advice
        self.changes: Reply | None = None
        """What the call changed before it failed."""

    @property
    def image(self) -> bytes | None:
        """The window as the call left it, if a screenshot was asked for."""
        return self.changes.image if self.changes else None

    @property
    def sentences(self) -> str:
        return f"{self.cause} {self.advice}" if self.advice else self.cause

    @property
    def message(self) -> str:
        return f"{self.sentences}\n{self.changes.text}" if self.changes else self.sentences

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class Unavailable(ToolError):
    """Its subclasses are the reasons that a caller may have to tell apart."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(Code.UNAVAILABLE, cause, advice)


class DesktopDown(Unavailable):
    """The desktop did not start, cannot be reached, or has stopped."""


class LaunchFailed(Unavailable):
    """An installed app did not start, or showed no window."""


class InternalError(Unavailable):
    """A fault in Deskhand itself."""


class TakenOver(Unavailable):
    """A person has control of the desktop, or had it since the caller last looked."""

    @property
    def in_hindsight(self) -> str:
        return f"{self.cause} They are done, and may have changed anything."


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
