"""What several results and events hold. A shape that only one method has is beside that method."""

from typing import Literal

from deskhand.agent.approvals import Decision
from deskhand.gateway.protocol.frames import Json, Omittable, Payload
from deskhand.reply import Preview

Role = Literal["user", "assistant", "tool", "question", "notice"]
State = Literal[
    "queued", "steering", "dropped", "running", "done", "failed", "stopped", "interrupted"
]
EnvironmentStatus = Literal["starting", "available", "unavailable", "stopping", "error"]
Visibility = Literal["draft", "read-only", "shared"]
Obstacle = Literal["other-access", "other-tab"]
SharingRole = Literal["owner", "admin", "member", "viewer"]


class PersonName(Payload):
    id: str
    name: str


class SessionInfo(Payload):
    key: str
    kind: Literal["direct"] = "direct"
    label: Omittable[str] = None
    display_name: str
    environment_id: str
    status: Literal["running", "done"]
    active_run_id: str | None
    delay: Omittable[str] = None
    """What holds the running turn up, as a sentence."""

    created_at: int
    updated_at: int
    input_tokens: int
    output_tokens: int
    cost: Omittable[float] = None
    visibility: Visibility
    sharing_role: SharingRole
    """Of the person who is told."""

    member_count: int


class TextContent(Payload):
    type: Literal["text"] = "text"
    text: str


class DraftInfo(Payload):
    text: str | None
    notes: list[str]


class ChatFile(Payload):
    """A workspace file, as it was when a message was written."""

    environment_id: str
    workspace: str
    path: str
    """Within the workspace."""

    size: int
    version: str
    link: Omittable[str] = None
    """What the message's text calls it in a link, without percent escapes."""

    is_for_readers: bool
    """False if it may come from other work in that environment."""


class MessageInfo(Payload):
    id: int
    position: int
    run_id: str
    role: Role
    state: State
    timestamp: int
    content: list[TextContent]
    files: Omittable[list[ChatFile]] = None
    more_files: Omittable[int] = None
    """How many are left out of `files`."""

    # A person's message has these.
    sender: Omittable[PersonName] = None
    idempotency_key: Omittable[str] = None
    obstacle: Omittable[Obstacle] = None
    """Why it could not steer, and was queued."""

    # A tool's has these.
    name: Omittable[str] = None
    args: Omittable[Json] = None
    summary: Omittable[str] = None
    parent_id: Omittable[int] = None
    draft: Omittable[DraftInfo] = None
    window: Omittable[str] = None
    """The title of the one that a step's picture shows."""


class CommandPresentation(Payload):
    kind: Literal["exec"] = "exec"
    command_text: str
    host: str
    allowed_decisions: list[Decision]


class AppPresentation(Payload):
    kind: Literal["plugin"] = "plugin"
    title: str
    description: str
    tool_name: Omittable[Literal["reach"]] = None
    """Set for an address, where `allow-once` lasts until the desktop stops."""

    severity: Literal["warning"] = "warning"
    allowed_decisions: list[Decision]


class ApprovalSource(Payload):
    session_key: str


ApprovalStatus = Literal["pending", "allowed", "denied", "expired", "cancelled"]
ApprovalReason = Literal["user", "timeout", "run-aborted"]


class ApprovalInfo(Payload):
    id: str
    url_path: str = "/"
    status: ApprovalStatus = "pending"
    created_at_ms: int
    expires_at_ms: int
    source_session_key: Omittable[str] = None
    """While it is pending. After that, `source` names the session."""

    presentation: CommandPresentation | AppPresentation
    decision: Omittable[Decision] = None
    reason: Omittable[ApprovalReason] = None
    resolved_at_ms: Omittable[int] = None
    source: Omittable[ApprovalSource] = None


class EnvironmentInfo(Payload):
    id: str
    label: str | None
    profile_id: str
    status: EnvironmentStatus
    confined: bool
    progress: list[str]
    error: str | None
    controller: PersonName | None
    maker: PersonName | None
    """None once they are removed."""

    starts_at_use: bool


class PortalInfo(Payload):
    id: str
    title: str
    description: str
    """Its environment's ID. The published shape has no room for a field of our own."""

    port: int
    listen_port: int
    public_url: str
    created_at_ms: int
    token_query: Omittable[str] = None
    url: Omittable[str] = None


class TerminalInfo(Payload):
    session_id: str
    agent_id: str = "main"
    shell: str
    cwd: str
    confined: bool


class NoPicture(Payload):
    state: Literal["none"] = "none"
    reason: Omittable[str] = None


class SamePicture(Payload):
    state: Literal["same"] = "same"


class NewPicture(Payload):
    state: Literal["new"] = "new"
    version: str
    image: str
    app: str
    title: str
    address: Omittable[str] = None


PictureResult = NoPicture | SamePicture | NewPicture


def picture_of(preview: Preview) -> PictureResult:
    if preview.state == "new":
        return NewPicture.model_validate(preview, from_attributes=True)
    return SamePicture() if preview.state == "same" else NoPicture(reason=preview.reason)
