"""How a method is declared: its name, its scope, and a handler whose types name its parameters and
its result. `scripts/protocol-types` tells the Control UI of a change.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from types import UnionType
from typing import Any, TypeVar, get_type_hints

from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.protocol.frames import Params, Payload, RpcError, parse_params
from deskhand.gateway.state import Gateway

Handler = Callable[[Gateway, Connection, Any], Awaitable[Payload]]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Method:
    scope: Scope
    params: type[Params]
    result: type[Payload] | UnionType
    handler: Handler

    async def call(self, gateway: Gateway, connection: Connection, params: object) -> Payload:
        gateway.people.refresh()
        if self.scope not in connection.scopes:
            raise RpcError.missing(self.scope)
        return await self.handler(gateway, connection, parse_params(self.params, params))


METHODS: dict[str, Method] = {}


def method(name: str, scope: Scope) -> Callable[[H], H]:
    def register(handler: H) -> H:
        types = get_type_hints(handler)
        METHODS[name] = Method(scope, types["params"], types["return"], handler)
        return handler

    return register
