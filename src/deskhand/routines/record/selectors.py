"""Describes the element that a step acted on, so that it and no other is found again."""

import re
from collections.abc import Iterator
from dataclasses import replace

from deskhand.routines.record.parameters import Wording
from deskhand.routines.record.recorder import Aim
from deskhand.tree.cells import parse_block
from deskhand.tree.node import FIELDS, Node
from deskhand.tree.patterns import literal, names_in
from deskhand.tree.render import mention
from deskhand.tree.selectors import CELL, Description, Spot, find_exactly

_FIXED_NAMES = FIELDS | {"button", "toggle", "menu", "menuitem", "header"}


class Unrepeatable(Exception):
    """Why a recording cannot become a routine."""


def describe(aim: Aim, wording: Wording) -> Description:
    spot = aim.spot
    names = _best_first(spot.names, wording, spot.node.role not in _FIXED_NAMES)
    for name in names or [""]:
        for each in in_context(Description(spot.node.role, name), spot, wording):
            found = find_exactly(each, aim.among, wording.values)
            if len(found) == 1 and found[0] is spot:
                return each
    raise Unrepeatable(
        f"nothing but its position tells {wording.masked(mention(spot.node))} from another"
    )


def in_context(bare: Description, spot: Spot, wording: Wording) -> Iterator[Description]:
    """With more and more context. Its row and dialog always count: next time it may be alone."""
    dialog = next((each for each in spot.holders if each.role == "dialog"), None)
    if dialog and (name := wording.loose(dialog.name)) != "*":
        bare = replace(bare, within=name)
    rows = _best_first(spot.row_names, wording)
    holders = [wording.name(each.name) for each in spot.holders]
    # In a form, the "row" of one of two like fields is whatever was typed beside it.
    is_labelled = spot.node.role in FIELDS and spot.node.name and not _is_in_row(spot.node)
    if is_labelled and rows:
        yield from (replace(bare, within=name) for name in holders)
    for each in [replace(bare, row=row) for row in rows] or [bare]:
        yield each
        yield from (replace(each, within=name) for name in holders)
    for landmark in filter(None, spot.landmarks):
        yield replace(bare, after=wording.name(landmark))


def describe_cell(address: str, rows: list[Node], wording: Wording, typed: set[str]) -> Description:
    """By its row's text if a parameter chose that row, and otherwise by its address."""
    block = parse_block(address)
    assert block
    column, number = re.split(r"(?=\d)", str(block.first), maxsplit=1)
    for name, value in () if block.sheet else wording.values.items():
        holding = {row.name for row in rows if value in (row.cells or {}).values()}
        if holding == {number} and name not in typed and block.first == block.last:
            return Description(CELL, column, row=f"${{{name}}}")
    return Description(CELL, wording.name(address))


def _is_in_row(node: Node) -> bool:
    return any(each.role in ("row", "item") for each in node.ancestors())


def _best_first(names: list[str], wording: Wording, is_data: bool = True) -> list[str]:
    """Of a whole name and its parts: those with a parameter, the first with letters, the whole."""
    whole, *parts = [wording.name(name, is_data) for name in names] or [literal("")]
    chosen = [part for part in parts if names_in(part)]
    chosen += [part for part in parts if re.search(r"[^\W\d_]", part)][:1]
    return [name for name in dict.fromkeys((*chosen, whole)) if name]
