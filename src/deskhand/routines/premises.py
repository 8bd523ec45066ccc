"""What a routine's steps take for granted: about fields, and about files."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from deskhand.desktop.conversation import DesktopState
from deskhand.routines.model import OPENINGS, Routine, RoutineStep
from deskhand.tree.node import Node
from deskhand.tree.patterns import Values, fill, names_in
from deskhand.tree.selectors import Spot, find_alike, find_exactly

CHOICES = ("checkbox", "radio", "combobox")
_SAVING = re.compile(r"\b(save|export)\b", re.IGNORECASE)


def in_its_app(steps: Sequence[RoutineStep], index: int) -> list[RoutineStep]:
    """Those that follow this opening, up to the next."""
    return list(takewhile(lambda each: each.verb not in OPENINGS, steps[index + 1 :]))


def is_text_field(node: Node) -> bool:
    return node.role in ("entry", "password") or "editable" in node.states


def is_in_a_bar(node: Node) -> bool:
    """What toolbars and status bars show depends on the window's width, and can be a step late."""
    return any(e.role == "toolbar" or "status" in e.states for e in (node, *node.ancestors()))


def text_in_the_way(
    opening: RoutineStep, steps: Sequence[RoutineStep], spots: list[Spot], values: Values
) -> Node | None:
    """A field whose text would get into the steps' result, or be lost by them.

    It follows them for as long as the window can be foreseen. `open` counts on an app that has
    just started, and `switch` on one that is in use.
    """
    checks = [e.element for e in opening.expect if e.element and e.element.value is not None]
    texts = {
        spot.node.key: spot.node
        for spot in spots
        if is_text_field(spot.node) and (spot.node.value or "filled" in spot.node.states)
        if not any(find_alike(each, [spot], values) for each in checks)
    }
    wants_blank = opening.verb == "open"
    focused = caret = next((key for key in texts if "focused" in texts[key].states), None)
    for step in (each for each in steps if each.sends_input and each.verb != "scroll"):
        is_known = all(name in values for name in replace(step, text="", expect=()).names())
        found = find_exactly(step.element, spots, values) if step.element and is_known else []
        node = found[0].node if len(found) == 1 else None
        caret = (node and node.key) if step.element else caret
        if step.verb == "type":
            if caret in texts or re.search("[\t\n]", step.text):
                return texts.get(caret)
        elif step.verb == "fill" and node:
            if texts.pop(node.key, None) and wants_blank and "multiline" in node.states:
                return node
        elif not (node and (is_text_field(node) or node.role in CHOICES)):
            # A calculator's keys add to its display, as typing does.
            is_keypad = wants_blank and step.verb == "click" and node and node.role == "button"
            return texts.get(focused) if is_keypad else None
    return None


def leaves_unsent(verb: str, text: str, role: str) -> bool:
    """Whether a window in which this was the last input holds something that nobody has sent."""
    if verb == "type":
        return not text.endswith("\n")
    if verb == "press":
        return text.casefold().endswith(("+v", "tab"))
    return verb in ("fill", "choose", "upload") or role in CHOICES


def typed_paths(steps: Sequence[RoutineStep], values: Values) -> Iterator[tuple[int, str]]:
    """With their steps' indexes."""
    for index, step in enumerate(steps):
        if step.verb in ("fill", "type") and all(name in values for name in names_in(step.text)):
            text = fill(step.text, values).strip()
            if text.startswith(("/", "~/")) and text.isprintable():
                yield index, text


def path_of(name: str, desktop: DesktopState) -> Path:
    """As an app on the desktop would take it. Apps start in the workspace."""
    home = desktop.save_watch.home if desktop.save_watch else desktop.workspace.parent
    return (home if name.startswith("~/") else desktop.workspace) / name.removeprefix("~/")


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path's raises where access is denied)


def in_the_way(routine: Routine, values: Values, desktop: DesktopState) -> Iterator[str]:
    """The files that it makes and that are there."""
    known = (each for each in routine.creates if all(name in values for name in names_in(each)))
    made = (fill(each, values) for each in known)
    yield from (name for name in made if name and os.path.lexists(path_of(name, desktop)))
    saved = _saved_unasked(routine.steps, values)
    yield from (name for name in saved if is_file(path_of(name, desktop)))


def _saved_unasked(steps: Sequence[RoutineStep], values: Values) -> Iterator[str]:
    """The paths that go into a dialog for saving, where no step is ready for its question."""
    for index, path in typed_paths(steps, values):
        moves = (e for s in steps[:index] for e in s.expect if e.word in ("new", "closed"))
        dialog = [None, *moves][-1]
        if dialog and dialog.element and _SAVING.search(dialog.element.name):
            later = list(steps[index:])
            words = [{e.word for e in step.expect} & {"new", "closed"} for step in later]
            end = next((n for n, each in enumerate(words) if each), len(later) - 1)
            if words[end] != {"new"} and not any(each.optional for each in later[: end + 2]):
                yield path
