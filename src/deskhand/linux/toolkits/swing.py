"""Java's Swing, through the ATK wrapper."""

from collections.abc import Iterator

from deskhand.linux.atspi_protocol.roles import Role, State
from deskhand.linux.toolkits.base import AppIdentity, Toolkit

_LAST_IN_THE_BMP = "\uffff"


class Swing(Toolkit):
    # It names one, but the wrapper's loop never serves it.
    serves_own_socket = False

    # Its events pass through two threads, and a first dialog loads its classes.
    quiet = 0.05
    patience = 0.6

    has_wrong_roles = True
    remade_children = (Role.LIST, Role.LIST_BOX, Role.TREE, Role.TREE_ITEM)
    has_detached_headers = True

    # The wrapper answers that it has, and does nothing.
    sets_numbers = False

    def recognises(self, app: AppIdentity) -> bool:
        return app.toolkit_name == "J2SE-access-bridge"

    def corrected(self, role: int, bits: int, holders: Iterator[int]) -> tuple[int, int]:
        """A row has the role of the widget that draws it, mostly a label."""
        parent = next(holders)
        if parent in (Role.LIST, Role.LIST_BOX):
            return Role.LIST_ITEM, bits
        if parent in (Role.TREE, Role.TREE_ITEM):
            return Role.TREE_ITEM, bits
        # A combo box's open list is also a child of the window.
        if role == Role.LIST and Role.POPUP_MENU in holders:
            return Role.LIST_BOX, bits
        if role == Role.SPIN_BUTTON:
            return role, bits | State.EDITABLE
        return Role.SCROLL_PANE if role == Role.VIEWPORT else role, bits

    def makes_cells_on_demand(self, role: int, bits: int) -> bool:
        return role == Role.TABLE

    def can_set(self, text: str) -> bool:
        """The wrapper takes UTF-8 for Java's own variant of it."""
        return max(text, default="") <= _LAST_IN_THE_BMP
