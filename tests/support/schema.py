"""Checks a client's frames against the published schema, wherever it defines them."""

import json
from functools import cache
from pathlib import Path

from jsonschema import Draft7Validator

WEB = Path(__file__).parents[2] / "web"
_EVENTS = {
    "chat": "ChatEvent",
    "agent": "AgentEvent",
    "tick": "TickEvent",
    "shutdown": "ShutdownEvent",
    "ui.command": "UiCommandParams",
    "portal.changed": "PortalChangedEvent",
    "terminal.data": "TerminalDataEvent",
    "terminal.exit": "TerminalExitEvent",
}


@cache
def _definitions():
    path = WEB / "node_modules/@openclaw/gateway-protocol/protocol.schema.json"
    return json.loads(path.read_text())["definitions"]


def _shapes(frame, method):
    payload = frame.get("payload")
    yield "GatewayFrame", frame
    if frame.get("event") in _EVENTS:
        # These two panels are newer than the schema.
        if payload.get("command", {}).get("panel") not in ("desktop", "portal"):
            yield _EVENTS[frame["event"]], payload
    elif frame.get("event", "").startswith("approval."):
        yield "ApprovalSnapshot", payload["approval"]
    elif method == "connect":
        yield "HelloOk", payload
    elif method in ("session.members.add", "session.members.remove"):
        yield "SessionMemberMutationResult", payload
    elif method:
        yield f"{method.title().replace('.', '')}Result", payload
        if method != "terminal.list":
            yield from (("SessionRow", row) for row in payload.get("sessions", ()))


def check_frames(client):
    """Returns the names of the definitions that applied."""
    applied = set()
    for frame in list(client.frames):
        method = client.methods.get(frame["id"]) if frame.get("ok") else None
        for name, value in _shapes(frame, method):
            if name in _definitions():
                schema = {"$ref": f"#/definitions/{name}", "definitions": _definitions()}
                Draft7Validator(schema).validate(value)
                applied.add(name)
    return applied
