"""What a tool returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reply:
    text: str
    """What the model reads."""

    image: bytes | None = None
    """A PNG, from `computer_use_screenshot`."""

    summary: str = ""
    """One line on what was done, for progress displays. It never holds typed text."""
