"""The protocol's methods, one module for each subject. Importing one fills the table."""

from deskhand.gateway.methods import approvals, chat, people, sessions, settings, tools
from deskhand.gateway.methods.table import METHODS

__all__ = ["EVENTS", "METHODS", "approvals", "chat", "people", "sessions", "settings", "tools"]

EVENTS = (
    *("connect.challenge", "tick", "shutdown", "access.changed", "settings.changed"),
    *("chat", "agent", "session.message", "sessions.changed", "ui.command"),
    *("approval.requested", "approval.resolved"),
)
