"""From a new socket to a signed-in connection."""

import secrets
import time
from importlib.metadata import version
from typing import Literal

from pydantic import Field

from deskhand.gateway.auth.scopes import granted_by, spelled_out
from deskhand.gateway.connections import MAX_BUFFERED_BYTES, UI_COMMANDS, Connection
from deskhand.gateway.database import now
from deskhand.gateway.methods import METHODS
from deskhand.gateway.protocol import frames
from deskhand.gateway.protocol.events import EVENTS, Challenge
from deskhand.gateway.protocol.frames import (
    PROTOCOL,
    Fault,
    Json,
    Ok,
    Omittable,
    Params,
    Payload,
    RpcError,
    RpcRequest,
)
from deskhand.gateway.state import Gateway

TICK_SECONDS = 15
_VERSION = version("deskhand")
_STARTED = time.monotonic()


class Credentials(Params):
    token: str = ""
    device_token: str = ""
    bootstrap_token: str = ""


class ConnectParams(Params):
    min_protocol: int
    max_protocol: int
    client: dict[str, object]
    scopes: list[str] = Field(default=[])
    caps: list[str] = Field(default=[])
    auth: Credentials = Field(default_factory=Credentials)
    replaces: str = ""


class ServerInfo(Payload):
    version: str
    conn_id: str


class Features(Payload):
    methods: list[str]
    events: list[str]


class StateVersion(Payload):
    presence: int = 0
    health: int = 0


class ServerSnapshot(Payload):
    presence: list[Json] = Field(default=[])
    health: Ok = Field(default_factory=Ok)
    state_version: StateVersion = Field(default_factory=StateVersion)
    uptime_ms: int


class GrantedAccess(Payload):
    role: Literal["operator"] = "operator"
    scopes: list[str]
    device_token: Omittable[str] = None


class ConnectionPolicy(Payload):
    max_payload: int = frames.MAX_FRAME_BYTES
    max_buffered_bytes: int = MAX_BUFFERED_BYTES
    tick_interval_ms: int = TICK_SECONDS * 1000


class HelloOk(Payload):
    type: Literal["hello-ok"] = "hello-ok"
    protocol: int = PROTOCOL
    server: ServerInfo
    features: Features
    snapshot: ServerSnapshot
    auth: GrantedAccess
    policy: ConnectionPolicy = Field(default_factory=ConnectionPolicy)


def challenge() -> str:
    event = Challenge(nonce=secrets.token_hex(16), ts=now())
    return frames.encode({"type": "event", "event": event.NAME, "payload": event})


def greet(gateway: Gateway, request: RpcRequest, address: str) -> tuple[Connection, HelloOk]:
    """The connection and its `hello-ok`. Raises RpcError."""
    if request.method != "connect":
        raise RpcError(Fault.INVALID_REQUEST, "The first request must be connect.")
    params = frames.parse_params(ConnectParams, request.params)
    if not params.min_protocol <= PROTOCOL <= params.max_protocol:
        raise RpcError(
            Fault.INVALID_REQUEST,
            f"This Gateway speaks protocol {PROTOCOL} only.",
            details={"code": "PROTOCOL_MISMATCH", "expectedProtocol": PROTOCOL},
        )
    auth, issued = params.auth, None
    if auth.bootstrap_token:
        person = gateway.sign_in.with_code(auth.bootstrap_token, address)
        issued = gateway.people.issue_token(person)
    else:
        person = gateway.sign_in.with_token(auth.token or auth.device_token, address)
    connection = Connection(person, granted_by(params.scopes), UI_COMMANDS in params.caps)
    gateway.connections.close_replaced(params.replaces, connection)
    return connection, HelloOk(
        server=ServerInfo(version=_VERSION, conn_id=connection.id),
        features=Features(methods=sorted(METHODS), events=list(EVENTS)),
        snapshot=ServerSnapshot(uptime_ms=round((time.monotonic() - _STARTED) * 1000)),
        auth=GrantedAccess(scopes=[*spelled_out(connection.scopes)], device_token=issued),
    )
