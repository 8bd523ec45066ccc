"""Every event that the Gateway sends. `scripts/protocol-types` tells the Control UI of a change."""

from collections.abc import Callable
from typing import ClassVar, Literal, TypeVar

from deskhand.gateway.protocol.commands import Command
from deskhand.gateway.protocol.frames import Omittable, Payload
from deskhand.gateway.protocol.shapes import (
    ApprovalInfo,
    EnvironmentInfo,
    MessageInfo,
    PortalInfo,
    SessionInfo,
    State,
)


class GatewayEvent(Payload):
    NAME: ClassVar[str]


EVENTS: dict[str, list[type[GatewayEvent]]] = {}
"""By name, the shapes that each can have."""

E = TypeVar("E", bound=GatewayEvent)


def event(name: str) -> Callable[[type[E]], type[E]]:
    def register(shape: type[E]) -> type[E]:
        shape.NAME = name
        EVENTS.setdefault(name, []).append(shape)
        return shape

    return register


@event("connect.challenge")
class Challenge(GatewayEvent):
    nonce: str
    ts: int


@event("tick")
class Tick(GatewayEvent):
    ts: int


@event("shutdown")
class ShuttingDown(GatewayEvent):
    reason: str


@event("access.changed")
class AccessChanged(GatewayEvent):
    scopes: list[str]


@event("users.changed")
class PeopleChanged(GatewayEvent):
    pass


@event("settings.changed")
class SettingsChanged(GatewayEvent):
    model: str | None


class TokenUsage(Payload):
    input: int
    output: int
    cost: Omittable[float] = None


class _ChatEvent(GatewayEvent):
    run_id: str
    session_key: str
    seq: int


@event("chat")
class ChatDelta(_ChatEvent):
    state: Literal["delta"] = "delta"
    delta_text: str
    replace: Omittable[bool] = None


@event("chat")
class ChatFinal(_ChatEvent):
    state: Literal["final"] = "final"
    usage: TokenUsage
    message: Omittable[MessageInfo] = None


@event("chat")
class ChatFailed(_ChatEvent):
    state: Literal["error"] = "error"
    error_message: str
    usage: TokenUsage


@event("chat")
class ChatAborted(_ChatEvent):
    state: Literal["aborted"] = "aborted"
    stop_reason: State


class ToolActivity(Payload):
    session_key: str
    message: MessageInfo
    phase: Literal["start", "result"]
    name: str
    tool_call_id: str


@event("agent")
class AgentActed(GatewayEvent):
    run_id: str
    seq: int
    ts: int
    stream: Literal["tool"] = "tool"
    data: ToolActivity


@event("session.message")
class MessageChanged(GatewayEvent):
    session_key: str
    message: MessageInfo


@event("sessions.changed")
class SessionChanged(GatewayEvent):
    session_key: str
    session: SessionInfo | None


AttentionReason = Literal["done", "failed", "stopped", "question"]


@event("chat.attention")
class AttentionWanted(GatewayEvent):
    """To the people in a turn, on each connection that follows the list of chats."""

    session_key: str
    title: str
    reason: AttentionReason


@event("schedules.changed")
class SchedulesChanged(GatewayEvent):
    pass


@event("ui.command")
class UiCommand(GatewayEvent):
    command: Command
    session_key: Omittable[str] = None


@event("approval.requested")
class ApprovalRequested(GatewayEvent):
    approval: ApprovalInfo


@event("approval.resolved")
class ApprovalResolved(GatewayEvent):
    approval: ApprovalInfo


@event("environments.changed")
class EnvironmentChanged(GatewayEvent):
    environment_id: str
    environment: EnvironmentInfo | None


@event("portal.changed")
class PortalsChanged(GatewayEvent):
    portals: list[PortalInfo]


@event("terminal.data")
class TerminalPrinted(GatewayEvent):
    session_id: str
    seq: int
    data: str


@event("terminal.exit")
class TerminalExited(GatewayEvent):
    session_id: str
    exit_code: int | None


@event("routines.changed")
class RoutineChanged(GatewayEvent):
    name: str


@event("tools.step")
class ToolStepped(GatewayEvent):
    progress_key: str
    summary: str
    failed: bool
