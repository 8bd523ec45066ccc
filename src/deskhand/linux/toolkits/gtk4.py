"""GTK 4, with libadwaita."""

import asyncio
import re
from dataclasses import replace

from deskhand.linux.atspi_protocol.roles import Role, State
from deskhand.linux.toolkits.base import Accessible, AppIdentity, Toolkit
from deskhand.linux.toolkits.routes import IN_BACKGROUND

_WIDGET_CLASS = re.compile(r"(Gtk|Adw|Gdk|Hdy)[A-Z]\w+")
_ANY_CLASS = re.compile(r"([A-Z][a-z0-9]+){2,}")
_DOUBLED = re.compile(r"(.{1,60}) \1")
_PRESS_SECONDS = 0.25


class Gtk4(Toolkit):
    # Only windows are SHOWING.
    shown = State.VISIBLE

    # Extents are relative to the window, whatever is asked for, and a popover's leave out where it
    # was really placed.
    has_relative_extents = True
    has_popovers = True
    new_widgets_are_flat = True

    # It has no socket of its own, so each call costs it several times what it costs others. Its
    # cache works the values out afresh.
    has_bulk_cache = True

    pages_lie_under_tabs = False
    reveals_hidden_text = True
    combo_choice = "children"
    grabs_focus = False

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

    def recognises(self, app: AppIdentity) -> bool:
        return app.toolkit_name.lower() == "gtk" and not app.version.startswith(("2.", "3."))

    def is_popover(self, role: int, raw_name: str) -> bool:
        return role == Role.MENU or raw_name.endswith(("Popover", "PopoverMenu"))

    def clean_name(self, role: int, name: str) -> str:
        # An unnamed widget gives its class, and a button says its label twice, once with its
        # mnemonic.
        if role != Role.LABEL:
            is_container = role in (Role.FILLER, Role.LIST, Role.TEXT)
            if (_ANY_CLASS if is_container else _WIDGET_CLASS).fullmatch(name):
                return ""
            if role == Role.TAB and name == "Tab":
                return ""
            if doubled := _DOUBLED.fullmatch(name) or _DOUBLED.fullmatch(name.replace("_", "", 1)):
                return doubled[1]
        return super().clean_name(role, name)

    async def let_button_come_up(self, button: Accessible) -> None:
        """It shows the button held down for a moment, and only then tells the app."""
        await asyncio.sleep(_PRESS_SECONDS)
