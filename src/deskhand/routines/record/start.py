"""What a recording began with, as things that a replay can check."""

from deskhand.desktop.steps.model import Check
from deskhand.routines import premises
from deskhand.routines.model import RoutineStep
from deskhand.routines.record.parameters import Wording
from deskhand.routines.record.recorder import Aim, Event
from deskhand.tree.node import Node
from deskhand.tree.selectors import Description, spots_in


def start_checks(
    opening: RoutineStep, steps: list[RoutineStep], events: list[Event], wording: Wording
) -> list[Check]:
    """`events` are those in its window. A field that is not filled keeps what it had."""
    first = next((each.before for each in events if each.before), None)
    if not first:
        return []
    spots = spots_in(first.root, first.lines)
    values = wording.values | wording.passwords
    was_open = opening.verb == "switch" or opening.window
    if was_open and (field := premises.text_in_the_way(opening, steps, spots, values)):
        return [Check("", Description(field.role, wording.loose(field.name), "*"))]
    field = first.focused
    if not field or field.role != "entry" or field.value:
        return []
    for event in events:
        if event.verb == "fill" and isinstance(event.aim, Aim) and _is(event.aim.spot.node, field):
            break
        if event.after and any(_is(e.node, field) and e.node.value for e in event.after.lines):
            return [Check("", Description("entry", wording.loose(field.name), ""))]
    return []


def _is(node: Node, other: Node) -> bool:
    return node.key == other.key


def overwrite_answers(events: list[Event]) -> list[Event]:
    """The clicks that answered a question about a typed file, which came because it was there."""
    answers, typed = [], None
    for event in events:
        if event.file and event.file.was_there and event.path[0].dialog:
            typed = event
        elif typed and typed.file and event.before and event.path[0].dialog:
            chooser = typed.path[0].number
            is_over_it = event.path[0].number != chooser
            is_over_it = is_over_it and any(each.number == chooser for each in event.windows)
            names_it = any(typed.file.path.name in text for text in event.before.root.texts())
            if is_over_it and names_it and event.verb == "click":
                answers.append(event)
    return answers
