"""What a ticket in a URL lets its holder do."""

from collections.abc import Callable
from dataclasses import dataclass

from deskhand.gateway.auth.people import Actor
from deskhand.gateway.connections import Connection
from deskhand.gateway.environments.environment import Environment

TICKET_SECONDS = 30


@dataclass(frozen=True)
class ScreenGrant:
    connection: Connection
    environment: Environment
    control: bool


@dataclass(frozen=True)
class FileGrant:
    connection: Connection
    environment: Environment
    method: str
    path: str
    replace: bool = False
    version: str | None = None
    check: Callable[[Actor], None] | None = None
    """Raises ToolError for whoever may not. By default they must work in the environment."""
