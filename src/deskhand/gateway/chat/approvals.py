"""Approvals that wait for an answer from anyone with the approvals scope."""

import asyncio
import secrets
import time
from collections import deque
from dataclasses import dataclass

from deskhand.agent.approvals import ApprovalRequest, Decision
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.database import now
from deskhand.gateway.protocol.connections import Connections
from deskhand.gateway.protocol.frames import Fault, Json, RpcError
from deskhand.text import brief

EXPIRY_SECONDS = 300
_MOST_REMEMBERED = 200


@dataclass
class _Approval:
    snapshot: Json
    session_key: str | None
    answer: asyncio.Future[Decision]


class Approvals:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._pending: dict[str, _Approval] = {}
        self._resolved: deque[Json] = deque(maxlen=_MOST_REMEMBERED)
        self._once: dict[str, tuple[float, set[str]]] = {}

    def allowed_once(self, conversation: str) -> set[str]:
        """Outside a turn, "once" lasts until the conversation has paused for a while."""
        moment = time.monotonic()
        self._once = {name: kept for name, kept in self._once.items() if kept[0] > moment}
        _, apps = self._once.get(conversation, (0, set()))
        self._once[conversation] = moment + EXPIRY_SECONDS, apps
        return apps

    def pending(self) -> list[Json]:
        return [approval.snapshot for approval in self._pending.values()]

    def get(self, approval_id: str) -> Json:
        for snapshot in (*self.pending(), *self._resolved):
            if snapshot["id"] == approval_id:
                return snapshot
        raise RpcError(Fault.NOT_FOUND, f"There is no approval {brief(approval_id)}.")

    async def ask(
        self, request: ApprovalRequest, session_key: str | None, program: str | None = None
    ) -> Decision | None:
        """`program` is the connection that made the call, if no person is at it."""
        if not any(Scope.APPROVALS in c.scopes and c.id != program for c in self._connections):
            return None
        approval_id = f"approval_{secrets.token_hex(8)}"
        snapshot = {
            "id": approval_id,
            "urlPath": "/",
            "status": "pending",
            "createdAtMs": now(),
            "expiresAtMs": now() + EXPIRY_SECONDS * 1000,
            **({"sourceSessionKey": session_key} if session_key else {}),
            "presentation": _presentation(request),
        }
        answer: asyncio.Future[Decision] = asyncio.get_running_loop().create_future()
        self._pending[approval_id] = _Approval(snapshot, session_key, answer)
        self._publish("approval.requested", snapshot)
        try:
            await asyncio.wait([answer], timeout=EXPIRY_SECONDS)
            self._close(approval_id, status="expired", reason="timeout")
        finally:
            self._close(approval_id, status="cancelled", reason="run-aborted")
        return answer.result() if answer.done() else None

    def resolve(self, approval_id: str, decision: Decision) -> bool:
        """False if it was settled already."""
        if decision not in self.get(approval_id)["presentation"]["allowedDecisions"]:
            raise RpcError(Fault.INVALID_REQUEST, f"This approval does not take {decision}.")
        if approval_id not in self._pending:
            return False
        self._pending[approval_id].answer.set_result(decision)
        status = "denied" if decision is Decision.DENY else "allowed"
        self._close(approval_id, status=status, decision=decision, reason="user")
        return True

    def _close(self, approval_id: str, **outcome: str) -> None:
        if approval := self._pending.pop(approval_id, None):
            snapshot = approval.snapshot | outcome | {"resolvedAtMs": now()}
            if snapshot.pop("sourceSessionKey", None):
                snapshot["source"] = {"sessionKey": approval.session_key}
            self._resolved.append(snapshot)
            self._publish("approval.resolved", snapshot)

    def _publish(self, name: str, snapshot: Json) -> None:
        self._connections.publish(name, {"approval": snapshot}, scope=Scope.APPROVALS)


def _presentation(request: ApprovalRequest) -> Json:
    if request.kind == "command":
        return {
            "kind": "exec",
            "commandText": request.subject,
            "host": request.desktop,
            "allowedDecisions": [Decision.ONCE, Decision.DENY],
        }
    return {
        "kind": "plugin",
        "title": f"Let the agent use {request.subject[:60]}?",
        "description": f"It could read and work this app's windows on desktop {request.desktop}, "
        "and reach whatever the app can.",
        "severity": "warning",
        "allowedDecisions": list(Decision),
    }
