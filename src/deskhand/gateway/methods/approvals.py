"""Answering approvals."""

from pydantic import Field

from deskhand.agent.approvals import Decision
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.methods.table import method
from deskhand.gateway.protocol.frames import Key, Params, Payload
from deskhand.gateway.protocol.shapes import ApprovalInfo
from deskhand.gateway.state import Gateway


class ApprovalList(Payload):
    approvals: list[ApprovalInfo]


@method("approval.list", Scope.APPROVALS)
async def list_pending(gateway: Gateway, connection: Connection, params: Params) -> ApprovalList:
    return ApprovalList(approvals=gateway.approvals.pending(connection.actor))


class GetParams(Params):
    id: Key


class ApprovalResult(Payload):
    approval: ApprovalInfo


@method("approval.get", Scope.APPROVALS)
async def get(gateway: Gateway, connection: Connection, params: GetParams) -> ApprovalResult:
    return ApprovalResult(approval=gateway.approvals.get(connection.actor, params.id))


class ResolveParams(GetParams):
    decision: Decision = Field(strict=False)


class ResolveResult(ApprovalResult):
    applied: bool


@method("approval.resolve", Scope.APPROVALS)
async def resolve(gateway: Gateway, connection: Connection, params: ResolveParams) -> ResolveResult:
    applied = gateway.approvals.resolve(connection.actor, params.id, params.decision)
    return ResolveResult(
        applied=applied, approval=gateway.approvals.get(connection.actor, params.id)
    )
