"""Who one is, and who else has access."""

from pydantic import Field

from deskhand.config.advice import command
from deskhand.config.secrets import OWNER
from deskhand.errors import ToolError
from deskhand.gateway.auth.scopes import Scope, parse_scopes, spelled_out
from deskhand.gateway.connections import PEOPLE_LIST, Connection
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import Fault, Key, Ok, Params, Payload, RpcError
from deskhand.gateway.protocol.shapes import PersonName
from deskhand.gateway.state import Gateway
from deskhand.text import brief


class PersonInfo(PersonName):
    scopes: list[str]


class OwnProfile(Payload):
    profile: PersonInfo
    model: str | None


@method("users.self", Scope.READ)
@method("approval.self", Scope.APPROVALS)
async def own_profile(gateway: Gateway, connection: Connection, params: Params) -> OwnProfile:
    person = connection.person
    profile = PersonInfo(id=person.id, name=person.name, scopes=[*spelled_out(connection.scopes)])
    try:
        model = gateway.settings().model
    except ToolError:
        model = ""  # A broken settings file must not keep people from signing in to hear of it.
    return OwnProfile(profile=profile, model=model or None)


class ListedPerson(PersonInfo):
    is_owner: bool


class PersonList(Payload):
    users: list[ListedPerson]


@method("users.list", Scope.ADMIN)
async def list_people(gateway: Gateway, connection: Connection, params: Params) -> PersonList:
    gateway.connections.subscribe(connection, PEOPLE_LIST)
    users = [ListedPerson(**p.describe(), is_owner=p.name == OWNER) for p in gateway.people]
    return PersonList(users=users)


class PersonParams(Params):
    name: Key


class AddParams(PersonParams):
    scopes: list[Key] = Field(default=[Scope.WRITE])


class AddedPerson(PersonInfo):
    token: str


@method("users.add", Scope.ADMIN)
async def add(gateway: Gateway, _: Connection, params: AddParams) -> AddedPerson:
    person = gateway.people.add(params.name, parse_scopes(params.scopes))
    return AddedPerson(**person.describe(), token=gateway.people.issue_token(person))


class ScopesParams(PersonParams):
    scopes: list[Key]


@method("users.setScopes", Scope.ADMIN)
async def set_scopes(gateway: Gateway, _: Connection, params: ScopesParams) -> PersonInfo:
    name = _changeable(gateway, params.name)
    return PersonInfo(**gateway.people.set_scopes(name, parse_scopes(params.scopes)).describe())


@method("users.remove", Scope.ADMIN)
async def remove(gateway: Gateway, _: Connection, params: PersonParams) -> Ok:
    gateway.people.remove(_changeable(gateway, params.name))
    return Ok()


def _changeable(gateway: Gateway, name: str) -> str:
    if not (person := gateway.people.named(name)):
        raise RpcError(Fault.NOT_FOUND, f"Nobody is called {brief(name)}.")
    if person.name == OWNER:
        raise RpcError(Fault.INVALID_REQUEST, f"Only {command('user')} can change the owner.")
    return name
