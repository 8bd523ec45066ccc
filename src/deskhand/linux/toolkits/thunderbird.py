"""Thunderbird, whose own panes are pages."""

from deskhand.linux.atspi_protocol.roles import Role
from deskhand.linux.toolkits.base import Accessible, AppIdentity
from deskhand.linux.toolkits.firefox import Firefox
from deskhand.tree.geometry import Rect
from deskhand.tree.node import COLLECTIONS, ROWS, Node

# What its status bar holds when it has nothing to say.
_BLANK = "\u200b"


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
        # A search box's placeholder is made of elements that lie over it.
        if box := next((e.bounds for e in node.children if e.role == "entry"), None):
            node.children = [each for each in node.children if not _is_drawn_over(each, box)]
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

    def _trim_row(self, row: Node) -> None:
        """Its name says all. Each message has the same buttons, which only the chosen one needs."""
        for part in list(row.walk()):
            if part.role == "group":
                part.states.discard("clickable")
            if "selected" not in row.states and row.role != "treeitem":
                part.children = [each for each in part.children if each.role != "button"]


def _is_drawn_over(node: Node, field: Rect) -> bool:
    is_plain = node.role in ("group", "text") and not any(e.actionable for e in node.walk())
    return is_plain and bool(node.bounds and field.holds(node.bounds.centre))
