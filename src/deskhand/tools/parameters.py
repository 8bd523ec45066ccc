"""Parameters and limits that several tools share."""

from typing import Annotated

from pydantic import AfterValidator, Field

from deskhand.ipc import protocol

MAX_STEPS = 100
MAX_TEXT = protocol.MAX_TEXT
MAX_URLS = 20
MAX_MILLISECONDS = 60_000


def _element_id(text: str | None) -> str | None:
    return (text and text.strip().removeprefix("@")) or None


WindowID = Annotated[
    str | None,
    Field(max_length=4096, description="Default: the window you last opened or used."),
]
ElementID = Annotated[str | None, Field(max_length=100), AfterValidator(_element_id)]
Phrase = Annotated[str | None, Field(max_length=1000)]
WithScreenshot = Annotated[
    bool,
    Field(description="Add a picture. Costs 5 replies, which tell formats and saves anyway."),
]
