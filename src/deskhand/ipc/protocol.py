"""The protocol on a desktop's socket: one JSON object a line.

    desktop: a Greeting
    client:  {"id": 1, "method": "call", "params": {"tool", "arguments", "conversation", ...}}
    client:  {"id": 1, "method": "cancel"}
    desktop: {"id": 1, "text", "summary", "image"?} or {"id": 1, "code", "message"}

A call with "allowed" may use only those apps, unless the desktop is confined. The error for any
other has "app". The other methods are in `deskhand.daemon.methods` and `….streams`.
"""

import base64
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, cast

from deskhand.errors import (
    AlreadyThere,
    AppNotAllowed,
    Code,
    NotThere,
    ToolError,
    Unavailable,
)
from deskhand.reply import Reply

PROTOCOL = 1
MAX_FRAME_BYTES = 32 * 2**20

PROGRESS = "> "
"""Marks a step among what a desktop prints as it starts."""

Frame = dict[str, Any]
_KINDS = {kind.__name__: kind for kind in (AlreadyThere, NotThere)}
_UNAVAILABLE = {kind.__name__: kind for kind in Unavailable.__subclasses__()}
START_VARIABLE = "DESKHAND_START"
"""Carries the StartOptions to the keeper."""


class Greeting(TypedDict):
    protocol: int
    why_unconfined: str
    network: str
    workspace: str
    share: list[str]
    share_read_only: list[str]


def encode(frame: Mapping[str, object]) -> bytes:
    return json.dumps(frame).encode() + b"\n"


def decode(line: bytes) -> Frame:
    with suppress(ValueError, RecursionError):
        if isinstance(frame := json.loads(line), dict):
            return frame
    raise _malformed("a JSON object")


def request_from(line: bytes) -> Frame:
    """Only a stream's has no ID, and only a cancel has no parameters."""
    match request := {"id": 0, "params": {}} | decode(line):
        case {"id": int(), "method": str(), "params": dict()}:
            return request
    raise _malformed("a request")


def greeting_from(line: bytes, name: str) -> Greeting:
    greeting = decode(line)
    if greeting.get("protocol") != PROTOCOL:
        raise ToolError(
            Code.UNAVAILABLE,
            f"Desktop {name} runs another version of Deskhand. "
            f"Run `deskhand stop --desktop {name}`, then try again.",
        )
    return cast(Greeting, greeting)


def error_frame(error: ToolError) -> Frame:
    app = {"app": [error.app_id, error.app_name]} if isinstance(error, AppNotAllowed) else {}
    words = {"code": error.code, "cause": error.cause, "advice": error.advice}
    changes = error.changes and reply_frame(error.changes)
    return {"kind": type(error).__name__, "changes": changes, **words, **app}


def checked(frame: Frame) -> Frame:
    """Raises the error that the frame carries, if any."""
    if "code" not in frame:
        return frame
    match frame:
        case {"app": [str(app_id), str(app_name)]}:
            raise AppNotAllowed(app_id, app_name)
        case {"code": str(code), "cause": str(cause), "advice": str(advice), "kind": str(name)} if (
            code in [*Code]
        ):
            if code == Code.UNAVAILABLE:
                error: ToolError = _UNAVAILABLE.get(name, Unavailable)(cause, advice)
            else:
                error = _KINDS.get(name, ToolError)(Code(code), cause, advice)
            error.changes = reply_from(changes) if (changes := frame.get("changes")) else None
            raise error
    raise _malformed("an error")


def reply_frame(reply: Reply) -> Frame:
    image = reply.image and base64.b64encode(reply.image).decode()
    return {"text": reply.text, "summary": reply.summary, "image": image}


def reply_from(frame: Frame) -> Reply:
    match frame:
        case {"text": str(text), "summary": str(summary), "image": str() | None as image}:
            with suppress(ValueError):
                return Reply(text, base64.b64decode(image) if image else None, summary)
    raise _malformed("a reply")


def _malformed(expected: str) -> ToolError:
    return ToolError(Code.UNAVAILABLE, f"A frame on the desktop's socket is not {expected}.")


@contextmanager
def socket_address(path: Path) -> Iterator[str]:
    """A name for `path` that fits the 108 bytes of a socket address, however deep it lies."""
    folder = os.open(path.parent, os.O_PATH)
    try:
        yield f"/proc/self/fd/{folder}/{path.name}"
    finally:
        os.close(folder)


class StartOptions(NamedTuple):
    confine: bool = True
    share: tuple[str, ...] = ()
    share_read_only: tuple[str, ...] = ()
    idle_seconds: int = 60

    def encode(self) -> str:
        return json.dumps(self._asdict())

    @classmethod
    def decode(cls, text: str) -> "StartOptions":
        return cls(**json.loads(text))
