"""A big app's menus, toolbars and sidebars as a line each, so that the work comes first."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from deskhand.text import brief
from deskhand.tree.condense import Passage, indent
from deskhand.tree.naming import other_half
from deskhand.tree.node import Node
from deskhand.tree.outline import Line
from deskhand.tree.render import render

T = TypeVar("T")

_MEMBERS = {"toolbar": ("button", "toggle"), "menubar": ("menu",)}
_CONTROLS_OF_A_BIG_PAGE = 50
_FOLDED_IN_A_BIG_APP = 40
_FEWEST_FOLDED = 4
_FEWEST_FOLDED_IN_A_PAGE = 6
_NAME_SHOWN = 30
_MOST_NAMED_AS_ON = 6
_SWATCHES_OF_A_PALETTE = 48
_SWATCHES_NAMED = 25
_LARGEST_SWATCH = 32
_ON = frozenset({"pressed", "checked"})


class Folds:
    """Of one look at a window. A toolbar's fields stay, and all of a bar that is in use."""

    def __init__(self, lines: list[Line]) -> None:
        bars: dict[Node, list[Line]] = {}
        arrows = set(arrows_of_entries(lines).values())
        for line in lines:
            if bar := _bar_of(line.node, line.node in arrows):
                bars.setdefault(bar, []).append(line)
        bars = {bar: its for bar, its in bars.items() if _is_worth_folding(bar, its)}
        is_big = sum(len(_controls(its)) for its in bars.values()) >= _FOLDED_IN_A_BIG_APP or (
            any(bar.in_document for bar in bars)
            and sum(bool(line.element_id) for line in lines) >= _CONTROLS_OF_A_BIG_PAGE
        )
        self._bars = {
            line.node: bar
            for bar, its in (bars.items() if is_big else ())
            if not _is_in_use(bar)
            for line in its
        }
        self._own_lines = {line.node: line for line in lines if line.node.role == "sidebar"}

    def __contains__(self, node: object) -> bool:
        return node in self._bars

    def applied(self, items: Sequence[Line | T]) -> list[Line | Passage | T]:
        """To those lines or some of them. What is told as changed stays, a sidebar included."""
        members: dict[Node, list[Line]] = {}
        lines = [item for item in items if isinstance(item, Line)]
        changed = {line.node.key for line in lines if line.mark == "~ "}
        for line in lines:
            bar = self._bars.get(line.node)
            if bar and line.node.key not in changed and bar.key not in changed:
                members.setdefault(bar, []).append(line)
        members = {bar: its for bar, its in members.items() if _is_worth_folding(bar, its)}
        first_toolbar = next((bar for bar in members if bar.role == "toolbar"), None)
        stand_ins: dict[int, list[Passage]] = {}
        for bar, its in members.items():
            passage = self._stand_in(bar, its, is_first=bar is first_toolbar)
            stand_ins |= {id(line): [] for line in its} | {id(its[0]): [passage]}
        return _without_swatches([e for item in items for e in stand_ins.get(id(item), [item])])

    def _stand_in(self, bar: Node, lines: list[Line], is_first: bool) -> Passage:
        controls = _controls(lines)
        names = [brief(e.name, _NAME_SHOWN) for e in controls if e.name and e.role != "combobox"]
        if bar.role == "menubar":
            return Passage(f"{indent(lines[0])}menus {', '.join(names)} (use select)", ())
        on = [brief(e.name, _NAME_SHOWN) for e in controls if e.name and _ON & e.states]
        more = " and more" if len(on) > _MOST_NAMED_AS_ON else ""
        toggles = f"; on: {', '.join(on[:_MOST_NAMED_AS_ON])}{more}" if on else ""
        if own := self._own_lines.get(bar):
            mark = "~ " if lines[0].mark and lines[0].node is not bar else lines[0].mark
            new = "new " if mark == "~ " else ""
            note = f"{len(controls)} {new}controls{toggles}; read it by its ID"
            line = replace(own, node=replace(bar, note=note), depth=lines[0].depth, mark=mark)
            return Passage(render(line), (line,))
        span = f", {names[0]} to {names[-1]}" if names else ""
        way = "; query finds them" if is_first else ""
        return Passage(
            f"{indent(lines[0])}toolbar ({len(controls)} buttons{span}{toggles}{way})", ()
        )


def arrows_of_entries(lines: list[Line]) -> dict[Node, Node]:
    """By entry, the combo box beside it that is only the arrow which opens its list."""
    return {
        line.node: box
        for line in lines
        if line.node.role == "entry" and (box := other_half(line.node))
        if not box.value and box.bounds and box.bounds.width < 2 * box.bounds.height
    }


def _without_swatches(items: list[Line | Passage | T]) -> list[Line | Passage | T]:
    """A palette's names are much alike, and a few tell the rest."""
    kept: list[Line | Passage | T] = []
    for are_swatches, group in itertools.groupby(items, _shows_swatch):
        run = list(group)
        if are_swatches and len(run) >= _SWATCHES_OF_A_PALETTE:
            lines = [each for each in run if isinstance(each, Line)]
            names = ", ".join(brief(line.node.name) for line in lines[:_SWATCHES_NAMED])
            chosen = [line for line in lines if "selected" in line.node.states]
            rest = f"… {brief(lines[-1].node.name)} ({len(lines)}; use target)"
            told = f"{names} {rest}" if lines[0].node.name else f"({len(lines)}, with no names)"
            run = [Passage(f"{indent(lines[0])}items {told}", ()), *chosen]
        kept += run
    return kept


def _shows_swatch(line: object) -> bool:
    return isinstance(line, Line) and line.mark != "~ " and is_swatch(line.node)


def is_swatch(node: Node) -> bool:
    box = node.bounds if node.role == "item" and not node.in_document else None
    return bool(box and max(box.width, box.height) <= _LARGEST_SWATCH)


def _controls(lines: list[Line]) -> list[Node]:
    return [line.node for line in lines if line.node.actionable]


def _is_worth_folding(bar: Node, lines: list[Line]) -> bool:
    return len(_controls(lines)) >= (
        _FEWEST_FOLDED_IN_A_PAGE if bar.in_document else _FEWEST_FOLDED
    )


def _is_in_use(bar: Node) -> bool:
    is_open = bar.role == "menubar" and any(menu.children for menu in bar.children)
    return is_open or any("focused" in each.states for each in bar.walk())


def _bar_of(node: Node, is_arrow: bool) -> Node | None:
    bars = ("toolbar", "menubar", "sidebar", "dialog")
    holders = [each for each in (node, *node.ancestors()) if each.role in bars]
    if not holders or any(each.role == "dialog" for each in holders):
        return None
    if any(each.role in _MEMBERS["toolbar"] for each in node.ancestors()):
        return None  # It has dropped down from a button.
    bar = holders[-1]
    if bar.role == "sidebar":
        return bar
    is_pages_menu = bar.role == "menubar" and bar.in_document
    return bar if (is_arrow or node.role in _MEMBERS[bar.role]) and not is_pages_menu else None
