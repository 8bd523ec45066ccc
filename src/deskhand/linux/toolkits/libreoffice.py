"""LibreOffice, which nests its own widgets and GTK 3's in each other."""

import asyncio
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from deskhand.backend.keys import Chord
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import Transform, origin_of
from deskhand.linux.atspi_protocol.roles import Role, State
from deskhand.linux.toolkits.base import Accessible, AppIdentity, Toolkit
from deskhand.linux.toolkits.routes import IN_BACKGROUND
from deskhand.tree.node import Node

# With a size of nothing, no shape is selected.
_POINTERS_PLACE = re.compile(r"-?[\d.,]+ / -?[\d.,]+ +0[.,]0+ x 0[.,]0+")
_FEWEST_IN_A_BAR = 5
_MOST_LISTS_KEPT = 500
_DEPTH_OF_A_LIST = 3
# Against a button's height.
_SHAPE_WITH_AN_ARROW = 1.15, 1.6
_WIDTH_OF_AN_ARROW = 0.3


class LibreOffice(Toolkit):
    has_office_model = True

    # Its updates run on timers.
    quiet = 0.04
    patience = 0.7

    # Calc's formula bar says that it is defunct, and is not.
    defunct_may_show = True

    # Version 25's grids of colours, layouts and the like.
    children_never_show = (Role.LAYERED_PANE,)

    # Calc's that take cells, while another kind of document is in front.
    hides_dialogs_for_a_while = True

    has_wrong_roles = True
    buttons_hold_their_popups = True
    placing_calls = (calls.WINDOW_EXTENTS,)
    only_compares_placing = True
    sets_text = "never"
    entries_hold_font_sizes = True
    name_box_shortcut: Chord = Chord("f5", ("ctrl", "shift"))

    # Its name box is a GTK field, but its cells and paragraphs stay selected.
    covered_routes = replace(IN_BACKGROUND, focus_by_action=False, needs_primary="within a call")

    # Its dialogs are GTK 3's.
    button_actions_can_hang = True

    def __init__(self) -> None:
        self._lists: dict[Hashable, str] = {}
        """By combo box, the path of its list."""

    def recognises(self, app: AppIdentity) -> bool:
        return app.app_name == "soffice"

    def corrected(self, role: int, bits: int, holders: Iterator[int]) -> tuple[int, int]:
        """Version 25 calls the box around an entry and its arrow a combo box too."""
        return Role.FILLER if role == Role.COMBO_BOX and bits & State.HORIZONTAL else role, bits

    def may_change_transform(self, inherited: Transform) -> bool:
        return True

    async def transform_for(
        self,
        node: Accessible,
        parent: Accessible | None,
        inherited: Transform,
        extents: Sequence[int],
        answers: Sequence[Any],
    ) -> Transform:
        """Its own widgets lie a menu bar's height below where they claim to be."""
        if not extents or not parent:
            return inherited
        unshifted = Transform(scale=inherited.scale)
        # GTK's, which are right, know where their window starts. Its own say (0, 0), or in
        # version 25 another place, all the same one.
        origin = origin_of(extents, answers[0])
        if inherited.dx or inherited.dy:
            return inherited if origin == inherited.origin else unshifted
        is_gtks = origin == inherited.origin != (0, 0)
        if not is_gtks and await node.ask(calls.ROLE) == Role.ROOT_PANE:
            holder = await parent.ask(calls.EXTENTS) or extents
            dx, dy = (round((holder[axis] - extents[axis]) * unshifted.scale) for axis in (0, 1))
            return Transform(dx, dy, inherited.scale, origin)
        return inherited

    def hands_down_transform(self, role: int) -> bool:
        """The shift that starts at a root pane must pass through GTK's widgets to its own."""
        return role == Role.ROOT_PANE

    async def read_nameless_toggle(self, node: Node, parent: Accessible) -> bool:
        """It draws a combo box as one, and keeps the real one hidden beside it."""
        beside, roles = await _first_children(parent)
        if Role.COMBO_BOX in roles:
            await self._read_as_combo_box(node, parent, beside[roles.index(Role.COMBO_BOX)])
        return True

    async def read_drawn_combo_box(self, node: Node, parent: Accessible) -> bool:
        """Version 25 gives that toggle the role and the name of the hidden one."""
        beside, roles = await _first_children(parent)
        if is_drawn := roles == [Role.TEXT, Role.COMBO_BOX, Role.COMBO_BOX]:
            await self._read_as_combo_box(node, parent, beside[1])
        return is_drawn

    async def _read_as_combo_box(self, node: Node, parent: Accessible, hidden: Accessible) -> None:
        name = await hidden.ask(calls.NAME)
        node.role, node.value = "combobox", "" if name == node.name else name
        node.value = node.value or await self._choice_in_list(node, parent)
        node.states.discard("checked")

    async def _choice_in_list(self, box: Node, parent: Accessible) -> str:
        """Only its list knows, and that is in no tree until it has been open once."""
        if box.bounds and box.bounds.width < 2 * box.bounds.height:
            return ""  # It is only the arrow beside an entry, which has the value.
        if "checked" in box.states and (opened := await _open_list(parent)):
            self._lists[box.key] = opened
            if len(self._lists) > _MOST_LISTS_KEPT:
                del self._lists[next(iter(self._lists))]
        if not (path := self._lists.get(box.key)):
            box.note = "value unseen until opened"
            return ""
        chosen = await parent.at(path).ask(calls.SELECTED_CHILD)
        is_known = chosen and chosen[1] != calls.NULL_PATH
        return (is_known and await parent.at(chosen[1]).ask(calls.NAME)) or ""

    async def has_true_cells(self, table: Node, ref: Accessible) -> bool:
        """The preview of a text import keeps each cell as it first was, by its index."""
        attributes, width = await ref.ask_all(calls.ATTRIBUTES, calls.COLUMN_COUNT)
        if attributes or not width:  # GTK's own name their toolkit.
            return True
        places = (0, 0), (0, width - 1), (1, 0)
        found = await ref.ask_all(*(calls.cell_at(*each) for each in places))
        cells = [ref.at(each[1]) for each in found if each and each[1] != calls.NULL_PATH]
        if len(cells) < len(places) or await cells[0].ask(calls.NAME) != "":
            return True
        boxes = await asyncio.gather(*(each.ask(calls.EXTENTS) for each in cells))
        corner, beside, below = (box[1] if box else 0 for box in boxes)
        if corner == beside < below:
            table.note = "may not follow changes of the options"
            return True
        table.unread = "its cells, which LibreOffice has not brought up to date"
        return False

    def finish_group(self, group: Node, role: int) -> None:
        if role == Role.FILLER and len(group.children) >= _FEWEST_IN_A_BAR:
            # The buttons beside Calc's tabs.
            group.role = "toolbar" if all(e.role == "button" for e in group.children) else "group"
        elif role == Role.SPLIT_PANE and any(map(_is_bar_of_decks, group.walk())):
            texts = (each.name for each in group.walk() if each.role == "text")
            group.role, group.name = "sidebar", next(texts, "")
        elif role == Role.STATUS_BAR:
            group.children = [e for e in group.children if not _POINTERS_PLACE.fullmatch(e.name)]
        elif len(group.children) == 2:
            _name_sidebars_pair(*group.children)

    def finish_toolbar(self, toolbar: Node, bus_name: str) -> None:
        controls = [each for each in toolbar.walk() if each.actionable]
        # It makes its sidebar's tabs anew at every edit, each alone in a toolbar of its name.
        if len(controls) == 1 and toolbar.name:
            controls[0].key = (bus_name, toolbar.name)
        _name_the_name_box(toolbar)
        toolbar.children = [part for each in toolbar.children for part in _with_arrow(each)]


async def _first_children(parent: Accessible) -> tuple[list[Accessible], list[int]]:
    """With their roles."""
    children = [parent.at(path) for _, path in (await parent.ask(calls.CHILDREN) or ())[:3]]
    return children, await asyncio.gather(*(each.ask(calls.ROLE) for each in children))


async def _open_list(within_app: Accessible) -> str | None:
    """The path of the table in a combo box's popup."""
    for _, path in await within_app.at(calls.ROOT_PATH).ask(calls.CHILDREN) or ():
        if await within_app.at(path).ask(calls.ROLE) != Role.WINDOW:
            continue
        for _ in range(_DEPTH_OF_A_LIST):
            _, path = await within_app.at(path).ask(calls.child_at(0)) or (None, calls.NULL_PATH)
            if path == calls.NULL_PATH:
                break
            if await within_app.at(path).ask(calls.ROLE) == Role.TABLE:
                return str(path)
    return None


def _with_arrow(button: Node) -> list[Node]:
    """Its own toolbars' buttons are about square, and only their width tells of an arrow."""
    box = button.handle.rect
    if not (box and button.bounds == box and button.role in ("button", "toggle") and button.name):
        return [button]
    low, high = _SHAPE_WITH_AN_ARROW
    if not low < box.width / box.height < high:
        return [button]
    width = round(box.height * _WIDTH_OF_AN_ARROW)
    arrow = Node((button.key, "arrow"), "button", f"{button.name} arrow")
    arrow.states = button.states & {"disabled"}
    arrow.handle = button.handle._replace(role=Role.MENU_BUTTON)
    arrow.bounds = box._replace(x=box.right - width, width=width)
    return [button, arrow]


def _name_sidebars_pair(first: Node, second: Node) -> None:
    """It calls every button's arrow "Menu", and leaves the boxes for a font unnamed."""
    box = second.handle and second.handle.rect
    if (first.role, second.role) == ("button", "toggle") and box and box.width < 0.7 * box.height:
        second.key, second.name = (first.key, "arrow"), f"{first.name} arrow"
    elif first.role == second.role == "toolbar":
        boxes = [[each for each in bar.walk() if each.actionable] for bar in (first, second)]
        if all([each.role for each in its] == ["entry", "combobox"] for its in boxes):
            for its, name in zip(boxes, ("Font Name", "Font Size"), strict=True):
                for each in its:
                    each.hint = each.hint or name


def _name_the_name_box(toolbar: Node) -> None:
    """Only Calc's formula bar starts with a box that has no name, and ends with a wider panel."""
    if not toolbar.children:
        return
    first, last = toolbar.children[0], toolbar.children[-1]
    is_wider = first.bounds and last.bounds and last.bounds.width > first.bounds.width
    if is_wider and not last.actionable and not any(e.name or e.hint for e in first.walk()):
        for each in first.walk():
            each.hint = "Name Box" if each.role == "entry" else ""


def _is_bar_of_decks(node: Node) -> bool:
    """Each of the sidebar's tabs is a toolbar of its own."""
    tabs = [each.bounds for each in node.children if each.role == "toolbar" and each.bounds]
    return len(tabs) > 2 and len({each.x for each in tabs}) == 1
