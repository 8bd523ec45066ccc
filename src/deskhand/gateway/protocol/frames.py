"""The protocol's frames, and the errors that a client reads."""

import json
import sqlite3
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from deskhand import logs
from deskhand.errors import Code, NotThere, ToolError
from deskhand.validation import plainly

PROTOCOL = 4
MAX_FRAME_BYTES = 25 * 2**20
MAX_GREETING_BYTES = 64 * 2**10
NO_ID = "unknown"
"""Answers a frame whose own ID could not be read."""

Json = dict[str, Any]
Key = Annotated[str, Field(min_length=1, max_length=512)]
_ENCODER = json.JSONEncoder(
    separators=(",", ":"), default=lambda payload: payload.model_dump(by_alias=True)
)


class Fault(StrEnum):
    INVALID_REQUEST = "INVALID_REQUEST"
    UNAUTHORIZED = "UNAUTHORIZED"
    RATE_LIMITED = "RATE_LIMITED"
    FORBIDDEN = "FORBIDDEN"
    NOT_FOUND = "NOT_FOUND"
    CONFLICT = "CONFLICT"
    CANCELLED = "CANCELLED"
    UNAVAILABLE = "UNAVAILABLE"


class RpcError(Exception):
    def __init__(self, fault: Fault, message: str, **fields: object) -> None:
        super().__init__(message)
        self.fault = fault
        self.message = message
        self.fields = fields

    @classmethod
    def of(cls, error: ToolError) -> "RpcError":
        if isinstance(error, NotThere):
            return cls(Fault.NOT_FOUND, error.message)
        faults = {Code.INVALID_ARGUMENT: Fault.INVALID_REQUEST, Code.DENIED: Fault.FORBIDDEN}
        return cls(faults.get(error.code, Fault.UNAVAILABLE), error.message)

    @classmethod
    def missing(cls, scope: str) -> "RpcError":
        details = {"code": "MISSING_SCOPE", "missingScope": scope, "requiredScopes": [scope]}
        return cls(Fault.FORBIDDEN, f"missing scope: {scope}", details=details)


class Params(BaseModel):
    # With a length to check, pydantic also refuses text that is not valid Unicode.
    model_config = ConfigDict(
        alias_generator=to_camel, strict=True, str_max_length=MAX_FRAME_BYTES, defer_build=True
    )


class Payload(BaseModel):
    """A result, an event, or a part of one."""

    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, extra="forbid", defer_build=True
    )


class Ok(Payload):
    ok: Literal[True] = True


P = TypeVar("P", bound=Params)
T = TypeVar("T")
Omittable = Annotated[T | None, Field(exclude_if=lambda value: value is None)]
"""A field that is left out when it is None. Any other is sent as null."""


@dataclass(frozen=True)
class RpcRequest:
    id: str
    method: str
    params: object


class BadFrame(RpcError):
    def __init__(self, problem: str, request_id: str = NO_ID) -> None:
        super().__init__(Fault.INVALID_REQUEST, problem)
        self.request_id = request_id


def parse_request(text: str | None) -> RpcRequest:
    """`text` is None for a binary frame."""
    if text is None:
        raise BadFrame("A frame must be JSON text, not binary.")
    try:
        frame = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadFrame(f"The frame is not JSON: {error}.") from None
    shape = 'A request is {"type": "req", "id": TEXT, "method": TEXT, "params": {…}}.'
    request_id = frame.get("id") if isinstance(frame, dict) else None
    if not isinstance(request_id, str) or not 0 < len(request_id) <= 512:
        raise BadFrame(shape)
    if frame.get("type") != "req" or not isinstance(frame.get("method"), str):
        raise BadFrame(shape, request_id)
    return RpcRequest(request_id, frame["method"], frame.get("params"))


def parse_params(model: type[P], params: object) -> P:
    try:
        return model.model_validate({} if params is None else params)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, each['loc']))[:100] or 'params'}: {plainly(each)[:300]}"
            for each in error.errors(include_input=False)[:5]
        )
        raise RpcError(Fault.INVALID_REQUEST, " ".join(problems)) from None


def encode(value: Json | Payload) -> str:
    """Not by pydantic, which refuses the lone surrogates that a file's name can hold."""
    return _ENCODER.encode(value)


def response(request_id: str, outcome: Payload | RpcError) -> str:
    if isinstance(outcome, RpcError):
        error = {"code": outcome.fault, "message": outcome.message, **outcome.fields}
        return encode({"type": "res", "id": request_id, "ok": False, "error": error})
    return encode({"type": "res", "id": request_id, "ok": True, "payload": outcome})


def event(name: str, encoded_payload: str, seq: int) -> str:
    """The payload is encoded once, however many connections get it."""
    return f'{{"type":"event","event":"{name}","payload":{encoded_payload},"seq":{seq}}}'


def explain(error: BaseException) -> RpcError:
    if isinstance(error, RpcError):
        return error
    if isinstance(error, ToolError):
        return RpcError.of(error)
    if isinstance(error, sqlite3.OperationalError):
        logs.warn("database.failed", cause=str(error))
        return RpcError(Fault.UNAVAILABLE, f"The database failed: {error}.", retryable=True)
    logs.unexpected(error)
    kind = type(error).__name__
    return RpcError(Fault.UNAVAILABLE, f"Deskhand itself failed ({kind}). Its log has the details.")
