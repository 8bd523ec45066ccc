"""GTK 4, with libadwaita."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.roles import Role, State
from deskhand.linux.locales import AppLocale
from deskhand.linux.toolkits.base import Accessible, AppIdentity, Toolkit
from deskhand.linux.toolkits.gtk4_padding import restore_padding
from deskhand.linux.toolkits.routes import IN_BACKGROUND
from deskhand.tree.node import Node

_WIDGET_CLASS = re.compile(r"(Gtk|Adw|Gdk|Hdy)[A-Z]\w+")
_ANY_CLASS = re.compile(r"([A-Z][a-z0-9]+){2,}")
_DOUBLED = re.compile(r"(.{1,60}) \1")
_PRESS_SECONDS = 0.25
_EARLY_VERSION = re.compile(r"4\.\d\.")
_PLAIN = (Role.PANEL, Role.FILLER, Role.DIALOG, Role.LIST_BOX)
_LIST_PARTS = (Role.TABLE, Role.CELL, Role.ROW, Role.LIST_ITEM, Role.FILLER)


@cache
def _tab_names() -> set[str]:
    """What a notebook calls each of its tabs."""
    return {"Tab", *AppLocale.of().gtk_words("Tab")}


class Gtk4(Toolkit):
    # In 4.8, only windows are SHOWING.
    shown = State.VISIBLE

    # On the screen, 4.18 puts everything at (0, 0). A popover's extents leave out where it was
    # really placed.
    extents_call = calls.WINDOW_EXTENTS
    has_relative_extents = True
    has_popovers = True
    new_widgets_are_flat = True

    # It has no socket of its own, so each call costs it several times what it costs others. Its
    # cache works the values out afresh.
    has_bulk_cache = True

    has_wrong_roles = True
    recycles_list_items = True
    pages_lie_under_tabs = False
    reveals_hidden_text = True
    combo_choice = "children"
    grabs_focus = False
    folders_spring_open = True

    # Its actions play a quarter-second animation, within which a second press is dropped.
    covered_routes = replace(
        IN_BACKGROUND, focus_by_action=False, needs_primary="between calls too"
    )

    # A switch flips when its animation ends: if covered, whenever the person next looks.
    roles_that_wait_for_frames = frozenset({"checkbox"})

    # Until it is next drawn, the old page would read as the new one.
    tabs_wait_for_frames = True

    # Their actions, where they have any, open a row or edit it. A click would select it.
    selected_by_holder = (Role.TAB, Role.LIST_ITEM)

    # It marks neither a menu bar's items, nor the toggle inside a menu button.
    unmarked_menu_holders = (Role.MENU_BAR, Role.BUTTON)

    _named_by_class: tuple[int, ...] = (Role.FILLER, Role.LIST, Role.TEXT)

    def recognises(self, app: AppIdentity) -> bool:
        return app.toolkit_name.lower() == "gtk" and not app.version.startswith(("2.", "3."))

    def is_popover(self, role: int, raw_name: str, fits_a_popup: bool = False) -> bool:
        """Newer versions name no class, so that only its size gives a plain one away."""
        is_named = raw_name.endswith(("Popover", "PopoverMenu"))
        return role == Role.MENU or is_named or (fits_a_popup and role in _PLAIN)

    def corrected(self, role: int, bits: int, holders: Iterator[int]) -> tuple[int, int]:
        """A grid view is a list of items, and a column's title is a button that sorts."""
        if role not in _LIST_PARTS:
            return role, bits
        holder = next(holders)
        if role == Role.TABLE:
            return Role.LIST, bits
        if role == Role.FILLER:
            return Role.BUTTON if holder == Role.SECTION else role, bits
        if role == Role.ROW and holder == Role.TREE_TABLE:
            return Role.SECTION, bits
        if holder == Role.LIST and bits & State.FOCUSABLE:
            # In 4.8, it is selectable only once the selection has changed.
            return Role.LIST_ITEM if role == Role.CELL else role, bits | State.SELECTABLE
        return role, bits

    def finish_tree(self, root: Node) -> None:
        _drop_tooltip(root)
        restore_padding(root)
        for node in root.walk():
            for button in node.children if node.role == "combobox" else ():
                if button.role == "toggle":
                    button.name = ""  # It repeats the label, and what it holds is the choice.

    def clean_name(self, role: int, name: str) -> str:
        if role == Role.ROW:
            return ""  # It would leave out all but the first cell.
        # An unnamed widget gives its class, and a button says its label twice, once with its
        # mnemonic.
        if role != Role.LABEL:
            is_container = role in self._named_by_class
            if (_ANY_CLASS if is_container else _WIDGET_CLASS).fullmatch(name):
                return ""
            if role == Role.TAB and name in _tab_names():
                return ""
            if doubled := _DOUBLED.fullmatch(name) or _DOUBLED.fullmatch(name.replace("_", "", 1)):
                return doubled[1]
        return super().clean_name(role, name)

    async def let_button_come_up(self, button: Accessible) -> None:
        """It shows the button held down for a moment, and only then tells the app."""
        await asyncio.sleep(_PRESS_SECONDS)


class EarlyGtk4(Gtk4):
    """Before 4.10."""

    hit_tests_tell_what_shows = True

    _named_by_class = (*Gtk4._named_by_class, Role.LIST_ITEM, Role.CELL, Role.TOOL_BAR, Role.ENTRY)

    def recognises(self, app: AppIdentity) -> bool:
        return super().recognises(app) and bool(_EARLY_VERSION.match(app.version))

    def finish_tree(self, root: Node) -> None:
        _drop_tooltip(root)
        for node in root.walk():
            if node.role == "button" and any(each.handle.in_popup for each in node.children):
                node.name = node.name or node.hint  # Or its open menu would name it.


class Nautilus(Gtk4):
    # It shows a folder as empty, and adds its files on a timer of 100 ms.
    quiet = 0.18
    patience = 0.6

    def recognises(self, app: AppIdentity) -> bool:
        return super().recognises(app) and app.app_name.lower().endswith("nautilus")

    def finish_tree(self, root: Node) -> None:
        """Newer versions name a place in the sidebar by its tooltip, such as a bookmark's path."""
        super().finish_tree(root)
        for item in (each for each in root.walk() if each.role == "item" and each.name):
            labels = [each.name for each in item.walk() if each.role == "text" and each.name]
            if len(labels) == 1 and labels[0] != item.name:
                item.name, item.hint = labels[0], item.name


class EarlyNautilus(Nautilus, EarlyGtk4):
    pass


def _drop_tooltip(window: Node) -> None:
    """It passes for a text in the window's corner, over what is there."""
    if window.handle.parent:
        return
    placed = [(each.bounds, each) for each in window.children if each.bounds]
    for box, node in sorted(placed, key=lambda pair: pair[0].area):
        covers = any(box.overlap(other) for other, each in placed if each is not node)
        if covers and [e.role for e in node.walk() if e.role != "group"] == ["text"]:
            window.children.remove(node)
            return
