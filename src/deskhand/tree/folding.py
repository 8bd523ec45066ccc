"""A big app's toolbars and sidebars as a line each, so that the work comes first."""

from collections.abc import Sequence
from typing import TypeVar

from deskhand.text import brief
from deskhand.tree.condense import Passage, indent
from deskhand.tree.node import Node
from deskhand.tree.outline import Line

T = TypeVar("T")

_BUTTONS = ("button", "toggle")
_CONTROLS_OF_A_BIG_PAGE = 50
_FOLDED_IN_A_BIG_APP = 30
_FEWEST_FOLDED = 6
_NAME_SHOWN = 30
_ON = frozenset({"pressed", "checked"})


class Folds:
    """Of one look at a window. A toolbar's fields stay, and all of a bar that has the focus."""

    def __init__(self, lines: list[Line]) -> None:
        bars: dict[Node, list[Node]] = {}
        for line in lines:
            if bar := _bar_of(line.node):
                bars.setdefault(bar, []).append(line.node)
        bars = {
            bar: nodes
            for bar, nodes in bars.items()
            if _count(nodes) >= _FEWEST_FOLDED
            and not any("focused" in e.states for e in bar.walk())
        }
        in_page = any(bar.in_document for bar in bars)
        is_big = sum(map(_count, bars.values())) >= _FOLDED_IN_A_BIG_APP or (
            in_page and sum(bool(line.element_id) for line in lines) >= _CONTROLS_OF_A_BIG_PAGE
        )
        self._bars = {node: bar for bar, nodes in bars.items() for node in nodes} if is_big else {}

    def __contains__(self, node: object) -> bool:
        return node in self._bars

    def applied(self, items: Sequence[Line | T]) -> list[Line | Passage | T]:
        """To those lines or some of them. One that is told as changed stays."""
        members: dict[Node, list[Line]] = {}
        for item in items:
            if isinstance(item, Line) and item.node in self._bars and item.mark != "~ ":
                members.setdefault(self._bars[item.node], []).append(item)
        stand_ins: dict[int, list[Passage]] = {}
        for bar, lines in members.items():
            if _count([line.node for line in lines]) >= _FEWEST_FOLDED:
                stand_ins |= {id(line): [] for line in lines}
                stand_ins[id(lines[0])] = [Passage(indent(lines[0]) + _summary(bar, lines), ())]
        return [each for item in items for each in stand_ins.get(id(item), [item])]


def _count(nodes: list[Node]) -> int:
    return sum(node.actionable for node in nodes)


def _bar_of(node: Node) -> Node | None:
    holders = [
        each
        for each in node.ancestors()
        if each.role in ("toolbar", "dialog") or "sidebar" in each.states
    ]
    if not holders or any(each.role == "dialog" for each in holders):
        return None
    outermost = holders[-1]
    return outermost if "sidebar" in outermost.states or node.role in _BUTTONS else None


def _summary(bar: Node, lines: list[Line]) -> str:
    controls = [line.node for line in lines if line.node.actionable]
    names = [brief(node.name, _NAME_SHOWN) for node in controls if node.name]
    on = [brief(e.name, _NAME_SHOWN) for e in controls if e.name and not _ON.isdisjoint(e.states)]
    word, unit = ("sidebar", "controls") if "sidebar" in bar.states else ("toolbar", "buttons")
    span = f", {names[0]} to {names[-1]}" if names else ""
    toggles = f"; on: {', '.join(on)}" if on else ""
    return f"{word} ({len(controls)} {unit}{span}{toggles}; query finds them)"
