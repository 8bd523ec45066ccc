"""Answering approvals."""

from pydantic import Field

from deskhand.agent.approvals import Decision
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.connections import Connection
from deskhand.gateway.protocol.frames import Json, Key, Params
from deskhand.gateway.state import Gateway


@method("approval.list", Scope.APPROVALS)
async def list_pending(gateway: Gateway, _: Connection, params: Params) -> Json:
    return {"approvals": gateway.approvals.pending()}


class GetParams(Params):
    id: Key


@method("approval.get", Scope.APPROVALS)
async def get(gateway: Gateway, _: Connection, params: GetParams) -> Json:
    return {"approval": gateway.approvals.get(params.id)}


class ResolveParams(GetParams):
    decision: Decision = Field(strict=False)


@method("approval.resolve", Scope.APPROVALS)
async def resolve(gateway: Gateway, _: Connection, params: ResolveParams) -> Json:
    applied = gateway.approvals.resolve(params.id, params.decision)
    return {"applied": applied, "approval": gateway.approvals.get(params.id)}
