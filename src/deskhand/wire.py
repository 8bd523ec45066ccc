"""The protocol on a desktop's socket: one JSON object a line.

    desktop: {"protocol": 1, "pid": 4280}
    client:  {"id": 1, "method": "call", "params": {"tool", "arguments", "conversation", ...}}
    client:  {"id": 1, "method": "cancel"}
    desktop: {"id": 1, "text", "summary", "image"?} or {"id": 1, "code", "message"}

Other methods: "begin_task" and "end_task" pin and release a conversation's preview window, and
"redact" returns its "text" without the passwords that were typed on this desktop.
"""

import base64
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from deskhand.errors import Code, ToolError
from deskhand.reply import Reply

PROTOCOL = 1
MAX_FRAME_BYTES = 32 * 2**20

Frame = dict[str, Any]


def encode(frame: Mapping[str, object]) -> bytes:
    return json.dumps(frame).encode() + b"\n"


def outcome_frame(outcome: Reply | ToolError) -> Frame:
    if isinstance(outcome, ToolError):
        return {"code": outcome.code, "message": outcome.message}
    image = outcome.image and base64.b64encode(outcome.image).decode()
    return {"text": outcome.text, "summary": outcome.summary, "image": image}


def reply_from(frame: Frame) -> Reply:
    """Raises the error that the frame carries, if any."""
    if "code" in frame:
        raise ToolError(Code(frame["code"]), frame["message"])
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
