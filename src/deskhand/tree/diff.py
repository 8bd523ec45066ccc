"""What changed between two reads of a window."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace

from deskhand.tree.node import Extent
from deskhand.tree.outline import Line
from deskhand.tree.render import describe, mention, render_flat

# A changed value longer than this is shown around its change only.
_LONG_VALUE = 240
_DIGITS = re.compile(r"\d+")
_CONTEXT = 60
_MOST_REMOVED_SHOWN = 6


@dataclass(frozen=True)
class Diff:
    fresh: list[tuple[Line | None, Line]]
    """Each added or changed line in reading order, after what it was (None if added)."""

    removed: list[Line]
    size: int

    def __bool__(self) -> bool:
        return bool(self.fresh or self.removed)

    @property
    def is_only_focus(self) -> bool:
        return not self.removed and all(
            old and _without_focus(old) == _without_focus(new) for old, new in self.fresh
        )

    @property
    def is_most_of_the_window(self) -> bool:
        return len(self.fresh) > 8 and len(self.fresh) * 2 > self.size

    def account(self) -> list[Line | str]:
        lines: list[Line | str] = []
        depths: list[int] = []
        for old, new in self.fresh:
            # Added lines keep their nesting among themselves.
            depths = [] if old else [depth for depth in depths if depth < new.depth]
            if old:
                lines.append(replace(_around_change(old, new), depth=0, mark="~ "))
            else:
                lines.append(replace(new, depth=len(depths), mark="+ "))
                depths.append(new.depth)
        if len(self.removed) <= _MOST_REMOVED_SHOWN:
            return [*lines, *(f"- {_gone(line)}" for line in self.removed)]
        first, last = _gone(self.removed[0]), _gone(self.removed[-1])
        return [*lines, f"- {len(self.removed)} lines, from {first} to {last}"]


def diff(before: list[Line], after: list[Line]) -> Diff:
    unmatched = {_key(line): line for line in before}
    pairs = [(unmatched.pop(_key(line), None), line) for line in after]
    # Pages replace text nodes with equal ones all the time. That is no change.
    vanished = Counter(render_flat(line) for line in unmatched.values())
    fresh = []
    for old, new in pairs:
        text = render_flat(new)
        if old is None and vanished[text]:
            vanished[text] -= 1
        elif old is None or not (text == render_flat(old) or _only_lost_focus(old, new)):
            fresh.append((old, new))
    removed = []
    for line in unmatched.values():
        if vanished[text := render_flat(line)]:
            vanished[text] -= 1
            removed.append(line)
    return Diff(fresh, removed, len(after))


def ticking(before: list[Line], after: list[Line]) -> set[Hashable]:
    """The keys of texts in which only digits changed, as a clock's do."""
    return {
        new.node.key
        for old, new in diff(before, after).fresh
        if old and not new.node.actionable and old.node.name != new.node.name
        if _DIGITS.sub("", old.node.name) == _DIGITS.sub("", new.node.name)
    }


def _key(line: Line) -> object:
    return line.node.key, line.node.role


def _without_focus(line: Line) -> str:
    return describe(line.node, with_focus=False) + line.element_id


def _only_lost_focus(old: Line, new: Line) -> bool:
    return "focused" not in new.node.states and _without_focus(old) == _without_focus(new)


def _gone(line: Line) -> str:
    node = line.node
    return f"row {node.name}" if node.cells is not None else mention(node)


def _around_change(old: Line, new: Line) -> Line:
    was, now = old.node.value or "", new.node.value or ""
    if len(now) <= _LONG_VALUE:
        return new
    head = _shared_start(was, now)
    tail = _shared_start(was[head:][::-1], now[head:][::-1])
    start, end = max(head - _CONTEXT, 0), min(len(now) - tail + _CONTEXT, len(now))
    if end - start == len(now):
        return new
    whole = new.node.extent or Extent("characters", 0, len(now), len(now))
    part = Extent("characters", whole.start + start, whole.start + end, whole.total)
    return replace(new, node=replace(new.node, value=now[start:end], extent=part))


def _shared_start(one: str, other: str) -> int:
    unequal = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unequal, min(len(one), len(other)))
