"""Approvals that wait for an answer from someone with the approvals scope."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from deskhand.agent.approvals import ApprovalRequest, Decision
from deskhand.gateway.auth.people import Actor
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connections
from deskhand.gateway.database import now
from deskhand.gateway.protocol.events import ApprovalRequested, ApprovalResolved
from deskhand.gateway.protocol.frames import Fault, RpcError
from deskhand.gateway.protocol.shapes import (
    AppPresentation,
    ApprovalInfo,
    ApprovalReason,
    ApprovalSource,
    ApprovalStatus,
    CommandPresentation,
)
from deskhand.text import brief

EXPIRY_SECONDS = 300
_MOST_REMEMBERED = 200


@dataclass
class _Approval:
    snapshot: ApprovalInfo
    answer: asyncio.Future[Decision]
    may_answer: Callable[[Actor], bool]


class Approvals:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._pending: dict[str, _Approval] = {}
        self._resolved: deque[_Approval] = deque(maxlen=_MOST_REMEMBERED)
        self._once: dict[str, tuple[float, set[str]]] = {}

    def allowed_once(self, conversation: str) -> set[str]:
        """Outside a turn, "once" lasts until the conversation has paused for a while."""
        moment = time.monotonic()
        self._once = {name: kept for name, kept in self._once.items() if kept[0] > moment}
        _, apps = self._once.get(conversation, (0, set()))
        self._once[conversation] = moment + EXPIRY_SECONDS, apps
        return apps

    def pending(self, actor: Actor) -> list[ApprovalInfo]:
        return [each.snapshot for each in self._pending.values() if each.may_answer(actor)]

    def get(self, actor: Actor, approval_id: str) -> ApprovalInfo:
        for approval in (*self._pending.values(), *self._resolved):
            if approval.snapshot.id == approval_id and approval.may_answer(actor):
                return approval.snapshot
        raise RpcError(Fault.NOT_FOUND, f"There is no approval {brief(approval_id)}.")

    def who_is_there(self, may_answer: Callable[[Actor], bool], program: str | None) -> list[str]:
        """The names of those who are connected, and could answer."""
        able = (each for each in self._connections if Scope.APPROVALS in each.scopes)
        return sorted({c.person.name for c in able if c.id != program and may_answer(c.actor)})

    async def ask(
        self,
        request: ApprovalRequest,
        session_key: str | None,
        may_answer: Callable[[Actor], bool],
        program: str | None = None,
    ) -> Decision | None:
        """`program` is the connection that made the call, if no person is at it."""
        if not self.who_is_there(may_answer, program):
            return None
        approval_id = f"approval_{secrets.token_hex(8)}"
        snapshot = ApprovalInfo(
            id=approval_id,
            created_at_ms=now(),
            expires_at_ms=now() + EXPIRY_SECONDS * 1000,
            source_session_key=session_key,
            presentation=_presentation(request),
        )
        answer: asyncio.Future[Decision] = asyncio.get_running_loop().create_future()
        self._pending[approval_id] = _Approval(snapshot, answer, may_answer)
        self._connections.publish(
            ApprovalRequested(approval=snapshot), scope=Scope.APPROVALS, only=may_answer
        )
        try:
            await asyncio.wait([answer], timeout=EXPIRY_SECONDS)
            self._close(approval_id, status="expired", reason="timeout")
        finally:
            self._close(approval_id, status="cancelled", reason="run-aborted")
        return answer.result() if answer.done() else None

    def resolve(self, actor: Actor, approval_id: str, decision: Decision) -> bool:
        """False if it was settled already."""
        if decision not in self.get(actor, approval_id).presentation.allowed_decisions:
            raise RpcError(Fault.INVALID_REQUEST, f"This approval does not take {decision}.")
        if approval_id not in self._pending:
            return False
        self._pending[approval_id].answer.set_result(decision)
        status: ApprovalStatus = "denied" if decision is Decision.DENY else "allowed"
        self._close(approval_id, status=status, decision=decision, reason="user")
        return True

    def _close(
        self,
        approval_id: str,
        status: ApprovalStatus,
        reason: ApprovalReason,
        decision: Decision | None = None,
    ) -> None:
        if approval := self._pending.pop(approval_id, None):
            snapshot = approval.snapshot.model_copy()
            snapshot.status, snapshot.reason, snapshot.decision = status, reason, decision
            snapshot.resolved_at_ms = now()
            if key := snapshot.source_session_key:
                snapshot.source_session_key, snapshot.source = None, ApprovalSource(session_key=key)
            approval.snapshot = snapshot
            self._resolved.append(approval)
            self._connections.publish(
                ApprovalResolved(approval=snapshot), scope=Scope.APPROVALS, only=approval.may_answer
            )


def _presentation(request: ApprovalRequest) -> CommandPresentation | AppPresentation:
    if request.kind == "command":
        return CommandPresentation(
            command_text=request.subject,
            host=request.desktop,
            allowed_decisions=[Decision.ONCE, Decision.DENY],
        )
    if request.kind == "address":
        return AppPresentation(
            title=f"Let the desktop reach {request.subject}?",
            description=request.what_it_opens,
            tool_name="reach",
            allowed_decisions=list(Decision),
        )
    return AppPresentation(
        title=f"Let the agent use {request.subject[:60]}?",
        description=f"It could read and work this app's windows on desktop {request.desktop}, "
        "and reach whatever the app can.",
        allowed_decisions=list(Decision),
    )
