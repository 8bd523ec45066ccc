"""The protocol on a desktop's socket: one JSON object a line.

    desktop: a Greeting
    client:  {"id": 1, "method": "call", "params": {"tool", "arguments", "conversation", ...}}
    client:  {"id": 1, "method": "cancel"}
    desktop: {"id": 1, "text", "summary", "image"?} or {"id": 1, "code", "message"}

A call with "allowed" may use only those apps, unless the desktop is confined. The error for any
other has "app". The other methods are in `deskhand.service.requests` and `….streams`.
"""

import base64
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypedDict

from deskhand.errors import AlreadyThere, AppNotAllowed, Code, NotThere, TakenOver, ToolError
from deskhand.reply import Reply

PROTOCOL = 1
MAX_FRAME_BYTES = 32 * 2**20

PROGRESS = "> "
"""Marks a step among what a desktop prints as it starts."""

LEAVING = "The desktop is leaving. "
"""Comes before the cause in its log."""

Frame = dict[str, Any]
_KINDS = {kind.__name__: kind for kind in (ToolError, TakenOver, AlreadyThere, NotThere)}


class Greeting(TypedDict):
    protocol: int
    why_unconfined: str
    network: str
    workspace: str
    share: list[str]
    share_read_only: list[str]


def encode(frame: Mapping[str, object]) -> bytes:
    return json.dumps(frame).encode() + b"\n"


def greeting_from(line: bytes, name: str) -> Greeting:
    greeting: Greeting = json.loads(line)
    if greeting["protocol"] != PROTOCOL:
        raise ToolError(
            Code.UNAVAILABLE,
            f"Desktop {name} runs another version of Deskhand. "
            f"Run `deskhand stop --desktop {name}`, then try again.",
        )
    return greeting


def error_frame(error: ToolError) -> Frame:
    app = {"app": [error.app_id, error.app_name]} if isinstance(error, AppNotAllowed) else {}
    return {"code": error.code, "message": error.message, "kind": type(error).__name__, **app}


def checked(frame: Frame) -> Frame:
    """Raises the error that the frame carries, if any."""
    if "code" not in frame:
        return frame
    if "app" in frame:
        raise AppNotAllowed(*frame["app"])
    raise _KINDS.get(frame["kind"], ToolError)(Code(frame["code"]), frame["message"])


def reply_frame(reply: Reply) -> Frame:
    image = reply.image and base64.b64encode(reply.image).decode()
    return {"text": reply.text, "summary": reply.summary, "image": image}


def reply_from(frame: Frame) -> Reply:
    image = base64.b64decode(frame["image"]) if frame["image"] else None
    return Reply(frame["text"], image, frame["summary"])


@contextmanager
def socket_address(path: Path) -> Iterator[str]:
    """A name for `path` that fits the 108 bytes of a socket address, however deep it lies."""
    folder = os.open(path.parent, os.O_PATH)
    try:
        yield f"/proc/self/fd/{folder}/{path.name}"
    finally:
        os.close(folder)
