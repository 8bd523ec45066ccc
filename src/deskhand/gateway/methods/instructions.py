"""A person's own standing instructions."""

from pydantic import Field

from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import Ok, Params, Payload
from deskhand.gateway.state import Gateway


class InstructionsText(Payload):
    text: str


@method("instructions.get", Scope.WRITE)
async def get(gateway: Gateway, connection: Connection, params: Params) -> InstructionsText:
    return InstructionsText(text=gateway.instructions.of(connection.person.id))


class InstructionsParams(Params):
    text: str = Field(max_length=4000)


@method("instructions.set", Scope.WRITE)
async def set_own(gateway: Gateway, connection: Connection, params: InstructionsParams) -> Ok:
    gateway.instructions.set(connection.person.id, params.text)
    return Ok()
