"""GTK 3."""

from dataclasses import replace

from deskhand.linux.atspi_protocol.roles import Role
from deskhand.linux.toolkits.base import Toolkit
from deskhand.linux.toolkits.routes import IN_BACKGROUND
from deskhand.tree.node import Node


class Gtk3(Toolkit):
    # A widget's state says that it shows only once it has been laid out.
    announces_showing_early = True

    # GrabFocus raises the window.
    covered_routes = replace(
        IN_BACKGROUND, focus_by_action=False, needs_primary="between calls too"
    )

    # It serves no more calls on a line while one of them is inside `dialog.run()`.
    button_actions_can_hang = True

    # Their actions, where they have any, open a row or edit it. A click would select it.
    selected_by_holder = (Role.TAB, Role.LIST_ITEM)

    def chooses_by_action(self, role: int, in_page: bool) -> bool:
        return in_page or role == Role.MENU_ITEM

    def finish_popover(self, popover: Node) -> None:
        """Its menu entries draw ticks that they do not report, and pass for real boxes."""
        boxes = [each for each in popover.walk() if each.role in ("checkbox", "radio")]
        for box in boxes if all("checked" not in each.states for each in boxes) else ():
            box.note = "may be ticked: take a screenshot"
            box.states.add("untold")
