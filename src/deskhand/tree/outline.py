"""Shortens a named tree to the lines that mean something."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from deskhand.text import fold_label
from deskhand.tree.node import COLLECTIONS, PRESSABLE, ROWS, Node
from deskhand.tree.sentences import is_sentence

LONGEST_LINE = 2000

_CONTAINERS = frozenset({"group", "window", "cell", "toolbar", "menubar", "tabs"})
_SPEAKS_FOR_ITS_TEXT = PRESSABLE | ROWS | {"heading", "clickable", "menu", "deleted"}


@dataclass(slots=True)
class Line:
    node: Node
    depth: int = 0
    element_id: str = ""
    mark: str = ""
    """In an account of changes: added or changed."""

    with_details: bool = False


@dataclass(slots=True)
class _Entry:
    node: Node
    children: list["_Entry"] = field(default_factory=list)


def outline(root: Node, keep_root: bool = False) -> list[Line]:
    entries = _entries(root)
    if keep_root and not any(entry.node.key == root.key for entry in entries):
        entries = [_Entry(root, entries)]
    return list(_flatten(entries, 0))


def _entries(node: Node) -> list[_Entry]:
    """What stands for this node in its parent: itself, its children or nothing."""
    if node.role == "text":
        return _text_entries(node)
    children = [entry for child in node.children for entry in _entries(child)]
    children = _without_repeated_labels(children)
    if node.name and (
        node.role in _SPEAKS_FOR_ITS_TEXT or (node.role == "cell" and node.actionable)
    ):
        children = _without_text_of(node, children)
    if link_of_tab(node):
        children = []
    if _wraps_its_twin(node, children) or not _means_something(node, children):
        return children
    return [_Entry(node, children)]


def link_of_tab(node: Node) -> Node | None:
    """A page's tab may only wrap the link that works it."""
    inner = [each for each in node.walk() if each.actionable][1:] if node.role == "tab" else []
    is_twin = len(inner) == 1 and (inner[0].role, inner[0].name) == ("link", node.name)
    return inner[0] if is_twin and node.in_document else None


def _text_entries(node: Node) -> list[_Entry]:
    text = node.name
    links = [entry for child in node.children if child.actionable for entry in _entries(child)]
    if len(text) <= LONGEST_LINE:
        return [_Entry(node, links)] if text or node.value or node.extent else []
    pieces = [
        _Entry(replace(node, key=(node.key, start), name=text[start : start + LONGEST_LINE]))
        for start in range(0, len(text), LONGEST_LINE)
    ]
    pieces[-1].children = links
    return pieces


def _without_repeated_labels(entries: list[_Entry]) -> list[_Entry]:
    names = {
        (fold_label(entry.node.name), entry.node.label_key)
        for entry in entries
        if entry.node.role != "text" and entry.node.label_key is not None
    }

    def repeats(index: int) -> bool:
        if entries[index].node.role not in ("text", "image"):
            return False
        label = fold_label((node := entries[index].node).name)
        neighbours = entries[max(index - 1, 0) : index] + entries[index + 1 : index + 2]
        return bool(label) and (
            any((label, each.key) in names for each in (node, *node.ancestors()))
            or any(e.node.actionable and fold_label(e.node.name) == label for e in neighbours)
        )

    return [
        kept
        for index, entry in enumerate(entries)
        for kept in ([entry] if entry.node.actionable or not repeats(index) else entry.children)
    ]


def _without_text_of(node: Node, entries: list[_Entry]) -> list[_Entry]:
    def stays(entry: _Entry) -> bool:
        inner = entry.node
        if inner.actionable or inner.value or (entry.children and not is_sentence(inner)):
            return True
        # What else a menu item says is its shortcut.
        return _adds_to(node.name, inner.name) and node.role != "menuitem"

    return [kept for entry in entries for kept in ([entry] if stays(entry) else entry.children)]


def _adds_to(name: str, text: str) -> bool:
    """Not if it is only the sign that an icon font draws."""
    # Browsers put spaces of their own around the links in a name.
    said, more = (fold_label(each).replace(" ", "") for each in (name, text))
    return more not in said and any(map(str.isalnum, text))


def _wraps_its_twin(node: Node, children: list[_Entry]) -> bool:
    """A menu button around its toggle, or a plain list item or a cell around its link."""
    if not children or not children[0].node.actionable:
        return False
    inner = children[0].node
    if node.role in ("button", "toggle") and inner.role in ("button", "toggle"):
        return not node.name or node.name in (inner.name, node.hint)
    is_plain_item = node.role == "item" and not node.actionable
    is_link_cell = node.role == "cell" and inner.role == "link"
    return (is_plain_item or is_link_cell) and len(children) == 1 and node.name in ("", inner.name)


def _means_something(node: Node, children: list[_Entry]) -> bool:
    if node.actionable or node.value or node.cells:
        return True
    if node.role in _CONTAINERS:
        said_by_child = any(child.node.name == node.name for child in children)
        return node.role == "group" and bool(node.name and children) and not said_by_child
    if node.role in COLLECTIONS:
        return bool(children or (node.extent and node.extent.total))
    if node.role in ROWS:
        return bool(node.name) or len(children) > 1
    return bool(node.name or (children and node.role != "image"))


def _flatten(entries: list[_Entry], depth: int) -> Iterator[Line]:
    for entry in entries:
        yield Line(entry.node, depth)
        # Nearly all of a browser or an editor lies in its document: indenting it says nothing.
        yield from _flatten(entry.children, depth + (entry.node.role != "document"))
