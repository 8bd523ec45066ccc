"""What a desktop keeps of a replay: between its steps, and until the routine's next run."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from deskhand.desktop.steps.course import Trail
from deskhand.routines.model import Routine, RoutineStep


@dataclass(frozen=True)
class Leftover:
    """A window or a page that a run opened, as the run left it."""

    window: str
    """Its stable ID, since an app that starts later may get the same number."""

    page: Hashable | None
    tabs: int
    fields: dict[Hashable, int]
    """By key, a hash of what each held."""


@dataclass(frozen=True)
class VisitedTab:
    window: int
    tabs_before: str | None
    """As `PageView.tabs`. None if the window is new."""


@dataclass(frozen=True)
class LastRun:
    leftovers: list[Leftover]
    inputs: dict[int, int]
    """How many calls had given each window input."""


LastRuns = defaultdict[tuple[RoutineStep, ...], list[LastRun]]
"""Several of one routine, if they ran at the same time."""


@dataclass
class Playback:
    routine: Routine
    there_before: set[str]
    """The stable IDs of the windows that it did not open."""

    trail: Trail = field(default_factory=Trail)
    aside: Trail = field(default_factory=Trail)
    """The latest optional step's, which leaves the others where they were."""

    ready: dict[str, int] = field(default_factory=dict)
    """By app, the window that was found fit to begin in."""

    unsent: set[int] = field(default_factory=set)
    """The windows in which it has entered something, and done nothing since."""

    pages: list[Leftover] = field(default_factory=list)
    """Those that it opened in tabs, as it left them."""

    tab: VisitedTab | None = None
    """The latest visit's, for as long as it is sure to be in front."""
