"""The protocol's methods, one module for each subject. Importing one fills the table."""

from deskhand.gateway.methods import (  # noqa: F401
    approvals,
    chat,
    desktop,
    environments,
    files,
    instructions,
    people,
    portals,
    results,
    routines,
    schedules,
    secrets,
    sessions,
    settings,
    sharing,
    terminals,
    tools,
)
from deskhand.gateway.methods.table import METHODS

__all__ = ["METHODS"]
