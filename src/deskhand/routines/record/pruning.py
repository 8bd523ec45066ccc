"""Dead ends. A step with no visible effect may have copied or sent something, so it stays."""

from itertools import pairwise

from deskhand.routines.record.recorder import Aim, Event
from deskhand.routines.survey import is_as_it_was
from deskhand.tree.diff import diff
from deskhand.tree.node import Node


def dead_ends(events: list[Event], read_after: set[int]) -> set[int]:
    """Their indexes. `read_after` are the events that a value was read after."""
    dead: set[int] = set()
    for index, (first, second) in enumerate(pairwise(events)):
        if index in dead or index in read_after:
            continue
        if _is_overwritten(first, second):
            dead.add(index)
        elif _is_menu_shut_again(first, second):
            dead |= {index, index + 1}
    return dead


def _node(event: Event) -> Node | None:
    return event.aim.spot.node if isinstance(event.aim, Aim) else None


def _is_overwritten(first: Event, second: Event) -> bool:
    """The same field is filled again, and the first text changed nothing else."""
    one, other = _node(first), _node(second)
    if not (first.verb == second.verb == "fill" and one and other and one.key == other.key):
        return False
    assert first.before
    assert second.before
    change = diff(first.before.lines, second.before.lines)
    return not change.removed and all(new.node.key == one.key for _, new in change.fresh)


def _is_menu_shut_again(first: Event, second: Event) -> bool:
    menu = _node(first)
    if not (first.verb == "click" and menu and menu.role == "menu"):
        return False
    if (second.verb, second.text) != ("press", "escape") or not first.before or not second.after:
        return False
    return is_as_it_was(first.before, second.after)
