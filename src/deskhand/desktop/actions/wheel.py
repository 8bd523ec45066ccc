"""Turning the wheel by a known distance. No toolkit says how far a notch goes, so we measure."""

import time
from collections.abc import Hashable
from statistics import median_low

from deskhand.backend.types import Direction
from deskhand.desktop.actions.work import Work
from deskhand.desktop.snapshot import Snapshot
from deskhand.tree.diff import diff
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.node import COLLECTIONS, FIELDS, Node

# The longest in use, so that the first turn skips nothing.
_PIXELS_A_NOTCH = 130.0
_LONGEST_TURN = 0.85
# At what looks like its end, an endless list needs time to load more.
_LOADING_SECONDS = 1.5
_MOST_LOOKS = 4
_SIDES = {
    Direction.UP: "above",
    Direction.DOWN: "below",
    Direction.LEFT: "left",
    Direction.RIGHT: "right",
}


_Starts = dict[Hashable, tuple[int, int]]


def view_of(area: Node) -> Rect | None:
    """A page's list can be far taller than the box that it scrolls in."""
    view = area.bounds
    for holder in area.ancestors() if area.in_document else ():
        view = (view and holder.bounds and view.overlap(holder.bounds)) or view
    return view


class Wheel:
    def __init__(self, work: Work, area: Node) -> None:
        self.area = area
        self.skipped = False
        """A turn left nothing in view of what had been."""

        self._work = work
        self._view = view_of(area) or work.window.bounds
        self._pixels_a_notch = _PIXELS_A_NOTCH
        self._is_measured = False

    async def turn(self, direction: Direction, views: float, may_skip: bool = False) -> float:
        """How many views it moved: 0 at the end."""
        if (moved := await self._scroll_exactly(direction, views, may_skip)) is not None:
            return moved
        work, before = self._work, self._work.snapshot
        vertical = direction in (Direction.UP, Direction.DOWN)
        size = self._view.height if vertical else self._view.width
        longest = views if may_skip and self._is_measured else _LONGEST_TURN
        in_notches = size / self._pixels_a_notch
        notches = max(min(round(views * in_notches), int(longest * in_notches)), 1)
        point = self._safe_point()
        await work.hands.hover(point)
        pixels = self._fingerprint()
        await work.hands.wheel(point, direction, notches)

        def has_moved() -> bool:
            return self._distance(before, vertical) is not None or self._fingerprint() != pixels

        def has_grown() -> bool:
            return self._hides(work.snapshot, direction) and not self._hides(before, direction)

        seconds = _LOADING_SECONDS if self.area.in_document or self.area.role == "document" else 0
        if not await work.refresh_until(lambda: has_moved() or has_grown(), seconds):
            return 0
        # Twice, since Chromium ignores a turn that closely follows one which met the end.
        for _ in range(2):
            if not has_moved():
                await work.hands.wheel(point, direction, notches)
                await work.refresh_until(has_moved, seconds)
        if not has_moved():
            return 0
        distance = self._distance(before, vertical)
        # A page glides, and its tree follows. A turn on top of one that is not over skips rows.
        for _ in range(_MOST_LOOKS if seconds else 0):
            await work.refresh()
            distance, earlier = self._distance(before, vertical), distance
            if distance == earlier:
                break
        self.area = work.snapshot.with_key(self.area.key) or self.area
        self.skipped |= distance == 0
        if distance and not self._is_measured:
            self._pixels_a_notch, self._is_measured = distance / notches, True
        return (distance or notches * self._pixels_a_notch) / size

    async def _scroll_exactly(
        self, direction: Direction, views: float, may_skip: bool
    ) -> float | None:
        work, before = self._work, self._work.snapshot
        views = views if may_skip else min(views, _LONGEST_TURN)
        deadline = time.monotonic() + _LOADING_SECONDS
        while work.snapshot.tree and work.is_open:
            since = work.apps.activity(work.window)
            if (moved := await work.controls.scroll(self.area, direction, views)) is None:
                break
            if moved:
                await work.refresh_until(lambda: diff(before.lines, work.snapshot.lines))
                self.area = work.snapshot.with_key(self.area.key) or self.area
            if moved or (remaining := deadline - time.monotonic()) <= 0:
                return moved
            await work.apps.wait_for_activity(work.window, since, remaining)
            await work.refresh()
        return None

    def _hides(self, snapshot: Snapshot, direction: Direction) -> bool:
        area = snapshot.with_key(self.area.key) or snapshot.root
        return any(_SIDES[direction] in (node.hidden or ()) for node in area.walk())

    def _distance(self, before: Snapshot, vertical: bool) -> float | None:
        """In pixels. 0 if it moved by more than a view, and None if no move shows in the tree."""
        old = before.with_key(self.area.key) or before.root
        new = self._work.snapshot.with_key(self.area.key) or self._work.snapshot.root
        if old.extent and new.extent and old.extent.unit == "characters":
            share = abs(new.extent.start - old.extent.start) / max(len(old.value or ""), 1)
            return share * self._view.height or None
        was, now = _starts(old), _starts(new)
        if move := _usual_move(was, now, vertical):
            return move
        if move := _usual_move(_starts_beyond(old), _starts_beyond(new), vertical):
            return move if move <= (self._view.height if vertical else self._view.width) else 0
        return 0 if now.keys() - was.keys() and was.keys() - now.keys() else None

    def _fingerprint(self) -> int | None:
        """For what the tree holds whole, or not at all, only pixels show a move."""
        by_pixels = not self._work.snapshot.tree or (
            self.area.role in ("entry", "canvas") and not self.area.extent
        )
        return self._work.apps.fingerprint(self._work.window) if by_pixels else None

    def _safe_point(self) -> Point:
        """The wheel changes a slider's or a combo box's value, and inner lists swallow it."""
        box = view_of(self.area) or self._view
        around = {self.area, *self.area.ancestors()}
        hazards = [
            node.bounds
            for node in self._work.snapshot.root.walk()
            if node.bounds and node not in around and node.key != self.area.key
            if node.role in FIELDS or (node.role in COLLECTIONS and node.bounds.area < box.area / 2)
        ]
        xs = (box.centre.x, box.right - 20, box.x + 4, box.right - 2)
        ys = (box.centre.y, box.y + box.height // 4, box.bottom - box.height // 4)
        points = [Point(x, y) for x in xs for y in ys if box.holds(Point(x, y))] or [box.centre]
        return min(points, key=lambda point: any(hazard.holds(point) for hazard in hazards))


def _starts(area: Node) -> _Starts:
    return {node.key: node.top_left for node in area.walk() if node.top_left}


def _starts_beyond(area: Node) -> _Starts:
    beyond = {key: start for node in area.walk() for key, start in (node.beyond or {}).items()}
    return beyond | _starts(area)


def _usual_move(was: _Starts, now: _Starts, vertical: bool) -> int:
    moves = [abs(now[key][vertical] - was[key][vertical]) for key in now.keys() & was.keys()]
    return median_low([move for move in moves if move] or [0])
