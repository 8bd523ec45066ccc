"""Terminals."""

from contextlib import aclosing
from typing import Annotated

from pydantic import Field

from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import Key, Ok, Params, Payload
from deskhand.gateway.protocol.shapes import TerminalInfo
from deskhand.gateway.state import Gateway
from deskhand.ipc.messages import ListTerminals, OpenTerminal, TerminalInput

Cells = Annotated[int, Field(ge=1, le=2000)]


class ListTerminalsParams(Params):
    session_key: Key | None = None


class ListedTerminal(TerminalInfo):
    title: str
    attached: bool
    created_at_ms: int


class TerminalList(Payload):
    sessions: list[ListedTerminal]


@method("terminal.list", Scope.ADMIN)
async def list_terminals(
    gateway: Gateway, connection: Connection, params: ListTerminalsParams
) -> TerminalList:
    environment = _attached(gateway, connection, params)
    async with aclosing(environment.client("")) as client:
        running, greeting = await client.request(ListTerminals()), await client.greeting()
    return TerminalList(
        sessions=[
            ListedTerminal(
                session_id=f"{environment.id}:{each.id}",
                shell=each.shell,
                cwd=greeting["workspace"],
                confined=environment.is_confined,
                title=each.program,
                attached=each.is_watched,
                created_at_ms=each.created_at,
            )
            for each in running
        ]
    )


class OpenTerminalParams(ListTerminalsParams):
    cols: Cells
    rows: Cells


@method("terminal.open", Scope.ADMIN)
async def open_terminal(
    gateway: Gateway, connection: Connection, params: OpenTerminalParams
) -> TerminalInfo:
    environment = _attached(gateway, connection, params)
    opened, _ = await gateway.terminals.join(
        connection, environment, OpenTerminal((params.cols, params.rows))
    )
    return opened


class TerminalParams(Params):
    session_id: Key


class AttachedTerminal(TerminalInfo):
    buffer: str


@method("terminal.attach", Scope.ADMIN)
async def attach(
    gateway: Gateway, connection: Connection, params: TerminalParams
) -> AttachedTerminal:
    environment_id, _, terminal_id = params.session_id.partition(":")
    environment = gateway.environments.get(environment_id)
    joined, buffer = await gateway.terminals.join(
        connection, environment, OpenTerminal(terminal_id)
    )
    return AttachedTerminal(**dict(joined), buffer=buffer)


class InputParams(TerminalParams):
    data: str = Field(max_length=2**20)


@method("terminal.input", Scope.ADMIN)
async def type_into(gateway: Gateway, connection: Connection, params: InputParams) -> Ok:
    return await gateway.terminals.send(
        connection, params.session_id, TerminalInput(data=params.data)
    )


class ResizeParams(TerminalParams):
    cols: Cells
    rows: Cells


@method("terminal.resize", Scope.ADMIN)
async def resize(gateway: Gateway, connection: Connection, params: ResizeParams) -> Ok:
    size = params.cols, params.rows
    return await gateway.terminals.send(connection, params.session_id, TerminalInput(size=size))


@method("terminal.close", Scope.ADMIN)
async def close(gateway: Gateway, connection: Connection, params: TerminalParams) -> Ok:
    if not gateway.terminals.has(connection, params.session_id):
        await attach(gateway, connection, params)
    return await gateway.terminals.send(connection, params.session_id, TerminalInput(close=True))


def _attached(gateway: Gateway, connection: Connection, params: ListTerminalsParams) -> Environment:
    environment_id = gateway.sessions.environment_of(params.session_key, connection.person.id)
    return gateway.environments.get(environment_id)
