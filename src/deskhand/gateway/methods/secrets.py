"""A person's own secrets. No method gives a value back, or reaches another person's."""

import asyncio

from deskhand.config.secrets import list_secrets, remove_secret, set_secret
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import Key, Ok, Params, Payload
from deskhand.gateway.state import Gateway


class SecretInfo(Payload):
    name: str
    site_or_app: str


class SecretList(Payload):
    secrets: list[SecretInfo]


@method("secrets.list", Scope.WRITE)
async def list_own(gateway: Gateway, connection: Connection, params: Params) -> SecretList:
    own = list_secrets(connection.as_requester().id)
    return SecretList(secrets=[SecretInfo(name=n, site_or_app=place) for n, place in own.items()])


class SecretParams(Params):
    name: Key


class NewSecretParams(SecretParams):
    site_or_app: str
    value: str


@method("secrets.set", Scope.WRITE)
async def set_own(gateway: Gateway, connection: Connection, params: NewSecretParams) -> Ok:
    person = connection.as_requester().id
    await asyncio.to_thread(set_secret, person, params.name, params.site_or_app, params.value)
    return Ok()


@method("secrets.remove", Scope.WRITE)
async def remove_own(gateway: Gateway, connection: Connection, params: SecretParams) -> Ok:
    await asyncio.to_thread(remove_secret, connection.as_requester().id, params.name)
    return Ok()
