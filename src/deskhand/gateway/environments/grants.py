"""What a ticket in a URL lets its holder do."""

from dataclasses import dataclass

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
