"""Asks a desktop to record a conversation, and for the routine that comes of it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from pydantic import TypeAdapter

from deskhand.errors import Code, ToolError
from deskhand.ipc.client import DesktopClient
from deskhand.routines.model import Draft
from deskhand.tree.patterns import NAME


@dataclass(frozen=True)
class Naming:
    """Which values of a recording become parameters."""

    goal: str = ""
    """What is typed and also stands here does."""

    values: Mapping[str, str] = field(default_factory=dict)
    """So do these, under these names."""

    passwords: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not all(map(NAME.fullmatch, self.values)):
            raise ToolError(
                Code.INVALID_ARGUMENT,
                "A parameter's name is a letter, then letters, digits, _ or -.",
            )


async def begin(client: DesktopClient) -> None:
    await client.request("begin_recording", {})


async def end(client: DesktopClient, naming: Naming) -> Draft:
    """A failure here must not undo the success of what was recorded."""
    try:
        answer = await client.request("end_recording", asdict(naming))
    except ToolError as error:
        return Draft(None, (f"This cannot be a routine: {error.message}",))
    return TypeAdapter(Draft).validate_python(answer["draft"])
