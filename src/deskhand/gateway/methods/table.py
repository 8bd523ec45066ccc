"""How a method is declared: its name, its scope, and a handler whose type names its parameters."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.protocol.connections import Connection
from deskhand.gateway.protocol.frames import Json, Params, RpcError, parse_params
from deskhand.gateway.state import Gateway

Handler = Callable[[Gateway, Connection, Any], Awaitable[Json]]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Method:
    scope: Scope
    params: type[Params]
    handler: Handler

    async def call(self, gateway: Gateway, connection: Connection, params: object) -> Json:
        gateway.people.refresh()
        if self.scope not in connection.scopes:
            raise RpcError.missing(self.scope)
        return await self.handler(gateway, connection, parse_params(self.params, params))


METHODS: dict[str, Method] = {}


def method(name: str, scope: Scope) -> Callable[[H], H]:
    def register(handler: H) -> H:
        METHODS[name] = Method(scope, get_type_hints(handler)["params"], handler)
        return handler

    return register
