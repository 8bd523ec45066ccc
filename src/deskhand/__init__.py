"""Let an AI agent work real desktop apps through the accessibility tree."""

from typing import TYPE_CHECKING

from deskhand.errors import Code, ToolError
from deskhand.reply import Element, Reply, WindowInfo

if TYPE_CHECKING:
    from deskhand.api import (
        ApprovalRequest,
        Decision,
        Desktop,
        Draft,
        Outcome,
        Progress,
        Question,
        Step,
        Stop,
        connect,
        element_id,
        save_routine,
    )

__all__ = [
    "ApprovalRequest",
    "Code",
    "Decision",
    "Desktop",
    "Draft",
    "Element",
    "Outcome",
    "Progress",
    "Question",
    "Reply",
    "Step",
    "Stop",
    "ToolError",
    "WindowInfo",
    "connect",
    "element_id",
    "save_routine",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Every command imports this package, and `deskhand call` must start fast.
        if name not in __all__:
            raise AttributeError(f"module 'deskhand' has no attribute {name!r}")
        from deskhand import api

        return getattr(api, name)
