"""What a desktop keeps of a replay between its steps."""

from dataclasses import dataclass, field

from deskhand.desktop.steps.course import Trail


@dataclass
class Playback:
    trail: Trail = field(default_factory=Trail)
    aside: Trail = field(default_factory=Trail)
    """The latest optional step's, which leaves the others where they were."""
