"""A browser's own frame around its page: tabs, toolbars, the address bar and bookmarks."""

import re

from deskhand.tree.node import Node
from deskhand.tree.outline import Line

_BARS = ("toolbar", "tabs", "menubar")
_ASKS_OR_OFFERS = ("dialog", "alert", "listbox", "menuitem")
_LEFT_OUT_BY_ADDRESS_BARS = re.compile(r"^[a-z]+://(www\.)?|^www\.")


def page_line(lines: list[Line]) -> Line | None:
    documents = (line for line in lines if line.node.role == "document")
    return next((line for line in documents if not _is_in_popup(line.node)), None)


def outside_page(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.node.role != "document" and not line.node.in_document]


def has_address_bar(outside: list[Line], address: str) -> bool:
    """That tells a browser from an app that is built of pages."""
    fields = (line.node for line in outside if line.node.role in ("entry", "combobox"))
    return any(field.value and _host(field.value) == _host(address) for field in fields)


def count_tabs(outside: list[Line]) -> int:
    return sum(line.node.role == "tab" for line in outside)


def foldable(outside: list[Line]) -> set[Node]:
    """Nothing while the focus is in the frame."""
    controls = furniture(outside)
    return set() if any("focused" in node.states for node in controls) else controls


def furniture(outside: list[Line]) -> set[Node]:
    """The controls that are always there: no menu, dialog or bar that asks a question."""
    strips = [line.node.bounds for line in outside if line.node.role == "tab" and line.node.bounds]

    def is_beside_tabs(node: Node) -> bool:
        box = node.bounds
        return bool(box and any(strip.y <= box.centre.y < strip.bottom for strip in strips))

    return {
        node
        for line in outside
        if (node := line.node).actionable and not _is_in_popup(node)
        if any(each.role in _BARS for each in node.ancestors()) or is_beside_tabs(node)
    }


def _is_in_popup(node: Node) -> bool:
    return any(
        each.role in _ASKS_OR_OFFERS or "expanded" in each.states
        for each in (node, *node.ancestors())
    )


def _host(address: str) -> str:
    return _LEFT_OUT_BY_ADDRESS_BARS.sub("", address).partition("/")[0]
