"""Finds where on screen a typed value came from, so that a replay reads it afresh."""

import re
from collections.abc import Iterator
from dataclasses import replace

from deskhand.desktop.steps.find import NUMBER
from deskhand.desktop.steps.model import Check
from deskhand.routines.model import RoutineStep
from deskhand.routines.record.parameters import Wording, holds, occurrences, pieces
from deskhand.routines.record.recorder import Sighting
from deskhand.routines.record.selectors import describe_cell, in_context
from deskhand.tree.node import ROWS, Node
from deskhand.tree.outline import outline
from deskhand.tree.patterns import GAP, names_in
from deskhand.tree.selectors import CELL, Description, find_alike, spots_in

_SAYS_ITS_NAME = ROWS | {
    "text",
    "heading",
    "paragraph",
    "title",
    "link",
    "alert",
    "status",
    "clickable",
}
_FIGURE = re.compile(r"(?:(?<!\w)[-−])?\w+(?:[-.,:/@]\w+)*")
_MOST_TRIED = 20
_WORDS_BEFORE = 4


def unexplained(pattern: str, goal: str, sightings: list[Sighting]) -> list[str]:
    """The parts of a typed text that may have come from the screen, longest first."""
    parts = [piece for part in GAP.split(pattern)[::2] for piece in pieces(part)]
    wholes = set(pieces(pattern))
    found = [part for part in parts if part in wholes]
    figures = [each for part in parts for each in _FIGURE.findall(part)]
    found += [each for each in figures if len(each) > 2 and re.search(r"[\d@]", each)]
    texts = {text for each in sightings for text in _texts(each.node).values() if len(text) > 3}
    # Set apart by spaces: a folder that is both in a path and on screen was not copied from there.
    spaced = [f" {part.rstrip('.,;!?')} " for part in parts]
    found += [text for text in texts if any(f" {text} " in part for part in spaced)]
    found = [each for each in found if any(map(str.isalnum, each)) and not holds(goal, each)]
    return sorted(set(found), key=lambda each: (-len(each), each))


def source(
    value: str, sightings: list[Sighting], wording: Wording, typed: set[str]
) -> tuple[Sighting, RoutineStep] | None:
    """The step that reads it. The value gets a name in `wording`."""
    places = [
        (sighting, where, text)
        for sighting in reversed(sightings)
        for where, text in _texts(sighting.node).items()
        if holds(text, value) and (len(value) > 2 or text.strip() == value)
    ]
    places.sort(key=lambda place: place[2].strip() != value)
    is_number = bool(NUMBER.fullmatch(value))
    for sighting, where, text in places[:_MOST_TRIED]:
        label = sighting.node.name if where == "value" else ""
        name = wording.new_name(label, "result" if is_number else "found")
        if where in ("name", "value"):
            element = _element(sighting.node, where, text, {name: value}, wording)
        else:
            rows = [s.node for s in sightings if s.window.number == sighting.window.number]
            cell = describe_cell(where, rows, wording, typed)
            if (table := sighting.node.parent) and table.role == "table":
                cell = Description(CELL, where, within=wording.name(table.name))
            element = replace(cell, value=next(_patterns(text, name, value, wording)))
        if element:
            wording.values[name] = value
            return sighting, RoutineStep(
                "read", element=element, expect=(Check("number"),) * is_number
            )
    return None


def _texts(node: Node) -> dict[str, str]:
    """By where they are: in its name, its value, or the cell of that address."""
    if node.cells is not None:
        sheet = node.parent.hint if node.parent else ""
        return {sheet + column + node.name: text for column, text in node.cells.items()}
    if node.value:
        return {node.name if node.role == CELL else "value": node.value}
    return {"name": node.name} if node.role in _SAYS_ITS_NAME else {}


def _element(
    node: Node, where: str, text: str, taken: dict[str, str], wording: Wording
) -> Description | None:
    root = [node, *node.ancestors()][-1]
    spots = spots_in(root, outline(root))
    spot = next((each for each in spots if each.node.key == node.key), None)
    ((name, value),) = taken.items()
    for pattern in _patterns(text, name, value, wording) if spot else ():
        assert spot
        bare = Description(node.role, pattern)
        if where == "value":
            bare = Description(node.role, wording.name(node.name, is_data=False), pattern)
        for each in in_context(bare, spot, wording):
            if find_alike(each, spots, wording.values) == [taken]:
                return each
    return None


def _patterns(text: str, name: str, value: str, wording: Wording) -> Iterator[str]:
    """The loosest first."""
    gap = f"${{{name}}}"
    if text.strip() == value:
        yield gap
        return
    line = next((each for each in text.splitlines() if holds(each, value)), text)
    *_, last = re.finditer(occurrences(value), line)
    before, after = line[: last.start()], line[last.end() :]
    if " | " in line:
        cells = (before + gap + after).split(" | ")
        named = [cell if gap in cell else wording.name(cell) for cell in cells]
        key = next((c for c in named if gap not in c and names_in(c)), None)
        key = key or next((c for c in named if gap not in c and re.search(r"[^\W\d]", c)), None)
        yield " | ".join(cell if gap in cell or cell == key else "*" for cell in named)
    head, tail = _kept(before, wording), _kept(after, wording)
    if len(words := head.split(" ")) > _WORDS_BEFORE + 1 and not names_in(head):
        head = " ".join(("*", *words[-_WORDS_BEFORE - 1 :]))
    if len(words := tail.split(" ")) > 2 and not names_in(tail):
        tail = " ".join((*words[:2], "*"))
    yield head + gap + tail
    yield _kept(before, wording, exactly=True) + gap + _kept(after, wording, exactly=True)


def _kept(text: str, wording: Wording, exactly: bool = False) -> str:
    pattern = wording.name(text) if exactly else wording.awaited(text)
    return " " * text[:1].isspace() + pattern + " " * (bool(pattern) and text[-1:].isspace())
