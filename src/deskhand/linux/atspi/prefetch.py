"""Asks a read's questions before the walk comes to them.

A window mostly gets the same questions as last time. Sent all at once, they keep its app busy while
we walk, instead of each level waiting for the one above. Of the answers, only what can never change
is remembered, so a read is as fresh as without this.
"""

from collections.abc import Awaitable
from typing import Any, NamedTuple

from deskhand.backend.types import Window
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import origin_of, rect_from
from deskhand.linux.atspi_protocol.roles import Role
from deskhand.linux.dbus import BusCall
from deskhand.tree.geometry import Point

# Other objects can change theirs, as an entry does that starts to hide its text.
_FIXED_ROLES = frozenset(
    (Role.FILLER, Role.PANEL, Role.VIEWPORT, Role.SCROLL_PANE, Role.SPLIT_PANE, Role.TOOL_BAR)
) | {Role.LABEL, Role.SEPARATOR, Role.SCROLL_BAR}


class _Plan(NamedTuple):
    """For one object."""

    questions: tuple[BusCall, ...]
    role: int | None
    origin: Point | None
    """How its extents on the screen differ from those in the window, where only that counts."""


class Prefetch:
    """For one read. Without a window, it asks nothing ahead and remembers nothing."""

    def __init__(self, frame: Ref, window: Window | None) -> None:
        self._peer = frame.peer
        self._occasion = window and (frame.path, window.bounds)
        occasion, plans = frame.peer.last_read
        plans = plans if window and occasion == self._occasion else {}
        self._early = {ref: (plan, ref.ask_all(*plan.questions)) for ref, plan in plans.items()}
        self._answers: dict[Ref, dict[BusCall, Any]] = {}
        self._asked: dict[Ref, tuple[BusCall, ...]] = {}
        self._roles: dict[Ref, int] = {}

    async def ask_all(self, ref: Ref, *questions: BusCall) -> list[Any]:
        """Only what apps expect of an object that has gone. Other calls can crash Firefox."""
        if (known := self._answers.get(ref)) is None:
            early = self._early.pop(ref, None)
            known = self._answers[ref] = await _collected(*early) if early else {}
        self._asked[ref] = self._asked.get(ref, ()) + questions
        try:
            return [known[each] for each in questions]
        except KeyError:
            missing = [each for each in questions if each not in known]
        known.update(zip(missing, await ref.ask_all(*missing), strict=True))
        return [known[each] for each in questions]

    def note_role(self, ref: Ref, role: int) -> None:
        """Of an app's own widget, not of a page's element."""
        if role in _FIXED_ROLES:
            self._roles[ref] = role

    def close(self) -> None:
        for _, unwanted in self._early.values():
            unwanted.cancel()
        if self._occasion:
            self._peer.last_read = self._occasion, {ref: self._plan(ref) for ref in self._asked}

    def _plan(self, ref: Ref) -> _Plan:
        questions, role, known = list(self._asked[ref]), self._roles.get(ref), self._answers[ref]
        needless = [calls.ROLE] if role else []
        needless += [calls.CHILD_COUNT] if role and calls.CHILDREN in questions else []
        origin = None
        if ref.peer.toolkit.only_compares_placing and rect_from(known.get(calls.EXTENTS)):
            origin = origin_of(known[calls.EXTENTS], known.get(calls.WINDOW_EXTENTS))
            needless += [calls.WINDOW_EXTENTS] if origin else []
        return _Plan(tuple(each for each in questions if each not in needless), role, origin)


async def _collected(plan: _Plan, answers: Awaitable[list[Any]]) -> dict[BusCall, Any]:
    known = dict(zip(plan.questions, await answers, strict=True))
    if plan.role:
        known[calls.ROLE] = plan.role
        if calls.CHILDREN in known:
            known[calls.CHILD_COUNT] = len(known[calls.CHILDREN] or ())
    if plan.origin:
        box, (x, y) = known[calls.EXTENTS], plan.origin
        known[calls.WINDOW_EXTENTS] = box and (box[0] - x, box[1] - y, box[2], box[3])
    return known
