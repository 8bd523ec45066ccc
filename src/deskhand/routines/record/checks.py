"""What a step did within its window, as checks that hold for other values and on other days."""

from dataclasses import replace

from deskhand.desktop.snapshot import Snapshot
from deskhand.desktop.steps.checks import has_state
from deskhand.desktop.steps.model import OWN_STATES, Check
from deskhand.routines.model import POINTED
from deskhand.routines.premises import is_in_a_bar
from deskhand.routines.record.parameters import Wording, pieces
from deskhand.routines.record.recorder import Aim, Event
from deskhand.tree.diff import diff, ticking
from deskhand.tree.node import FIELDS, ROWS, Node
from deskhand.tree.patterns import fill, names_in
from deskhand.tree.selectors import (
    CELL,
    Description,
    Spot,
    find_alike,
    find_exactly,
    find_nearest,
    spots_in,
)


def effects(event: Event, own: Description | None, wording: Wording) -> list[Check]:
    """Any text that comes up may be made from a parameter or the time, so none is pinned."""
    before, after = event.before, event.after
    # fill, choose and select-text read their result back themselves.
    if (
        not before
        or not after
        or event.verb in ("fill", "choose", "select-text", "export", "hover", "scroll")
    ):
        return []
    checks = _of_its_own(event, own, after, wording) or _only_its_text(event, wording)
    change = diff(before.lines, after.lines)
    if not checks and event.verb != "type":
        added = [new.node for old, new in change.fresh if not old]
        checks = [check for node in added if (check := _landmark(node, wording))][:1]
    clocks = ticking(before.lines, after.lines)
    has_news = any(
        not old or (old.node.name, old.node.value, old.node.cells) != (n.name, n.value, n.cells)
        for old, new in change.fresh
        if (n := new.node).key not in clocks and not is_in_a_bar(n)
    )
    # Selecting a cell that is already selected changes nothing, and is as it should be.
    may_be_so_already = isinstance(event.aim, str) and event.verb == "click"
    if not checks and has_news and not may_be_so_already:
        checks = [Check("change")]
    return checks


def foreseen(event: Event, own: Description | None, wording: Wording) -> list[Check]:
    """The step's own checks, made exact. Those on windows follow from what the windows did."""
    checks = []
    for check in event.expected:
        if check.is_on_own_element and own and own.role != CELL:
            checks.append(check)
        elif (wanted := check.element) and check.word == "no":
            # A star would rule out more than the step did.
            name, value = (wording.name(fill(e, {})) for e in (wanted.name, wanted.value or ""))
            checks.append(Check("no", replace(wanted, name=name, value=wanted.value and value)))
        elif wanted and (exact := _exact(wanted, event.seen, wording)):
            checks.append(Check("", exact))
    return checks


def _exact(wanted: Description, spots: list[Spot], wording: Wording) -> Description | None:
    """A model's names may be a little off, and its `text` stands for any role."""

    def pattern(text: str | None) -> str:
        return wording.awaited(text or "")

    value = None if wanted.value is None else pattern(fill(wanted.value, {}))
    if wanted.role == CELL:
        return replace(wanted, value=value) if value is not None and value != "*" else None
    said = pattern(fill(wanted.name, {}))
    for spot in find_nearest(replace(wanted, role="") if wanted.role == "text" else wanted, spots):
        node = spot.node
        role = "text" if "prose" in node.states else node.role
        for name, shown in (
            (said, value),
            (pattern(node.name), value),
            (pattern(node.name), pattern(node.value) if wanted.value else said),
        ):
            exact = Description(role, name, shown, wanted.state)
            says_something = f"{name}{shown or ''}".strip("* ") or shown == "" or wanted.state
            if says_something and find_alike(exact, [spot], wording.values):
                return exact
    return None


def title_check(word: str, pattern: str) -> list[Check]:
    says_something = word or any(map(str.isalnum, pattern))
    return [Check(word, Description("window", pattern or "*"))] if says_something else []


def focus_check(event: Event, wording: Wording) -> list[Check]:
    """For the step before one that types at the caret."""
    if event.verb != "type" or event.aim or not event.before or not pieces(event.text):
        return []
    focused = [line.node for line in event.before.lines if "focused" in line.node.states]
    fields = [node for node in focused if node.role in ("entry", "password")]
    if len(fields) != 1 or not (fields[0].name or fields[0].role == "password"):
        return []
    return [Check("", Description(fields[0].role, wording.loose(fields[0].name), state="focused"))]


def _of_its_own(
    event: Event, own: Description | None, after: Snapshot, wording: Wording
) -> list[Check]:
    if event.verb not in POINTED or not own or not isinstance(event.aim, Aim):
        return []
    node = event.aim.spot.node
    found = find_exactly(own, spots_in(after.root, after.lines), wording.values)
    if len(found) == 1 and event.verb == "click" and node.role not in ("menu", "combobox"):
        now = found[0].node
        return [Check(w) for w in OWN_STATES if has_state(now, w) and not has_state(node, w)][:1]
    is_all_in_view = not any(each.hidden for each in after.root.walk())
    is_passing = node.role in ("menuitem", "option")
    return [Check("gone")] if not found and is_all_in_view and not is_passing else []


def _only_its_text(event: Event, wording: Wording) -> list[Check]:
    """Next time the field may remember an earlier text, which typing would add to."""
    old, new = (each and each.focused for each in (event.before, event.after))
    if event.verb != "type" or not (old and new) or old.key != new.key or old.value:
        return []
    pattern = wording.typed(event.text, event.passwords)
    is_line = new.role in ("entry", "combobox") and "multiline" not in new.states
    if not is_line or new.value != event.text or wording.passwords.keys() & names_in(pattern):
        return []
    return [Check("", Description(new.role, wording.loose(new.name), pattern))]


def _landmark(node: Node, wording: Wording) -> Check | None:
    """A dialog or a labelled field is part of the app. Other names may be data."""
    is_of_the_app = node.role == "dialog" or (node.role in FIELDS and node.label_key is not None)
    in_row = any(each.role in ROWS for each in node.ancestors())
    name = wording.loose(node.name)
    if is_of_the_app and name and "*" not in name and not in_row and not is_in_a_bar(node):
        return Check("", Description(node.role, name))
    return None
