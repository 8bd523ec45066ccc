"""The protocol on a desktop's socket: one JSON object a line. Light to import, for `deskhand call`.

    desktop: a Greeting
    client:  {"id": 1, "method": "Call", "params": {...}, "conversation": "", "rules": {...}}
    client:  {"id": 1, "method": "cancel"}
    desktop: {"id": 1, "waiting": "Waiting for …"}, any number of times
    desktop: {"id": 1, "answer": ...} or {"id": 1, "code", "cause", "advice", ...}

The method is the name of a Message, and the parameters are its fields.
"""

import base64
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypedDict, TypeVar, cast

from deskhand.config.advice import command, respelled
from deskhand.config.paths import HOST
from deskhand.config.settings import config_file, desktop_rules, load_settings
from deskhand.errors import (
    AlreadyThere,
    AppNotAllowed,
    Code,
    DesktopDown,
    NotThere,
    ToolError,
    Unavailable,
)
from deskhand.reply import Element, Reply, WindowInfo

PROTOCOL = 2
MAX_FRAME_BYTES = 32 * 2**20
MAX_TEXT = 100_000

# Past every tool's own deadline: only a desktop process that is itself stuck takes this long.
ANSWER_SECONDS = 660

A_co = TypeVar("A_co", covariant=True)
Frame = dict[str, Any]
_KINDS = {kind.__name__: kind for kind in (AlreadyThere, NotThere)}
_UNAVAILABLE = {kind.__name__: kind for kind in Unavailable.__subclasses__()}


class Greeting(TypedDict):
    protocol: int
    why_unconfined: str
    confine: bool
    """The setting that it was started with."""

    workspace: str
    share: list[str]
    share_read_only: list[str]


class Message(Generic[A_co]):
    """A request, with the type of its answer. The others are in `messages.py` and the routines'."""


class WindowMessage(Message[A_co]):
    """One that reaches windows, and so goes with the caller's rules."""


@dataclass(frozen=True)
class Call(WindowMessage[Reply]):
    tool: str
    arguments: Mapping[str, object]


class Envelope(NamedTuple):
    id: int
    """0 for a stream."""

    method: str
    params: Frame
    conversation: str
    rules: Frame


def encode(frame: object) -> bytes:
    return json.dumps(frame, default=_fields).encode() + b"\n"


def _fields(value: object) -> Mapping[str, object]:
    if isinstance(value, Reply):
        return vars(value) | {"image": value.image and base64.b64encode(value.image).decode()}
    return dict(value) if isinstance(value, Mapping) else vars(value)


def request_line(
    message: Message[object],
    request_id: int = 0,
    conversation: str = "",
    approved_apps: Sequence[str] | None = None,
) -> bytes:
    rules = desktop_rules(approved_apps)._asdict() if isinstance(message, WindowMessage) else {}
    line = encode(
        Envelope(request_id, type(message).__name__, vars(message), conversation, rules)._asdict()
    )
    if len(line) > MAX_FRAME_BYTES:  # The desktop could only hang up on it.
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"The arguments take {len(line) >> 20} MiB, so nothing was sent.",
            f"A text can have {MAX_TEXT:,} characters at most.",
        )
    return line


def decode(line: bytes) -> Frame:
    with suppress(ValueError, RecursionError):
        if isinstance(frame := json.loads(line), dict):
            return frame
    raise malformed("a JSON object")


def request_from(line: bytes) -> Envelope:
    match {"id": 0, "params": {}, "conversation": "", "rules": {}} | decode(line):
        case {
            "id": int(request_id),
            "method": str(method),
            "params": dict(params),
            "conversation": str(conversation),
            "rules": dict(rules),
        }:
            return Envelope(request_id, method, params, conversation, rules)
    raise malformed("a request")


def greeting_from(line: bytes, name: str) -> Greeting:
    greeting = decode(line)
    if greeting.get("protocol") != PROTOCOL:
        raise DesktopDown(
            f"Desktop {name} runs another version of Deskhand.",
            stop_advice(name),
        )
    return cast(Greeting, greeting)


def require_confinement(name: str, greeting: Greeting) -> None:
    """For a caller that asks for no approvals. Only the person may choose to go without."""
    why = greeting["why_unconfined"]
    if why and greeting["confine"] and name != HOST and load_settings().confine:
        raise ToolError(
            Code.DENIED,
            f"Desktop {name} cannot be confined, so its apps could open all your files: {why}.",
            f"To accept that, the person can put `confine = false` in {config_file()}, or set "
            "DESKHAND_CONFINE=false. Otherwise mend the cause, which counts from the desktop's "
            "next start, or use `deskhand run` or the Control UI, which ask before each app.",
        )


def stop_advice(name: str) -> str:
    loss = "leaves your apps open" if name == HOST else "loses its unsaved work"
    return f"Run {command(f'stop --desktop {name}')}, which {loss}, then try again."


def error_frame(error: ToolError) -> Frame:
    app = {"app": [error.app_id, error.app_name]} if isinstance(error, AppNotAllowed) else {}
    words = {"code": error.code, "cause": error.cause, "advice": error.advice}
    return {"kind": type(error).__name__, "changes": error.changes, **words, **app}


def answer_in(frame: Frame) -> Any:
    """Raises the error that the frame carries, if any."""
    if "code" not in frame:
        return frame.get("answer")
    match frame:
        case {"app": [str(app_id), str(app_name)]}:
            raise AppNotAllowed(app_id, app_name)
        case {"code": str(code), "cause": str(cause), "advice": str(advice), "kind": str(name)} if (
            code in [*Code]
        ):
            advice = respelled(advice)
            if code == Code.UNAVAILABLE:
                error: ToolError = _UNAVAILABLE.get(name, Unavailable)(cause, advice)
            else:
                error = _KINDS.get(name, ToolError)(Code(code), cause, advice)
            error.changes = reply_from(changes) if (changes := frame.get("changes")) else None
            raise error
    raise malformed("an error")


def reply_from(answer: Any) -> Reply:
    with suppress(ValueError, TypeError, KeyError):
        if isinstance(answer["text"], str) and isinstance(answer["summary"], str):
            return Reply(
                answer["text"],
                base64.b64decode(answer["image"]) if answer["image"] else None,
                answer["summary"],
                tuple(
                    Element(role, name, value, tuple(states), *rest)
                    for role, name, value, states, *rest in answer["elements"]
                ),
                tuple(map(WindowInfo._make, answer["windows"])),
                tuple(answer["guidance"]),
                tuple(answer["notes"]),
                answer["lacks_tree"],
                tuple(answer.get("files", ())),
            )
    raise malformed("a reply")


def connection_lost(name: str, cause: str) -> DesktopDown:
    return DesktopDown(
        f"Desktop {name} stopped before it answered, so the call may have run in part. {cause}"
    )


def malformed(expected: str) -> ToolError:
    return DesktopDown(f"A frame on the desktop's socket is not {expected}.")
