"""Whether a window is the agent's doing or the person's.

No system says. A new process's parents mostly tell. One that D-Bus started, and an app that was
running already, are judged by who did what just before. In doubt a window is the agent's: that
leaves one of the person's behind theirs, whereas the other mistake gives their keys away.
"""

import math
import os
import time
from collections import deque
from collections.abc import Callable, Collection
from enum import Enum, auto
from itertools import pairwise

from deskhand.linux.host.lineage import Forebear, lineage

SLOWEST_START = 120
_SLOWEST_EFFECT = 10
_PROMPT_SECONDS = 2
# We hear of a deed a little after the process that it started is born.
_LATE_SECONDS = 0.25


class Deed(Enum):
    AGENTS_INPUT = auto()
    AGENTS_LAUNCH = auto()
    LAUNCH = auto()
    """This and the rest are the person's."""

    SWITCH = auto()
    """Alt, Super, or a click outside their window: the ways to a launcher."""

    CONFIRM = auto()
    """Enter, or a click."""

    SHORTCUT = auto()


class Causes:
    def __init__(
        self,
        clock: Callable[[], float] = time.monotonic,
        lineage_of: Callable[[int], list[Forebear]] = lineage,
    ) -> None:
        self.launches_under_way = 0
        self._clock, self._lineage_of = clock, lineage_of
        self._deeds: dict[Deed, deque[float]] = {deed: deque() for deed in Deed}
        self._agents: dict[int, tuple[float, float]] = {}
        """By process, from when until when."""

        self._awaited: dict[int | None, float] = {}
        """By process, until when its first window is. None is an app that was only announced."""

    @property
    def awaits_window(self) -> bool:
        return any(self._clock() < until for until in self._awaited.values())

    def note(self, deed: Deed) -> None:
        now, times = self._clock(), self._deeds[deed]
        while times and times[0] < now - SLOWEST_START - _SLOWEST_EFFECT:
            times.popleft()
        if not times or now > times[-1] + _LATE_SECONDS:
            times.append(now)
        if deed is Deed.AGENTS_LAUNCH:
            self._awaited[None] = now + _SLOWEST_EFFECT

    def note_window(self, pid: int | None) -> None:
        """One of the agent's has come, which may be what it was waiting for."""
        self._awaited.pop(pid, None)
        self._awaited.pop(None, None)

    def claim(self, pid: int) -> None:
        now = self._clock()
        since = self._agents[pid][0] if self.is_agents(pid) else now
        self._agents = {each: span for each, span in self._agents.items() if now < span[1]}
        self._agents[pid] = since, now + SLOWEST_START

    def is_agents(self, pid: int) -> bool:
        return pid in self._agents and self._clock() < self._agents[pid][1]

    def judge(self, pid: int, persons: int, running: Collection[int]) -> bool:
        """Whether it is for the agent that this process brings up a window now.

        The person is in the process `persons`, and those `running` have shown windows before.
        """
        now = self._clock()
        if pid == persons:
            return not self._is_worked_with_them(pid) and self._follows_agent(now, is_own_app=True)
        if self.is_agents(pid):
            is_prompt = self._since(Deed.AGENTS_INPUT, now) < _PROMPT_SECONDS
            return is_prompt or pid not in running or not self._is_their_launch(now)
        family = [] if pid in running else self._lineage_of(pid)
        if not family or family[0].born < now - SLOWEST_START:
            return self._follows_agent(now)
        if not self._started_for_agent(family, persons, running):
            return False
        self.claim(pid)
        self._awaited[pid] = now + _SLOWEST_EFFECT
        return True

    def _is_worked_with_them(self, pid: int) -> bool:
        """What the agent opens in the app that they are in is meant for both."""
        is_last = self.is_agents(pid) and self._agents[pid][1] == max(
            until for _, until in self._agents.values()
        )
        return is_last and not self.launches_under_way

    def _started_for_agent(
        self, family: list[Forebear], persons: int, running: Collection[int]
    ) -> bool:
        for child, parent in pairwise(family):
            if parent.pid == os.getpid():
                return True
            if parent.pid != persons and self._was_agents(parent.pid, child.born):
                return True
            if parent.pid == persons or parent.pid in running:
                return False
        first = family[-1]
        if first.session != persons and self._was_agents(first.session, first.born):
            return True
        return self._follows_agent(first.born)

    def _was_agents(self, pid: int, moment: float) -> bool:
        return self.is_agents(pid) and self._agents[pid][0] <= moment

    def _follows_agent(self, moment: float, is_own_app: bool = False) -> bool:
        if self._is_their_launch(moment):
            return False
        launched = self._since(Deed.AGENTS_LAUNCH, moment)
        is_awaited = launched < _SLOWEST_EFFECT and moment < self._awaited.get(None, -math.inf)
        if is_awaited or (self.launches_under_way and launched < math.inf):
            return True
        acted = min(launched, self._since(Deed.AGENTS_INPUT, moment))
        theirs = [Deed.SWITCH]
        if is_own_app:
            theirs += [Deed.CONFIRM, Deed.SHORTCUT]
        elif acted > _PROMPT_SECONDS:
            theirs += [Deed.CONFIRM]
        is_theirs = any(self._since(deed, moment) < _PROMPT_SECONDS for deed in theirs)
        return acted < _SLOWEST_EFFECT and not is_theirs

    def _is_their_launch(self, moment: float) -> bool:
        theirs = self._since(Deed.LAUNCH, moment)
        return theirs < min(_PROMPT_SECONDS, self._since(Deed.AGENTS_LAUNCH, moment))

    def _since(self, deed: Deed, moment: float) -> float:
        earlier = (each for each in reversed(self._deeds[deed]) if each < moment + _LATE_SECONDS)
        return moment - next(earlier, -math.inf)
