"""Which of the choices a text means."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from deskhand.desktop.actions.work import Work
from deskhand.errors import Code, ToolError
from deskhand.text import brief, fold_label
from deskhand.tree.naming import name_nodes
from deskhand.tree.node import ROWS, Node

CHOICES = ROWS | {"menuitem", "radio", "tab", "clickable"}
_MOST_NAMED = 25
# A page's menu may have its arrow or its shortcut in its name.
_TRIMMING = re.compile(r" ?[▾▼▸▶►›⌄]$| \(?(?:ctrl|strg|alt|shift) ?\+.*")


class Wanted(NamedTuple):
    text: str
    may_be_beginning: bool
    """Not for fill, which is exact."""


def named_nodes(root: Node) -> list[Node]:
    name_nodes(root)
    return [node for node in root.walk() if node.role in CHOICES and node is not root]


def choice_named(work: Work, nodes: Iterable[Node], text: str) -> Node | None:
    """By its whole name, or else by one of its cells. A part could be another's."""
    wanted, nodes = fold_label(text), list(nodes)
    exact = (node for node in nodes if node.name == text)
    folded = (node for node in nodes if fold_label(node.name) == wanted)
    by_cell = (n for n in nodes if any(fold_label(each) == wanted for each in n.texts()))
    bare = (node for node in nodes if _TRIMMING.sub("", fold_label(node.name)) == wanted)
    found = list(exact) or list(folded) or list(by_cell) or list(bare)
    twins = {node.key for node in found if node.role == found[0].role}
    if work.refuses_twins and len(twins) > 1:
        raise ToolError(
            Code.NOT_ACTIONABLE, f"Expected one {brief(text)}, but there are {len(twins)}."
        )
    return next(iter(found), None)


def by_beginning(choices: list[Node], wanted: Wanted, where: str) -> Node:
    """For when all the choices are known, and none has the text for its name."""
    start = fold_label(wanted.text)
    begun = [node for node in choices if start and fold_label(node.name).startswith(start)]
    names = {node.name for node in begun}
    if not wanted.may_be_beginning or len(names) != 1:
        if any(node.in_document and "unopened" not in node.states for node in choices):
            raise _not_seen(wanted.text, where, begun if len(names) > 1 else _listed(choices))
        raise no_such(wanted.text, where, begun if len(names) > 1 else choices)
    return begun[0]


def _listed(choices: list[Node]) -> list[Node]:
    """Without a plain control that stands by itself, such as a picker's close button."""
    columns = Counter(box.x for box in {node.key: node.bounds for node in choices}.values() if box)
    return [
        node
        for node in choices
        if node.role in CHOICES - {"clickable"} or (node.bounds and columns[node.bounds.x] > 1)
    ]


def _not_seen(text: str, where: str, choices: list[Node]) -> ToolError:
    """A page's list may be filtered, or have more to load, or be no list at all."""
    return ToolError(
        Code.NOT_ACTIONABLE,
        f"No option {brief(text)} was among what showed for {where}, which may not be all. "
        f"{_offer(text, choices, 'Seen') or 'Read the window for what it offers.'}",
    )


def enabled(node: Node) -> Node:
    if "disabled" in node.states:
        raise ToolError(
            Code.NOT_ACTIONABLE, f"{brief(node.name)} is disabled, so it was not chosen."
        )
    return node


def no_such(text: str, where: str, choices: list[Node]) -> ToolError:
    offer = _offer(text, choices, "There are") or "It offers none."
    return ToolError(Code.NOT_ACTIONABLE, f"There is no {brief(text)} in {where}. {offer}")


def _offer(text: str, choices: list[Node], lead: str) -> str:
    names = list(dict.fromkeys(node.name for node in choices if node.name))
    if len(names) > _MOST_NAMED:
        near = difflib.get_close_matches(text, names[:2000], 8, cutoff=0)
        return f"The nearest of {len(names)}: {', '.join(map(brief, near))}."
    return f"{lead}: {', '.join(map(brief, names))}." if names else ""
