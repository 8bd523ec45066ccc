"""Finding a described element in the live window: exactly one, or none at all."""

import itertools
import re
from collections.abc import Hashable
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

from deskhand.desktop.read.read import unread_parts
from deskhand.desktop.snapshot import Snapshot
from deskhand.desktop.steps.course import Course, NotYet
from deskhand.desktop.steps.survey import addresses, has_big_table, survey, with_whole_text
from deskhand.errors import Code
from deskhand.text import brief, fold
from deskhand.tree.cells import parse_block
from deskhand.tree.folding import is_swatch
from deskhand.tree.naming import other_half, with_wrappers
from deskhand.tree.node import COLLECTIONS, FIELDS, ROWS, Node
from deskhand.tree.patterns import GAP
from deskhand.tree.render import mention
from deskhand.tree.selectors import (
    CELL,
    Description,
    Spot,
    find_alike,
    find_exactly,
    find_nearest,
    has_words,
    is_like,
    may_label,
    take,
)

NUMBER = re.compile(r"[-−+]?\d+([.,\u202f\xa0']\d+)*")


_MOST_NAMED = 8
_TAKE_TEXT = ("fill", "type", "select", "select_text")
_LABELS = ("text", "heading", "clickable")
_WORKED_DISABLED = ("hover", "scroll", "drop")


class Found(NamedTuple):
    place: str
    """An element ID, or a cell's address."""

    spot: Spot | None = None


async def the_place(course: Course, snapshot: Snapshot, wanted: Description, verb: str) -> Found:
    if any(line.node.role == "sheet" for line in snapshot.lines):
        is_address = not (wanted.role or wanted.near) and parse_block(wanted.name)
        is_named = is_address and any(line.node.name == wanted.name for line in snapshot.lines)
        if wanted.role == CELL or (is_address and not is_named):
            cell = replace(wanted, row=wanted.row or wanted.near)
            return Found(await the_address(course, snapshot, cell))
    spot = await the_control(course, snapshot, wanted, verb)
    if verb not in _WORKED_DISABLED and "disabled" in spot.node.states:
        raise NotYet(f"Expected {spelled(course, wanted.in_full())} to be enabled.")
    ids = course.context.conversation.ids
    element_id = spot.element_id or ids.pin(snapshot.window.number, spot.node)
    ids.note_shown(element_id)
    return Found(element_id, spot)


async def the_control(course: Course, snapshot: Snapshot, wanted: Description, verb: str) -> Spot:
    found, spots = await fitting(course, snapshot, wanted, verb)
    # A colour that was used lately is in its palette twice.
    is_one_colour = len({e.node.name for e in found}) == 1 and all(
        e.node.name and is_swatch(e.node) for e in found
    )
    if len(found) == 1 or is_one_colour:
        return found[0]
    if course.is_lenient:
        raise _not_the_target(course, snapshot, wanted, found, spots)
    raise _not_one(course, snapshot, wanted, len(found), spots)


async def fitting(
    course: Course, snapshot: Snapshot, wanted: Description, verb: str = ""
) -> tuple[list[Spot], list[Spot]]:
    """Those that fit, and those among which they were sought. `verb` is empty for a check."""
    if not course.is_lenient:
        spots = await _spots_like(course, snapshot, wanted)
        found = find_exactly(wanted, spots, course.values)
        return [spot for spot in found if spot.element_id] or found, spots
    opened = course.dialogs_in_the_way(snapshot) if verb else set()
    outer = [snapshot.window.title, *(snapshot.root.texts() if snapshot.window.dialog else ())]

    def is_in(dialogs: set[Hashable], spot: Spot) -> bool:
        return any(each.key in dialogs for each in spot.node.ancestors())

    def rank(spot: Spot) -> tuple[bool, ...]:
        node = spot.node
        takes_text = node.role in FIELDS | COLLECTIONS or "editable" in node.states
        is_asked = any(each.role == "dialog" for each in node.ancestors())
        is_idle = "disabled" in node.states and not any(e.role in ROWS for e in node.ancestors())
        return (
            verb in _TAKE_TEXT and not takes_text,
            verb == "export" and node.role != wanted.name,
            verb in _TAKE_TEXT and is_idle,
            node.role == ("entry" if verb == "select" else "combobox") and bool(other_half(node)),
            not spot.element_id,
            not is_in(course.trail.dialogs, spot),
            snapshot.window.app.is_agents_browser and not (node.in_document or is_asked),
        )

    # Big tables are slow to fetch, and cannot hold the twin of a control outside them.
    for with_rows in (False, True):
        spots = await survey(course.context, snapshot, with_rows=with_rows)
        if wanted.value is not None:
            spots = [await with_whole_text(snapshot, spot) for spot in spots]
        spots = [spot for spot in spots if is_in(opened, spot)] if opened else spots
        found = find_nearest(wanted, spots, outer, rank)
        nodes = (node for spot in found for node in (spot.node, *spot.node.ancestors()))
        if not has_big_table(spots) or (found and not any(node.role in ROWS for node in nodes)):
            break
    if verb in ("fill", "type") and len(found) == 1 and found[0].node.role == "combobox":
        entry = other_half(found[0].node)  # It may have no name of its own.
        found = [spot for spot in spots if spot.node is entry] or found
    if verb in ("fill", "type", "select") and len(found) == 1 and found[0].node.role == "row":
        found = _field_in_next_cell(wanted, found[0].node, spots) or found
    # A button may have the same words as a field's label.
    no_fields = _LABELS if verb == "select" else (*_LABELS, "button")
    if (
        verb in ("fill", "type", "select")
        and found
        and all(e.node.role in no_fields for e in found)
    ):
        labels = find_nearest(wanted, (e for e in spots if e.node.role in _LABELS), outer, rank)
        found = _fields_beside(wanted, spots, labels, verb) or found
    return found, spots


def _field_in_next_cell(wanted: Description, row: Node, spots: list[Spot]) -> list[Spot]:
    """For a form that is laid out as a table."""
    pairs = itertools.pairwise([] if wanted.role or row.actionable else row.children)
    cells = (cell for label, cell in pairs if is_like(wanted.name, [label.name]))
    fields = [each for cell in cells for each in cell.walk() if each.role in FIELDS]
    return [spot for spot in spots if spot.node in fields]


def _fields_beside(
    wanted: Description, spots: list[Spot], labels: list[Spot], verb: str
) -> list[Spot]:
    """Those that stand next to such a label, and have no other name to go by."""
    roles = ("combobox", "listbox") if verb == "select" else FIELDS
    keys = {label.node.key for label in labels}
    words = wanted.name.rstrip(": ")

    def is_labelled(label: Node, node: Node, follows: bool) -> bool:
        pair = [with_wrappers(each) for each in ((label, node) if follows else (node, label))]
        is_pair = bool(pair[0].parent and pair[0].parent.children == pair)
        if verb == "select" and node.role == "clickable":  # It is named after its choice.
            return follows and is_pair
        is_nameless = node.name in ("", node.value) or has_words(words, [node.name], True)
        if not node.in_document:  # It may go by its tooltip, or by its group's title.
            is_nameless |= node.name in (node.hint, *(each.name for each in node.ancestors()))
        is_beside = may_label(label, node) if follows else is_pair
        return node.role in roles and is_nameless and is_beside

    if wanted.role:
        return []
    return [
        spot
        for one, other in itertools.pairwise(spots)
        for label, spot in ((one, other), (other, one))
        if label.node.key in keys and is_labelled(label.node, spot.node, spot is other)
    ] or [spot for label in labels for spot in _only_field_with(label.node, spots)]


def _only_field_with(label: Node, spots: list[Spot]) -> list[Spot]:
    """A widget may put its choices and buttons between its label and its nameless field."""
    group = with_wrappers(label).parent
    if not (group and len(group.children) == 2 and group.children[0] is with_wrappers(label)):
        return []
    fields = [each for each in group.walk() if each.role in FIELDS]
    return [spot for spot in spots if [spot.node] == fields and not spot.node.name]


async def _spots_like(course: Course, snapshot: Snapshot, wanted: Description) -> list[Spot]:
    with_rows = wanted.role in ROWS or bool(wanted.row)
    spots = await survey(course.context, snapshot, with_rows=with_rows)
    return [spot for spot in spots if wanted.role in spot.roles]


async def is_there(
    course: Course, snapshot: Snapshot, wanted: Description, is_feared: bool = False
) -> bool:
    """A text may be part of a longer one. "Saved" is not in "Not saved", unless it `is_feared`."""
    if not course.is_lenient or wanted.role == CELL:
        return bool(await readings(course, snapshot, wanted))
    window = snapshot.window
    if wanted.role == "dialog" and window.dialog and course.titled(wanted.name, [window]):
        return True
    if wanted.role == "text":
        wanted = replace(wanted, role="")  # Who has not seen it cannot know what shows it.
        cells = (text for line in snapshot.lines for text in (line.node.cells or {}).values())
        if is_like(wanted.name, cells):
            return True
    found, spots = await fitting(course, snapshot, wanted)
    if found or wanted.role or wanted.value is not None or wanted.state:
        return bool(found)
    texts = (text for spot in spots for text in (spot.node.name, spot.node.value) if text)
    return has_words(wanted.name, texts, any_case=is_feared)


async def the_address(course: Course, snapshot: Snapshot, wanted: Description) -> str:
    if not any(line.node.role == "sheet" for line in snapshot.lines):
        raise NotYet(f"Expected a spreadsheet in {brief(snapshot.window.title)}.")
    found = [each for each in await addresses(snapshot, wanted, course.values) if parse_block(each)]
    if len(found) != 1:
        raise _not_one(course, snapshot, wanted, len(found), [])
    return found[0]


async def readings(course: Course, snapshot: Snapshot, wanted: Description) -> list[dict[str, str]]:
    """For each element that fits, what the names with no value stand for."""
    if wanted.role == CELL and not any("prose" in e.node.states for e in snapshot.lines):
        block = parse_block(await the_address(course, snapshot, wanted))
        cell = block and await snapshot.required_tree.read_cell(
            (await snapshot.sheet_of(block)).handle, block.first
        )
        text = (cell and cell.value) or ""
        return take("*" if wanted.value is None else wanted.value, text, course.values)
    spots = await _spots_like(course, snapshot, wanted)
    if wanted.value is not None:
        spots = [await with_whole_text(snapshot, spot) for spot in spots]
    return find_alike(wanted, spots, course.values)


async def the_reading(course: Course, snapshot: Snapshot, wanted: Description) -> dict[str, str]:
    found = await readings(course, snapshot, wanted)
    if not found or any(each != found[0] for each in found):
        raise _not_one(course, snapshot, wanted, len(found), [])
    return found[0]


def spelled(course: Course, pattern: str) -> str:
    """For a message: with the values that are known."""
    return GAP.sub(lambda gap: {"$": "$", **course.values}.get(gap[1], gap[0]), pattern)


def _not_one(
    course: Course, snapshot: Snapshot, wanted: Description, count: int, others: list[Spot]
) -> NotYet:
    expected = f"Expected one {spelled(course, wanted.in_full())} in {brief(snapshot.window.title)}"
    if count:
        return NotYet(f"{expected}, but there are {count}.")
    names = list({spot.node.name for spot in others[:2000]} - {""})
    near = get_close_matches(spelled(course, wanted.name)[:200], names, 3, cutoff=0)
    offer = f" The nearest: {', '.join(map(brief, near))}." if near else ""
    return NotYet(f"{expected}, but there is none.{offer}")


def _not_the_target(
    course: Course, snapshot: Snapshot, wanted: Description, found: list[Spot], spots: list[Spot]
) -> NotYet:
    """With the IDs to go on with."""
    what = spelled(course, wanted.in_full())
    where = brief(snapshot.window.title)
    where = f"the dialog that opened in {where}" if course.dialogs_in_the_way(snapshot) else where
    if found:
        return NotYet(
            f"{len(found)} elements fit {what} in {where}, so none was used. Give an ID, a role "
            f"or in: {_listed(course, found)}.",
            Code.AMBIGUOUS_ELEMENT,
        )
    if not snapshot.tree:
        return NotYet(f"{where} has no tree to find {what} in: {snapshot.no_tree_because}.")
    sentences = [f"No element fits {what} in {where}."]
    if unread := unread_parts(snapshot.root):
        sentences.append(f"Not searched: {'; '.join(unread)}.")
    is_page_only = all(e.node.in_document or e.node.role == "document" for e in spots)
    if snapshot.window.app.is_agents_browser and is_page_only:
        sentences.append("The browser's tabs and buttons were not searched: query finds them.")
    if any(line.node.role == "sheet" for line in snapshot.lines):
        sentences.append("Cells go by their address, and were not searched.")
    nearest = find_nearest(Description("", wanted.name), spots)
    by_name = {fold(e.node.name): e for e in spots[:2000] if e.element_id and e.node.name}
    name = fold(spelled(course, wanted.name)[:200])
    begun = [each for each in by_name if name.strip("*") in each][:3]
    names = dict.fromkeys((*begun, *get_close_matches(name, by_name, 3, cutoff=0.4)))
    if nearest := nearest or [by_name[each] for each in names]:
        sentences.append(f"The nearest: {_listed(course, nearest)}.")
    return NotYet(" ".join(sentences), Code.ELEMENT_NOT_FOUND)


def _listed(course: Course, spots: list[Spot]) -> str:
    mentions = []
    for spot in spots[:_MOST_NAMED]:
        course.context.conversation.ids.note_shown(spot.element_id)
        context = next(filter(None, (spot.row_as_shown, *spot.surroundings, spot.landmarks[0])), "")
        place = f" (by {brief(context)})" if context else ""
        mentions.append(f"{mention(spot.node)}{place}{spot.element_id and '@'}{spot.element_id}")
    more = len(spots) - _MOST_NAMED
    return ", ".join(mentions) + (f" and {more} more" if more > 0 else "")
