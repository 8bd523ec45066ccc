"""Running text. A sentence with links in it is a text whose children are its runs and its links."""

import itertools
from collections.abc import Iterable
from dataclasses import replace

from deskhand.text import fold
from deskhand.tree.geometry import Rect
from deskhand.tree.node import Node


def sentence_of(nodes: list[Node]) -> list[Node]:
    """What stands for these inline siblings, whose texts still have the spaces between them.

    Fields, buttons, named images and deleted text end a sentence: the text beside a field is its
    label, and words that are struck out must not pass for part of what is said.
    """
    spoken = nodes
    if any(node.name.strip() for node in nodes):
        # A bare picture only adorns words. Without any, its markup may name the control around it.
        spoken = [n for n in nodes if n.role != "image" or n.name or n.actionable or n.children]
    found: list[Node] = []
    for flows, group in itertools.groupby(spoken, lambda node: _is_run(node) or _is_link(node)):
        alike = list(group)
        found += _flowing(alike) if flows else alike
    return found


def is_sentence(node: Node) -> bool:
    return node.role == "text" and bool(node.children)


def taken_apart(nodes: Iterable[Node]) -> list[Node]:
    """With each sentence's runs and links in its place."""
    return [part for node in nodes for part in (node.children if is_sentence(node) else [node])]


def runs_in(node: Node) -> list[str]:
    """Like `Node.texts`, but with each sentence cut at its links, which are left out."""
    found = []
    for child in taken_apart(node.children):
        is_plain = child.role in ("group", "clickable") or (child.role == "cell" and not child.name)
        found += runs_in(child) if is_plain else replace(node, children=[child]).texts()
    return found


def _is_run(node: Node) -> bool:
    return node.role == "text" and not (node.actionable or node.extent or node.children)


def _is_link(node: Node) -> bool:
    """Or a few words that take clicks as a link does."""
    takes_clicks = node.role in ("text", "group", "clickable") and "clickable" in node.states
    if not (node.role == "link" or takes_clicks):
        return False
    return not any(
        each.actionable or each.role == "deleted" for each in node.walk() if each is not node
    )


def _flowing(nodes: list[Node]) -> list[Node]:
    parts: list[Node] = []
    for is_run, group in itertools.groupby(nodes, _is_run):
        alike = list(group)
        parts += [_joined(alike)] if is_run else alike
    runs = [part for part in parts if _is_run(part) and part.name]
    parts = [part for part in parts if part.name or not _is_run(part)]
    if len(parts) == 1 or not any(char.isalnum() for run in runs for char in run.name):
        return parts
    whole = _joined(nodes)
    sentence = Node((runs[0].key, "sentence"), "text", whole.name, children=parts)
    sentence.bounds, sentence.top_left = whole.bounds, whole.top_left
    sentence.handle = runs[0].handle
    return [sentence]


def _joined(nodes: list[Node]) -> Node:
    boxes = [node.bounds for node in nodes if node.bounds]
    text = "".join(map(_words, nodes)).strip()
    return replace(nodes[0], name=text, bounds=_around(boxes) if boxes else None)


def _words(node: Node) -> str:
    """What a link shows, which its name need not be."""
    shown = " ".join(node.texts())
    return node.name if not shown or fold(shown) == fold(node.name) else shown


def _around(boxes: list[Rect]) -> Rect:
    x, y = min(box.x for box in boxes), min(box.y for box in boxes)
    return Rect(x, y, max(box.right for box in boxes) - x, max(box.bottom for box in boxes) - y)
