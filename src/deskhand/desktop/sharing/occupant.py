"""A conversation, as the others on its desktop know it."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Occupant:
    run: str = ""
    """While it runs a task or a routine: what to call that, such as "Ada's task"."""

    has_left: bool = False
    used: set[int] = field(default_factory=set)
    """The windows that have been its target."""
