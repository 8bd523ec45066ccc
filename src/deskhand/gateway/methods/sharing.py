"""Sharing a chat."""

from typing import Literal, get_args

from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.methods.chat import SessionParams
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import Fault, Key, Ok, Omittable, Payload, RpcError
from deskhand.gateway.protocol.shapes import SharingRole, Visibility
from deskhand.gateway.state import Gateway
from deskhand.text import brief


class VisibilityParams(SessionParams):
    visibility: Visibility


class VisibilityResult(Ok):
    session_key: str
    visibility: Visibility


@method("session.visibility.set", Scope.WRITE)
async def set_visibility(
    gateway: Gateway, connection: Connection, params: VisibilityParams
) -> VisibilityResult:
    key = gateway.sessions.get(connection.actor, params.session_key, Right.MANAGE).key
    with gateway.sharing.changing(key):
        gateway.sessions.set_visibility(key, params.visibility)
    return VisibilityResult(session_key=key, visibility=params.visibility)


class SharingIdentity(Payload):
    type: Literal["human"] = "human"
    id: str
    label: str


class MemberInfo(Payload):
    identity_id: str
    added_by: str
    added_at: int


class MemberList(Payload):
    session_key: str
    owner: Omittable[SharingIdentity] = None
    members: list[MemberInfo]
    identities: list[SharingIdentity]
    role: SharingRole
    allowed_visibilities: list[Visibility]


@method("session.members.list", Scope.READ)
async def list_members(
    gateway: Gateway, connection: Connection, params: SessionParams
) -> MemberList:
    """Only someone who can add people is told who else there is."""
    actor = connection.actor
    session = gateway.sessions.get(actor, params.session_key, Right.SEE)
    members = [MemberInfo(**row) for row in gateway.sessions.members(session.key)]
    everyone = {p.id: SharingIdentity(id=p.id, label=p.name) for p in gateway.people}
    named = {session.maker_id, *(member.identity_id for member in members)}
    may_add = gateway.access.to_chat(actor, session.key) is Right.MANAGE
    return MemberList(
        session_key=session.key,
        owner=everyone.get(session.maker_id or ""),
        members=members,
        identities=[each for each in everyone.values() if may_add or each.id in named],
        role=gateway.sessions.role(actor, session),
        allowed_visibilities=list(get_args(Visibility)),
    )


class MemberParams(SessionParams):
    identity_id: Key


class MemberResult(Ok):
    session_key: str
    identity_id: str


@method("session.members.add", Scope.WRITE)
async def add_member(
    gateway: Gateway, connection: Connection, params: MemberParams
) -> MemberResult:
    key = gateway.sessions.get(connection.actor, params.session_key, Right.MANAGE).key
    if not gateway.people.get(params.identity_id):
        raise RpcError(
            Fault.NOT_FOUND,
            f"Nobody has the ID {brief(params.identity_id)}. session.members.list gives the IDs.",
        )
    with gateway.sharing.changing(key):
        gateway.sessions.add_member(key, params.identity_id, connection.person.id)
    return MemberResult(session_key=key, identity_id=params.identity_id)


@method("session.members.remove", Scope.WRITE)
async def remove_member(
    gateway: Gateway, connection: Connection, params: MemberParams
) -> MemberResult:
    key = gateway.sessions.get(connection.actor, params.session_key, Right.MANAGE).key
    with gateway.sharing.changing(key):
        gateway.sessions.remove_member(key, params.identity_id)
    return MemberResult(session_key=key, identity_id=params.identity_id)
