"""Which of a window's elements are the choices that a box offers. Little in a page says so."""

from collections.abc import Hashable

from deskhand.desktop.actions.mouse import has_size
from deskhand.desktop.actions.select.names import CHOICES
from deskhand.desktop.actions.work import Work
from deskhand.tree.node import PRESSABLE, Node


class Dropdown:
    """Made before the box is opened or typed in. What comes up after that is its list."""

    def __init__(self, work: Work, box: Node) -> None:
        self._work = work
        self._box = box
        self._before = work.snapshot.root
        self._at_first = {node.key for node in self._before.walk()}
        frames = (e for e in box.ancestors() if e.role == "combobox" and e.in_document)
        is_open = any("expanded" in each.states for each in (box, *frames))
        is_open = is_open or any(each.role == "option" for each in box.walk())
        self.was_open = is_open and (box.role != "link" or shows_options(work))
        self._known = set() if self.was_open else self._at_first.copy()

    def start_anew(self) -> None:
        """Before a submenu is opened."""
        self._known.update(node.key for node in self._work.snapshot.root.walk())

    def choices(self) -> list[Node]:
        box = self._box
        searches = box.in_document and "editable" in box.states
        filtered = self._left_by_a_filter() if searches else set()
        nodes = (line.node for line in self._work.snapshot.lines if line.node.key != box.key)
        fresh = [node for node in nodes if node.key not in self._known or node.key in filtered]
        # Some lists keep a few unseen options for screen readers, beside plain ones for the eye.
        roles = CHOICES if box.in_document else CHOICES | {"menu"}
        choices = [node for node in fresh if node.role in roles]
        choices = [node for node in choices if has_size(node)] or choices
        if not box.in_document:
            return choices
        if any(each.role == "option" and has_size(each) for each in choices):
            # The rows of a table behind a list are none of its options.
            return [node for node in choices if node.role not in ("row", "item")]
        if any(map(has_size, choices)):
            return choices
        roles = PRESSABLE if self.was_open else PRESSABLE | {"text"}
        # What was there before a search is no result of it.
        fresh = [node for node in fresh if not searches or node.key not in self._at_first]
        return [node for node in fresh if node.role in roles and has_size(node)] or choices

    def search_field(self) -> Node | None:
        """One that came up with the list, and has the keys."""
        field = self._work.snapshot.focused
        is_new = field and not self.was_open and field.key not in self._known
        return (
            field
            if field and is_new and self._box.in_document and "editable" in field.states
            else None
        )

    def _left_by_a_filter(self) -> set[Hashable]:
        """Of a list of plain elements that was open already."""
        now = {node.key for node in self._work.snapshot.root.walk()}
        lists = (
            {e.key for e in each.children if e.role == "clickable"} for each in self._before.walk()
        )
        return {key for keys in lists if keys - now for key in keys}


def shows_options(work: Work, roles: tuple[str, ...] = ("option", "menuitem")) -> bool:
    return any(line.node.role in roles and has_size(line.node) for line in work.snapshot.lines)
