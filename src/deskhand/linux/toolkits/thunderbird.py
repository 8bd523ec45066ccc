"""Thunderbird, whose own panes are pages."""

from deskhand.linux.atspi_protocol.roles import Role
from deskhand.linux.toolkits.base import Accessible, AppIdentity
from deskhand.linux.toolkits.firefox import Firefox
from deskhand.tree.geometry import Rect
from deskhand.tree.node import COLLECTIONS, FIELDS, ROWS, Node

# What its status bar holds when it has nothing to say.
_BLANK = "\u200b"
_WIDEST_ICON = 32


class Thunderbird(Firefox):
    composes_letters = True
    search_boxes_filter = True

    def recognises(self, app: AppIdentity) -> bool:
        return super().recognises(app) and app.app_name.endswith("bird")

    async def role_in_frame(self, content: Accessible, role: int) -> int:
        """Its folders and messages are in a page that calls itself an application."""
        role = await super().role_in_frame(content, role)
        return Role.WEB_DOCUMENT if role == Role.PANEL else role

    def clean_text(self, text: str) -> str:
        return super().clean_text(text) if text != _BLANK else ""

    def clean_name(self, role: int, name: str) -> str:
        return super().clean_name(role, name) if name != _BLANK else ""

    def finish_page_node(self, node: Node) -> None:
        if node.name.startswith(("chrome://", "about:")):
            node.name = ""
        _drop_placeholder(node)
        if node.role == "cell" and any(each.role in FIELDS for each in node.walk()):
            node.name = ""  # An empty field's label would pass for its value.
        for part in node.children:
            if "parsed" in part.states and node.role == "group":
                part.hint = part.hint or node.name  # A date and its time share one label.
        if "clickable" in node.states and any(each.role == "document" for each in node.walk()):
            node.states.discard("clickable")  # Or it would repeat the message as its name.
        if node.role in COLLECTIONS:
            node.extent = None  # It would count only the rows that are drawn.
        if [each.role in COLLECTIONS for each in node.children] == [True] and node.role == "table":
            node.role = "group"
        elif node.role == "treeitem" and not node.name:
            node.role = "group"  # It holds all accounts.
            node.states.clear()
        elif node.role in ROWS and node.name:
            self._trim_row(node)
        super().finish_page_node(node)

    def finish_group(self, group: Node, role: int) -> None:
        _drop_placeholder(group)
        if role == Role.ARTICLE and group.children[0].role == "heading":
            # A day of the calendar. An event that is found or added must tell which.
            for events in (each for each in group.children if each.role == "list"):
                events.name = events.name or group.children[0].name

    def finish_tree(self, root: Node) -> None:
        """A column of icons, such as a task's tick, has cells that say nothing."""
        for table in root.walk():
            if table.role == "table" and any(each.role == "row" for each in table.children):
                headers = (e.handle.rect for e in table.children[0].children if e.role == "header")
                if any(box and 0 < box.width <= _WIDEST_ICON for box in headers):
                    table.unread = "the ticks and icons in its narrow columns"

    def _trim_row(self, row: Node) -> None:
        """Its name says all. Each message has the same buttons, which only the chosen one needs."""
        for part in list(row.walk()):
            if part.role == "group":
                part.states.discard("clickable")
            if "selected" not in row.states and row.role != "treeitem":
                part.children = [each for each in part.children if each.role != "button"]


def _drop_placeholder(holder: Node) -> None:
    """A search box's is made of elements that lie over it."""
    if box := next((e.bounds for e in holder.children if e.role == "entry"), None):
        holder.children = [each for each in holder.children if not _is_drawn_over(each, box)]


def _is_drawn_over(node: Node, field: Rect) -> bool:
    is_plain = node.role in ("group", "text") and not any(e.actionable for e in node.walk())
    return is_plain and bool(node.bounds and field.holds(node.bounds.centre))
