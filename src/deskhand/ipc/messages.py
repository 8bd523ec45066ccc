"""What a client can ask of a desktop beside a tool call, and the answers."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar, cast, get_args

from pydantic import TypeAdapter, ValidationError

from deskhand.ipc.protocol import Call, Message, WindowMessage, malformed, reply_from
from deskhand.reply import Preview

A = TypeVar("A")


@dataclass(frozen=True)
class BeginTask(Message[None]):
    """Or a routine. It pins the window for calls with no target, and holds those it acts in."""

    name: str = "another task"


@dataclass(frozen=True)
class EndTask(Message[None]):
    pass


@dataclass(frozen=True)
class CheckFocus(Message[None]):
    """Raises FOCUS_LOST for a loss since the last call, which a run must know of as it ends."""


@dataclass(frozen=True)
class AwaitHandback(Message[bool]):
    """False if a person still has control after some minutes."""


@dataclass(frozen=True)
class Redact(Message[str]):
    """Takes the passwords out of a model's own words."""

    text: str
    gave_them: bool = False
    """They are a person's answer, in which even an ordinary word may be the password."""


@dataclass(frozen=True)
class ListPasswords(Message[list[str]]):
    """Those that this conversation has entered, and no other's."""


@dataclass(frozen=True)
class TakePreview(WindowMessage[Preview]):
    of: Literal["target", "browser"]
    since: str | None
    """The version that the watcher has."""


@dataclass(frozen=True)
class Paste(Message[None]):
    """For the person who has taken over, so no block list applies. It ends with their control."""

    text: str
    as_keys: bool


@dataclass(frozen=True)
class CopiedText:
    text: str | None


@dataclass(frozen=True)
class CopySelection(Message[CopiedText]):
    """As `Paste`, for that person alone. The desktop's clipboard stays as it was."""


@dataclass(frozen=True)
class FileEntry:
    name: str
    kind: Literal["file", "folder", "other"]
    size: int
    modified_at: int
    """In milliseconds."""


@dataclass(frozen=True)
class FileList:
    path: str
    entries: list[FileEntry]
    truncated: bool


@dataclass(frozen=True)
class ListFiles(Message[FileList]):
    path: str


@dataclass(frozen=True)
class MakeFolder(Message[None]):
    path: str


@dataclass(frozen=True)
class MoveFile(Message[None]):
    """Or a folder. Never over another."""

    path: str
    to: str


@dataclass(frozen=True)
class RemoveFile(Message[None]):
    """Or a folder, with all that it holds."""

    path: str


@dataclass(frozen=True)
class ReadFile(Message[str]):
    path: str
    offset: int


@dataclass(frozen=True)
class FilePicture:
    description: str
    image: str
    """A PNG or a JPEG, in base64."""


@dataclass(frozen=True)
class ReadPicture(Message[FilePicture | None]):
    """None for a folder, or a file of another kind."""

    path: str


@dataclass(frozen=True)
class WriteFile(Message[str]):
    path: str
    content: str


@dataclass(frozen=True)
class RunCommand(Message[str]):
    command: str
    seconds: float
    background: bool = False
    only_if_confined: bool = False


@dataclass(frozen=True)
class CheckCommand(Message[str]):
    """The new output of one that runs in the background."""

    process: str
    seconds: float
    stop: bool = False


@dataclass(frozen=True)
class RunningTerminal:
    id: str
    shell: str
    program: str
    """The one in the foreground."""

    is_watched: bool
    created_at: int
    """In milliseconds."""


@dataclass(frozen=True)
class ListTerminals(Message[list[RunningTerminal]]):
    pass


class StreamMessage(Message[A]):
    """After its answer, the connection carries one stream until either end closes it."""


@dataclass(frozen=True)
class OpenScreen(StreamMessage[str]):
    """RFB, whose password in hex is the answer."""

    control: bool
    """The person has taken over for as long as it lasts."""


@dataclass(frozen=True)
class OpenPort(StreamMessage[None]):
    """A TCP connection on the desktop's loopback."""

    port: int


@dataclass(frozen=True)
class OpenedTerminal:
    id: str
    shell: str
    scrollback: str


@dataclass(frozen=True)
class OpenTerminal(StreamMessage[OpenedTerminal]):
    """Lines of TerminalInput one way, and of TerminalOutput the other."""

    id_or_size: str | tuple[int, int]
    """One that exists, or the columns and rows of a new one."""


@dataclass(frozen=True)
class TerminalInput:
    data: str | None = None
    size: tuple[int, int] | None = None
    close: bool = False


@dataclass(frozen=True)
class TerminalOutput:
    data: str | None = None
    """None at the end."""

    exit_code: int | None = None


@dataclass(frozen=True)
class Download(StreamMessage[int]):
    """The answer is how many bytes follow."""

    path: str
    version: str | None = None
    """It is refused if the file has another."""


@dataclass(frozen=True)
class Upload(StreamMessage[None]):
    """After `size` bytes, a second answer says that the file is in place."""

    path: str
    replace: bool
    size: int


def parse(kind: type[A], value: object) -> A:
    """Raises ValidationError."""
    return cast(A, _adapter(cast(Hashable, kind)).validate_python(value))


def answer_to(message: Message[A], answer: object) -> A:
    if isinstance(message, Call):
        return cast(A, reply_from(answer))
    (kind,) = get_args(vars(type(message))["__orig_bases__"][0])
    try:
        return cast(A, parse(kind, answer))
    except ValidationError:
        raise malformed("the answer that was asked for") from None


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
