"""The accessibility tree, as a backend hands it over."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from deskhand.tree.geometry import Rect

# Roles are the words that the model reads. A backend maps its platform's roles onto them.
FIELDS = frozenset({"entry", "password", "combobox", "spinbox", "slider", "listbox", "date"})
PRESSABLE = frozenset({"button", "toggle", "checkbox", "radio", "link", "tab", "menuitem"})
ROWS = frozenset({"row", "item", "option", "treeitem"})
CONTROLS = (
    FIELDS | PRESSABLE | {"option", "treeitem", "menu", "header", "sheet", "canvas", "terminal"}
)
COLLECTIONS = frozenset({"list", "listbox", "table", "tree", "sheet"})

SHOWN_STATES = (
    "focused",
    "checked",
    "mixed",
    "pressed",
    "selected",
    "expanded",
    "collapsed",
    "filled",
    "readonly",
    "required",
    "invalid",
    "disabled",
    "busy",
)

Side = Literal["above", "below", "left", "right"]


class Extent(NamedTuple):
    """The part of something long that a node holds: start to end (exclusive), of total."""

    unit: Literal["characters", "rows", "items"]
    start: int
    end: int
    total: int


@dataclass(slots=True, eq=False)
class Node:
    key: Hashable
    """Equal from read to read for the same object."""

    role: str
    name: str = ""
    value: str | None = None
    states: set[str] = field(default_factory=set)
    """SHOWN_STATES, and also editable, multiline, selectable, clickable, label, filters for a
    search box, status for a status bar, unopened for what lies in a closed menu, rich for a field
    that a page made itself, block for one of those that holds a single paragraph, dragged for a
    slider whose app may heed only the pointer, parsed for a field whose app reads its text anew
    when it is left, prose for a text of an office document or a letter, and letter for the body of
    a mail that is being written."""

    children: list["Node"] = field(default_factory=list)
    hint: str = ""
    """A placeholder or tooltip."""

    label_key: Hashable | None = None
    bounds: Rect | None = None
    """The part that is in view, in screen pixels."""

    top_left: tuple[int, int] | None = None
    """Where it starts, in view or not. This is how far scrolling is measured."""

    note: str = ""
    """Our own words on it, never the screen's: a slider's range, a sheet's visible cells."""

    limits: tuple[float, float] | None = None
    """The lowest and the highest number that it takes."""

    selection: str = ""
    """Our own words on how much of a focused field's text is selected, where that is known."""

    details: str | None = None
    """Formatting and geometry that differ from the default, with the screen's words quoted.

    None if they were not read. Only a read with `details` shows them, or a change in them.
    """

    extent: Extent | None = None
    hidden: set[Side] | None = None
    """On which sides it has content that this read left out."""

    beyond: dict[Hashable, tuple[int, int]] | None = None
    """Where children that were left out start. They show a scroll when nothing in view does."""

    unread: str = ""
    """Our own words on content that no read reaches, such as rows that an app has not drawn."""

    cells: dict[str, str] | None = None
    """A spreadsheet row's values, by column."""

    length: int = 0
    """Characters in a field. Never shown, since a password's length is a secret too."""

    handle: Any = None
    """The backend's own reference."""

    parent: "Node | None" = None

    @property
    def actionable(self) -> bool:
        if self.role in ROWS and "selectable" in self.states:
            return True
        return self.role in CONTROLS or not self.states.isdisjoint(("clickable", "editable"))

    @property
    def in_document(self) -> bool:
        return any(each.role == "document" for each in self.ancestors())

    @property
    def is_asking(self) -> bool:
        """Whether a browser's own dialog is in this window, such as for an alert or a password."""
        return any(each.role == "dialog" and not each.in_document for each in self.walk())

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in reading order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def texts(self) -> list[str]:
        """The plain text below this node, leaving out other controls and nested rows."""
        found = []
        for child in self.children:
            if child.role in ("text", "heading", "image", "cell") and child.name:
                found.append(child.name)
            elif not (child.role in CONTROLS or child.role in ROWS or child.role in COLLECTIONS):
                found.extend(child.texts())
        return found
