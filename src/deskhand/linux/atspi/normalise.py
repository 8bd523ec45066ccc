"""Gives a node its final role, name and states, which its AT-SPI role alone does not settle."""

from functools import cmp_to_key

from deskhand.linux.atspi.bounds import Place
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi.sheets import WITHOUT_THE_MODEL
from deskhand.linux.atspi_protocol.roles import WORDS, Role, State
from deskhand.tree.geometry import Rect
from deskhand.tree.node import CONTROLS, ROWS, Node

DRAWN_BY_HAND = "its content is not in the tree: take a screenshot"
_SMALLEST_CANVAS = 150
_UNSEEN = {
    Role.TEXT_DOCUMENT: "the pages out of view, the columns of tables and the selection",
    Role.PRESENTATION: "the other slides, the notes and the selection",
}


def word_for(role: int, bits: int, child_count: int, place: Place) -> str:
    word = WORDS.get(role, "group")
    if role == Role.MENU and bits & (State.SELECTABLE | State.HAS_POPUP):
        return "menu"
    if word in ("menuitem", "item") and place.parent:
        holders = (each.role for each in place.parent.lineage())
        if place.parent.role == Role.LIST_BOX or Role.COMBO_BOX in holders:
            return "option"
        if word == "menuitem" and child_count and place.parent.ref.peer.toolkit.submenus_are_items:
            return "menu"
    if role == Role.COLUMN_HEADER and place.parent and place.parent.role == Role.LIST:
        return "header"  # Gecko's own tables have them in no row.
    if word == "image" and bits & State.SELECTABLE:
        return "item"  # A file in an icon view.
    # In Firefox, an editor that is a frame's body is that frame's document.
    is_letter = (
        role == Role.WEB_DOCUMENT
        and place.parent
        and place.parent.ref.peer.toolkit.composes_letters
    )
    may_edit = word in ("group", "document") and (place.in_page or is_letter)
    if may_edit and bits & State.EDITABLE and bits & State.FOCUSABLE:
        return "entry"
    if word == "text" and place.in_page and place.parent:
        # Only text leaves are mere runs of text. Others can hold fields and links, or take clicks.
        is_leaf = role == Role.STATIC and not child_count
        is_run = is_leaf and place.parent.ref.peer.toolkit.has_text_leaves
        return word if is_run else "group"
    return word


def finish(node: Node, bits: int) -> None:
    """For a node whose content has been read."""
    handle: Handle = node.handle
    toolkit = handle.ref.peer.toolkit
    if node.role not in CONTROLS and node.role not in ROWS:
        node.states &= {"clickable", "unopened"}
    if handle.role == Role.TEXT_DOCUMENT and bits & State.EDITABLE:
        node.states.add("editable")
    if toolkit.has_office_model and handle.role in _UNSEEN:
        node.unread = f"{_UNSEEN[handle.role]}, {WITHOUT_THE_MODEL}"
    if handle.in_page:
        # Firefox names a label by all that it holds, the field's value included.
        node.name = "" if handle.role in (Role.LABEL, Role.STATIC) and node.children else node.name
        node.states.update(["label"] if handle.role == Role.LABEL else [])
        toolkit.finish_page_node(node)
        if bits & State.READ_ONLY and bits & State.FOCUSABLE:
            # Chromium calls it disabled too. A combo box that takes no typing still opens.
            node.states.discard("disabled")
            node.states.update(
                ["readonly"] if node.role in CONTROLS - {"combobox", "listbox"} else []
            )
        _offer_if_whole(node, bits)
        # An editable part of a page need not say that it is a text box, nor that it has lines.
        if node.role == "entry" and (handle.role != Role.ENTRY or "\n" in (node.value or "")):
            node.states.add("multiline")
        return
    node.name = node.name.strip()
    if toolkit.windows_are_markup and node.role == "group" and node.children:
        _offer_if_whole(node, bits)
    if toolkit.scrolled_rows_hide and node.role in ("table", "tree"):
        node.extent = None  # It would count the headers as the first row in view.
    if node.role == "item" and bits & State.FOCUSABLE:
        node.states.add("selectable")
    if handle.role == Role.SLIDER and toolkit.sliders_need_pointer:
        node.states.add("dragged")
    if node.role == "tab" and not node.name and not node.bounds:
        node.role = "group"
    if handle.role == Role.STATUS_BAR:
        node.states.add("status")
    if node.role == "group" and not node.children:
        if handle.role == Role.STATUS_BAR:
            node.role = "text"
        elif _is_drawn_by_hand(node, bits):
            node.role, node.note = "canvas", DRAWN_BY_HAND
    if node.role == "group" and node.children:
        toolkit.finish_group(node, handle.role)
    if handle.role == Role.PANEL and bits & State.MODAL:
        toolkit.finish_popover(node)
    if node.role == "toolbar":
        toolkit.finish_toolbar(node, handle.ref.peer.name)
    if node.role in ("group", "toolbar") and not toolkit.names_are_group_titles:
        node.name, node.hint = "", node.name
    if node.role == "group" and handle.role != Role.PARAGRAPH:
        placed = [(child.bounds, child) for child in node.children if child.bounds]
        if len(placed) == len(node.children):
            placed.sort(key=cmp_to_key(_reading_order))
            node.children = [child for _, child in placed]


def unwrapped(item: Node) -> Node:
    """The control, if that is all that a nameless item holds."""
    is_wrapper = not item.name and [each.role in CONTROLS for each in item.children] == [True]
    return item.children[0] if is_wrapper else item


def says_nothing(node: Node, in_view: bool) -> bool:
    handle: Handle = node.handle
    # A page's date picker hangs on just such a field.
    if node.role == "entry" and not handle.in_page:
        return "readonly" in node.states and not (node.name or node.length)
    has_no_size = in_view and not node.bounds and not node.children
    # A space at the end of a line has no width, and still parts two words.
    is_space = node.name.isspace()
    return has_no_size and handle.in_page and node.role in ("text", "document") and not is_space


def _offer_if_whole(node: Node, bits: int) -> None:
    if bits & State.FOCUSABLE and _is_worked_as_a_whole(node):
        node.states.update(["clickable", "focused"] if bits & State.FOCUSED else ["clickable"])


def _is_worked_as_a_whole(node: Node) -> bool:
    """For what takes the focus: a grid's cell, a card, or the handle of a home-made slider."""
    if node.role not in ("group", "cell") or node.handle.role == Role.INNER_FRAME:
        return False
    inside = [each for each in node.walk() if each is not node]
    if node.hidden or any(e.actionable or e.hidden or e.role == "document" for e in inside):
        return False
    if node.role == "cell" or not inside:
        return True
    # Scrollers and the panels of tabs take the focus too.
    box, parts = node.handle.rect, (each.handle.rect for each in inside if each.handle)
    overflows = box and any(part and part.height and not box.holds(part.centre) for part in parts)
    return not overflows and node.handle.role in (Role.SECTION, Role.PANEL, Role.ARTICLE)


def _is_drawn_by_hand(node: Node, bits: int) -> bool:
    is_large = bool(node.bounds and min(node.bounds.width, node.bounds.height) >= _SMALLEST_CANVAS)
    takes_input = bits & State.FOCUSABLE or node.handle.role == Role.DRAWING_AREA
    is_text = node.handle.role in (Role.PARAGRAPH, Role.SCROLL_PANE)
    return is_large and bool(takes_input) and not is_text and not node.hidden


def _reading_order(one: tuple[Rect, Node], other: tuple[Rect, Node]) -> int:
    """Toolkits list children in the order in which they were added."""
    a, b = one[0], other[0]
    side_by_side = a.y < b.centre.y < a.bottom or b.y < a.centre.y < b.bottom
    return a.x - b.x if side_by_side and not a.overlap(b) else a.y - b.y
