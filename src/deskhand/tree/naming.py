"""Gives each control the name that a person would call it by."""

import itertools
import re
from collections.abc import Hashable, Iterator

from deskhand.text import fold_label
from deskhand.tree.node import COLLECTIONS, CONTROLS, FIELDS, PRESSABLE, ROWS, Node
from deskhand.tree.sentences import taken_apart

# A clickable with more in it than this is a container that happens to listen for clicks.
_MOST_CONTROLS_IN_A_CLICKABLE = 6
_MOST_TEXT_IN_A_CLICKABLE = 300
_DEEPEST_PART = 8
_LONGEST_LABEL = 60
_LABELS_GAP = 10
_TWO_NUMBERS = re.compile(r"\d, -?\d")
_NAMED_BY_CONTENT = PRESSABLE | ROWS | {"heading", "cell", "clickable", "deleted"}
_LABELLED = FIELDS | {"checkbox", "radio", "toggle"}


def name_nodes(root: Node) -> None:
    """Also links each node to its parent."""
    nodes = list(root.walk())
    by_key = {node.key: node for node in nodes}
    for node in nodes:
        for child in node.children:
            child.parent = node
    # Children first: a row is named by its cells, and they by their text.
    for node in reversed(nodes):
        if "clickable" in node.states and node.role in ("group", "text"):
            _settle_clickable(node)
        if "clickable" in node.states and node.role == "list":
            _hand_clicks_to_items(node)
        if node.role == "combobox" and node.value is None:
            node.value = _chosen_text(node)
        if node.role in _NAMED_BY_CONTENT and node.cells is None:
            node.name = node.name or _content(node)
        if title := _group_title_as_name(node):
            node.name = _label_beside(node) or title
        elif not node.name and node.role in CONTROLS:
            node.name = _borrowed_name(node, by_key)
        elif node.role in COLLECTIONS and node.label_key in by_key and not node.name:
            node.name = _borrowed_name(node, by_key).rstrip(": ")
        if node.role in _LABELLED:
            node.name = node.name.strip().rstrip(": ")
    named = {fold_label(node.name) for node in nodes if node.role in CONTROLS}
    labels = {node.label_key for node in nodes}
    for node in nodes:
        if "label" in node.states and node.key not in labels:
            _offer_label(node, named)
        if node.role == "row" and node.cells is None and not node.name.strip("| "):
            node.name = ""


def _settle_clickable(node: Node) -> None:
    controls = sum(each.actionable for each in node.walk()) - 1
    text = node.name or " ".join(node.texts())
    too_big = controls > _MOST_CONTROLS_IN_A_CLICKABLE or len(text) > _MOST_TEXT_IN_A_CLICKABLE
    has_parts = controls or any(each.role in COLLECTIONS for each in node.walk())
    if too_big or (has_parts and (not text or _is_whole_page(node))):
        node.states.discard("clickable")
    else:
        node.role = "clickable"


def _is_whole_page(node: Node) -> bool:
    """Frameworks listen there for every click."""
    holders = (each for each in node.ancestors() if each.role == "document" or each.children[1:])
    holder = next(holders, None)
    return holder is not None and holder.role == "document" and len(holder.children) == 1


def _hand_clicks_to_items(collection: Node) -> None:
    """A list listens on behalf of its items, which are then clicked or dragged."""
    collection.states.discard("clickable")
    for item in collection.children:
        if item.role == "item" and not any(each.actionable for each in item.walk()):
            item.states.add("clickable")


def _offer_label(label: Node, control_names: set[str]) -> None:
    """Where a page hides a control altogether, its label is what people click."""
    text = " ".join(label.texts())
    if (
        text
        and fold_label(text) not in control_names
        and not any(n.actionable for n in label.walk())
    ):
        label.role, label.name = "clickable", text
        label.states.add("clickable")


def _content(node: Node) -> str:
    cells = [child for child in node.children if child.role == "cell"]
    if node.role == "row" and cells:
        # Blank cells keep the others in their columns, except icons that begin a selectable row.
        text = " | ".join(cell.name for cell in cells).rstrip("| ")
        return text.lstrip("| ") if "selectable" in node.states else text
    return " ".join(_said_in(node) if node.role in ("cell", "item") else node.texts())


def _said_in(node: Node) -> list[str]:
    """With the links that stand before or among its texts, so that all is said in order."""
    parts = list(_spoken_parts(node))
    while node.role == "item" and parts and parts[-1].role == "link":
        parts.pop()
    return [part.name for part in parts]


def _spoken_parts(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.name and child.role in ("text", "heading", "image", "cell", "link", "clickable"):
            yield child
        elif child.role not in CONTROLS and child.role not in ROWS | COLLECTIONS:
            yield from _spoken_parts(child)


def _chosen_text(combobox: Node) -> str | None:
    """Some toolkits show the choice only on a button, or in a list of one, inside the combo box."""
    if combobox.in_document and any("editable" in each.states for each in combobox.walk()):
        return None  # A button beside its field only opens it.
    for child in combobox.children:
        if child.role in ("button", "toggle"):
            combobox.children.remove(child)
            return child.name or None
    options = [each for each in combobox.walk() if each.role == "option"]
    if combobox.in_document:  # A page's open list may offer just one.
        is_open = "expanded" in combobox.states
        if is_open or not any("selected" in each.states for each in options):
            return None
    if len(options) == 1 and "unopened" not in options[0].states:
        combobox.children = []
        return options[0].name
    return None


def _borrowed_name(node: Node, by_key: dict[Hashable, Node]) -> str:
    label = by_key.get(node.label_key)
    name = label and (label.name or " ".join(label.texts()))
    if name := name or node.hint:
        return name
    return _label_beside(node) or _hint_around(node)


def _group_title_as_name(node: Node) -> str:
    """Qt gives that to each field in a group box which no label is tied to."""
    group = node.parent
    if node.role not in FIELDS or node.in_document or not group:
        return ""
    is_named_so = node.name == group.name if node.name else node.label_key == group.key
    return group.name if is_named_so and group.role in ("group", "checkbox") else ""


def _label_beside(node: Node) -> str:
    beside = _text_beside(node) if node.role in _LABELLED else ""
    # A text without a word may be a value, such as a player's clock or the pointer's position.
    is_pair = node.role == "combobox" and _TWO_NUMBERS.search(beside)
    is_value = (node.role == "slider" or is_pair) and not any(map(str.isalpha, beside))
    return "" if is_value else beside


def _hint_around(node: Node) -> str:
    """What the small widget that it is part of is called."""
    for holder in itertools.islice(node.ancestors(), _DEEPEST_PART):
        if len(holder.children) > 2:
            break
        if holder.hint:
            return holder.hint
    return ""


def with_wrappers(node: Node) -> Node:
    """The outermost node that holds nothing but this one."""
    while node.parent and len(node.parent.children) == 1:
        node = node.parent
    return node


def _text_beside(node: Node) -> str:
    """The label on its left, or else the one above it or next to it in the markup."""
    outermost = with_wrappers(node)
    siblings = taken_apart(outermost.parent.children) if outermost.parent else [outermost]
    index = siblings.index(outermost)
    nearby = siblings[max(index - 30, 0) : index + 30]
    if box := node.bounds:
        on_its_left = [
            (each.bounds.x, position)
            for position, each in enumerate(nearby)
            if each.bounds and each.bounds.y <= box.centre.y < each.bounds.bottom
            if each.bounds.right <= box.x + 2 and each is not outermost
        ]
        left = nearby[max(on_its_left)[1]] if on_its_left else None
        if left and (left.role != "image" or node.role in FIELDS):
            return _as_label(left)
    if node.role in FIELDS:
        if siblings[0] is outermost and ["label" in e.states for e in siblings] == [False, True]:
            return _as_label(siblings[1])  # One that floats over its field comes after it.
        before = _as_label(siblings[index - 1]) if index else ""
        # In a grid, a whole row of labels comes before their fields.
        above = (_as_label(each) for each in nearby if _is_just_above(each, node))
        return before and (next(above, "") or before)
    return _as_label(siblings[index + 1]) if index + 1 < len(siblings) else ""


def _is_just_above(label: Node, field: Node) -> bool:
    top, box = label.bounds, field.bounds
    return bool(top and box and max(abs(top.x - box.x), abs(box.y - top.bottom)) <= _LABELS_GAP)


def _as_label(node: Node) -> str:
    is_label = "label" in node.states and not any(each.actionable for each in node.walk())
    text = node.name if node.role == "text" else " ".join(node.texts()) if is_label else ""
    return text if len(text) <= _LONGEST_LABEL else ""


def other_half(node: Node) -> Node | None:
    """Some toolkits give an editable combo box as an entry and a list beside it."""
    halves = node.parent.children if node.parent and not node.in_document else []
    is_pair = len(halves) == 2 and {each.role for each in halves} == {"combobox", "entry"}
    return next(each for each in halves if each is not node) if is_pair else None
