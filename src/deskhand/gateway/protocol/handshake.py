"""From a new socket to a signed-in connection."""

import secrets
import time
from importlib.metadata import version

from pydantic import Field

from deskhand.gateway.auth.scopes import granted_by, spelled_out
from deskhand.gateway.database import now
from deskhand.gateway.methods import EVENTS, METHODS
from deskhand.gateway.protocol import frames
from deskhand.gateway.protocol.connections import MAX_BUFFERED_BYTES, UI_COMMANDS, Connection
from deskhand.gateway.protocol.frames import PROTOCOL, Fault, Json, Params, RpcError, RpcRequest
from deskhand.gateway.state import Gateway

TICK_SECONDS = 15
_VERSION = version("deskhand")
_STARTED = time.monotonic()


class _Auth(Params):
    token: str = ""
    device_token: str = ""
    bootstrap_token: str = ""


class _ConnectParams(Params):
    min_protocol: int
    max_protocol: int
    client: dict[str, object]
    scopes: list[str] = Field(default=[])
    caps: list[str] = Field(default=[])
    auth: _Auth = Field(default_factory=_Auth)


def challenge() -> str:
    payload = {"nonce": secrets.token_hex(16), "ts": now()}
    return frames.encode({"type": "event", "event": "connect.challenge", "payload": payload})


def greet(gateway: Gateway, request: RpcRequest, address: str) -> tuple[Connection, Json]:
    """The connection and its `hello-ok`. Raises RpcError."""
    if request.method != "connect":
        raise RpcError(Fault.INVALID_REQUEST, "The first request must be connect.")
    params = frames.parse_params(_ConnectParams, request.params)
    if not params.min_protocol <= PROTOCOL <= params.max_protocol:
        raise RpcError(
            Fault.INVALID_REQUEST,
            f"This Gateway speaks protocol {PROTOCOL} only.",
            details={"code": "PROTOCOL_MISMATCH", "expectedProtocol": PROTOCOL},
        )
    auth, issued = params.auth, {}
    if auth.bootstrap_token:
        person = gateway.sign_in.with_code(auth.bootstrap_token, address)
        issued["deviceToken"] = gateway.people.issue_token(person)
    else:
        person = gateway.sign_in.with_token(auth.token or auth.device_token, address)
    connection = Connection(person, granted_by(params.scopes), UI_COMMANDS in params.caps)
    return connection, {
        "type": "hello-ok",
        "protocol": PROTOCOL,
        "server": {"version": _VERSION, "connId": connection.id},
        "features": {"methods": sorted(METHODS), "events": EVENTS},
        "snapshot": {
            "presence": [],
            "health": {"ok": True},
            "stateVersion": {"presence": 0, "health": 0},
            "uptimeMs": round((time.monotonic() - _STARTED) * 1000),
        },
        "auth": {"role": "operator", "scopes": spelled_out(connection.scopes), **issued},
        "policy": {
            "maxPayload": frames.MAX_FRAME_BYTES,
            "maxBufferedBytes": MAX_BUFFERED_BYTES,
            "tickIntervalMs": TICK_SECONDS * 1000,
        },
    }
