"""What changed between two reads of a window."""

import re
from collections import defaultdict
from collections.abc import Container, Hashable
from dataclasses import dataclass, field, replace
from itertools import groupby

from deskhand.tree.moves import (
    find_moved,
    list_around,
    name_of_list,
    named_cell_around,
    whereabouts,
)
from deskhand.tree.node import ROWS, SHOWN_STATES, Extent, Node
from deskhand.tree.outline import Line
from deskhand.tree.render import describe, mention, render_flat

# A changed value longer than this is shown around its change only.
_LONG_VALUE = 240
_DIGITS = re.compile(r"\d+")
_CONTEXT = 60
_MUCH = 100
_MOST_REMOVED_SHOWN = 6
# More than these, as after sorting, are easier to read in their new order.
_MOST_MOVES_TOLD = 3


@dataclass(frozen=True)
class Diff:
    fresh: list[tuple[Line | None, Line]]
    """Each added or changed line in reading order, after what it was (None if added)."""

    removed: list[Line]
    after: list[Line]
    moved: list[range] = field(default_factory=list)
    """Runs of `after` that stood elsewhere."""

    spared: list[Line] = field(default_factory=list)
    """What stood between the removed lines, and is still there."""

    def __bool__(self) -> bool:
        return bool(self.fresh or self.removed or self.moved)

    @property
    def is_only_focus(self) -> bool:
        return not (self.removed or self.moved) and all(
            old and _without_focus(old) == _without_focus(new) and not _is_restyled(old, new)
            for old, new in self.fresh
        )

    @property
    def is_most_of_the_window(self) -> bool:
        is_mostly_fresh = len(self.fresh) > 8 and len(self.fresh) * 2 > len(self.after)
        return is_mostly_fresh or len(self.moved) > _MOST_MOVES_TOLD

    @property
    def keeps_much(self) -> bool:
        """Whether a whole read would repeat more than its changes' marks and removals take."""
        fresh = {id(line) for _, line in self.fresh}
        kept = sum(len(render_flat(line)) for line in self.after if id(line) not in fresh)
        return (
            kept > _MUCH
            and len(self.moved) <= _MOST_MOVES_TOLD
            and len(self.removed) <= _MOST_REMOVED_SHOWN
        )

    @property
    def is_cut(self) -> bool:
        """Whether what was added runs out of view."""
        for node in (new.node for old, new in self.fresh if not old):
            if node.hidden:
                return True
            while node.parent and node.parent.children[-1:] == [node]:
                node = node.parent
                if "below" in (node.hidden or ()):
                    return True
        return False

    def without_enabling_of(self, unshown: Container[Node]) -> "Diff":
        """Beside other changes, that Undo has come on is no news."""
        fresh = [
            (old, new)
            for old, new in self.fresh
            if not (old and new.node in unshown and _is_only_enabling(old.node, new.node))
        ]
        return replace(self, fresh=fresh) if fresh or self.removed else self

    def account(self) -> list[Line | str]:
        lines: list[Line | str] = []
        depths: list[int] = []
        indexes = {id(line): index for index, line in enumerate(self.after)}
        added = {new.node for old, new in self.fresh if not old}
        last_list: Node | None = None
        told_as_moved = {self.after[run.start].node for run in self.moved}
        for old, new in self.fresh:
            if old and new.node in told_as_moved and not _says_more(old, new):
                continue
            # Added lines keep their nesting among themselves.
            depths = [] if old else [depth for depth in depths if depth < new.depth]
            if old:
                line = replace(_around_change(old, new), with_details=_is_restyled(old, new))
                line = _noted(line, _what_went(old.node, new.node))
                lines.append(replace(line, depth=0, mark="~ "))
            else:
                line = replace(new, depth=len(depths), mark="+ ", with_details=_is_worked(new.node))
                if not depths and (cell := named_cell_around(new.node)) and cell not in added:
                    line = _noted(line, f"in {mention(cell)}")
                elif not depths and (holder := list_around(new.node)) is not last_list:
                    last_list = holder
                    name = "" if holder in added else name_of_list(self.after, indexes[id(new)])
                    line = _noted(line, name and f"in {name}")
                lines.append(line)
                depths.append(new.depth)
        lines += map(self._move, self.moved)
        return [*lines, *self._removals()]

    def _removals(self) -> list[str]:
        if len(self.removed) <= _MOST_REMOVED_SHOWN:
            return [f"- {_gone(line)}" for line in self.removed]
        rows = [line for line in self.removed if _is_sheets_row(line)]
        if rows and any(map(_is_sheets_row, self.spared)):
            others = [line for line in self.removed if not _is_sheets_row(line)]
            left = _spans([int(line.node.name) for line in self.after if _is_sheets_row(line)])
            count = f"{len(rows)} row{'s' * (len(rows) > 1)}"
            return [
                *replace(self, removed=others, spared=[])._removals(),
                f"- {count} of the sheet; the filled rows in view are now {left}",
            ]
        first, last = _gone(self.removed[0]), _gone(self.removed[-1])
        may_be_there = any(e.hidden for new in self.after for e in (new.node, new.node.parent) if e)
        doubt = " (gone, or out of view)" if may_be_there else ""
        # Or a filter's result would pass for gone with the rest.
        roles = {line.node.role for line in self.removed} & {"row", "item"}
        kept = sum(line.node.role in roles for line in self.spared)
        but = f", but not {kept} between them" if kept else ""
        return [f"- {len(self.removed)} lines, from {first} to {last}{doubt}{but}"]

    def _move(self, run: range) -> Line:
        first, *others = self.after[run.start : run.stop]
        beside = [line for line in others if line.depth <= first.depth]
        company = f", with what follows it up to {mention(beside[-1].node)}," if beside else ""
        note = f"moved{company} {whereabouts(self.after, run.start)}"
        return _noted(replace(first, depth=0, mark="~ "), note)


def diff(before: list[Line], after: list[Line]) -> Diff:
    unmatched = {_key(line): place for place, line in enumerate(before)}

    def place_of(line: Line) -> int | None:
        place = unmatched.get(_key(line))
        is_same = place is not None and not _is_another_row(before[place], line)
        return unmatched.pop(_key(line)) if is_same else None

    places = list(map(place_of, after))
    # Pages replace text nodes with equal ones all the time. That is no change.
    vanished: defaultdict[Hashable, list[int]] = defaultdict(list)
    for gone in unmatched.values():
        vanished[_likeness(before[gone])].append(gone)
    fresh: list[tuple[Line | None, Line]] = []
    pairs: list[tuple[int, Line, Line]] = []
    for place, new in zip(places, after, strict=True):
        text = render_flat(new)
        if place is None and (equals := vanished.get(_likeness(new))):
            last = pairs[-1][0] if pairs else -1
            equals.remove(place := next((each for each in equals if each > last), equals[0]))
        if place is None:
            fresh.append((None, new))
            continue
        pairs.append((place, old := before[place], new))
        is_same = text == render_flat(old) or _differs_only_in_id_or_lost_focus(old, new)
        if not is_same or _is_restyled(old, new):
            fresh.append((old, new))
    lost = sorted(each for left in vanished.values() for each in left)
    spared = [new for place, _, new in pairs if lost and lost[0] < place < lost[-1]]
    removed = [before[each] for each in lost]
    _undo_recycling(fresh, removed)
    return Diff(fresh, removed, after, _runs(after, find_moved(pairs)), spared)


def _likeness(line: Line) -> Hashable:
    """A row that its list draws anew gets another ID, but has not gone."""
    node = line.node
    if node.role in ROWS and node.name and node.cells is None and (holder := list_around(node)):
        return node.role, node.name, holder.key
    return render_flat(line)


def _undo_recycling(fresh: list[tuple[Line | None, Line]], removed: list[Line]) -> None:
    """A page may shift a list's texts up and drop its last row, though it is another that went."""
    rows = (
        (i, e.node) for i, e in enumerate(removed) if e.node.role in ROWS and e.node.in_document
    )
    places = {(node.role, node.name): index for index, node in rows}
    for index, (old, new) in reversed([*enumerate(fresh)] if places else []):
        if old and old.node.name != new.node.name and (new.node.role, new.node.name) in places:
            place = places.pop((new.node.role, new.node.name))
            fresh[index], removed[place] = (removed[place], new), old
            places[old.node.role, old.node.name] = place


def _runs(lines: list[Line], chosen: list[Line]) -> list[range]:
    """With all that is nested under each."""
    wanted, runs = set(map(id, chosen)), []
    start = None
    for index, line in enumerate(lines if chosen else ()):
        if start is not None and line.depth <= lines[start].depth and id(line) not in wanted:
            runs.append(range(start, index))
            start = None
        elif start is None and id(line) in wanted:
            start = index
    return runs if start is None else [*runs, range(start, len(lines))]


def _noted(line: Line, note: str) -> Line:
    notes = "; ".join(filter(None, (line.node.note, note)))
    return replace(line, node=replace(line.node, note=notes)) if note else line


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


def _is_another_row(old: Line, new: Line) -> bool:
    """A native table's rows are only places, which another item takes when one goes."""
    if old.element_id == new.element_id or new.node.role != "row" or new.node.in_document:
        return False
    return old.node.name.partition(" | ")[0] != new.node.name.partition(" | ")[0]


def _without_focus(line: Line) -> str:
    return describe(line.node, with_focus=False) + line.element_id


def _is_worked(node: Node) -> bool:
    """A step may have gone to it and formatted it, with no earlier look to tell that by."""
    is_text = node.details and "prose" in node.states and node.role in ("paragraph", "title")
    holders = (node, node.parent or node)
    return bool(is_text) and any("selected" in e.states and e.role != "slide" for e in holders)


def _says_more(old: Line, new: Line) -> bool:
    """Than the new line does by itself."""
    return _is_restyled(old, new) or bool(_what_went(old.node, new.node))


def _is_restyled(old: Line, new: Line) -> bool:
    was, now = old.node.details, new.node.details
    return was is not None and now is not None and was != now


def _differs_only_in_id_or_lost_focus(old: Line, new: Line) -> bool:
    """A list has an ID only while a part of it is out of view, and a text once a step names it."""
    if not (new.element_id and (old.element_id or new.node.actionable)):
        old = replace(old, element_id=new.element_id)
    is_marked = new.node.selection not in ("", old.node.selection)
    return not (is_marked or "focused" in new.node.states) and _without_focus(
        old
    ) == _without_focus(new)


def _is_only_enabling(old: Node, new: Node) -> bool:
    says_the_same = old.name == new.name and old.value == new.value
    return says_the_same and old.states ^ new.states == {"disabled"}


def _what_went(old: Node, new: Node) -> str:
    """A line shows what is so now, which leaves a reader to guess at what no longer is."""
    states = [each for each in SHOWN_STATES if each != "focused"]
    if old.value and not (new.value or new.extent):
        # A page may draw the choice beside the field that searches for it.
        if new.role == "combobox" and new.in_document:
            return "" if new.children else "no text in it now"
        return "now empty"
    if any(each in new.states - old.states for each in states):
        return ""
    lost = [each for each in states if each in old.states - new.states]
    return f"no longer {' or '.join(lost)}" if lost else ""


def _is_sheets_row(line: Line) -> bool:
    holder = line.node.parent
    return line.node.cells is not None and holder is not None and holder.role == "sheet"


def _spans(numbers: list[int]) -> str:
    runs = ([e for _, e in run] for _, run in groupby(enumerate(numbers), lambda e: e[1] - e[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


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
