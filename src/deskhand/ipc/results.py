"""What a chat asks of a desktop, to show people what a turn did and made."""

from dataclasses import dataclass, field

from deskhand.ipc.protocol import Message, WindowMessage


@dataclass(frozen=True)
class StepPicture:
    image: str
    """A JPEG, in base64."""

    window: str
    """Its title, or else its app's name."""


@dataclass(frozen=True)
class TakeStepPicture(WindowMessage[StepPicture | None]):
    """Of the conversation's window, with passwords painted over. It is fit to be stored."""


@dataclass(frozen=True)
class WorkspaceFile:
    path: str
    """Within the workspace."""

    size: int
    version: str
    """Differs once it has been written to."""


@dataclass(frozen=True)
class ListChangedFiles(Message[list[WorkspaceFile]]):
    """Those written since the conversation first asked, but for people's uploads. Newest first."""


@dataclass(frozen=True)
class DescribeFile(Message[WorkspaceFile]):
    path: str


@dataclass(frozen=True)
class Glimpse:
    """The start of a file, as plain data. All is empty for a kind that cannot be shown."""

    image: str | None = None
    """A PNG or a JPEG, in base64."""

    text: str | None = None
    rows: list[list[str]] = field(default_factory=list)
    is_partial: bool = False


@dataclass(frozen=True)
class TakeGlimpse(Message[Glimpse]):
    path: str
    version: str
    """It is refused if the file has another."""
