"""What a tool returns: the text that a model reads, and the same facts as data."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Change = Literal["", "added", "changed"]
WindowEvent = Literal["", "opened", "closed", "hidden"]


class Element(NamedTuple):
    """One line of a read, or one that a change added or altered."""

    role: str
    name: str
    value: str
    states: tuple[str, ...]
    id: str
    """Empty if it cannot be acted on."""

    change: Change
    depth: int = 0
    remarks: str = ""
    """What its line adds in brackets, such as which part of a long text or a sheet is in view."""


class WindowInfo(NamedTuple):
    """A window that a reply lists, reads, or tells of."""

    id: str
    """The stable one."""

    pid: int
    app: str
    bundle_id: str
    title: str
    """Empty if it is blocked."""

    blocked: bool
    event: WindowEvent


@dataclass(frozen=True)
class Reply:
    text: str
    """What the model reads. Programs use the fields below, and never parse it."""

    image: bytes | None = None
    """A PNG, if a screenshot was asked for. Only a photograph for the chat agent is a JPEG."""

    summary: str = ""
    """One line on what was done, for progress displays. It never holds typed text."""

    elements: tuple[Element, ...] = ()
    windows: tuple[WindowInfo, ...] = ()
    guidance: tuple[str, ...] = ()
    """Advice on an app, which a conversation is given only once."""

    notes: tuple[str, ...] = ()
    """The lines of `text` that the other fields do not hold."""

    lacks_tree: bool = False
    """A window that it read has no accessibility tree."""

    files: tuple[str, ...] = ()
    """The paths of those that the caller's steps have saved or downloaded since its last reply."""


class Preview(NamedTuple):
    """A window's picture, for the people who watch."""

    state: Literal["none", "same", "new"]
    reason: str | None = None
    """Why there is none."""

    version: str | None = None
    image: str | None = None
    """A JPEG, in base64."""

    app: str | None = None
    title: str | None = None
    address: str | None = None
