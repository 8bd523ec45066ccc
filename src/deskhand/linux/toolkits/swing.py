"""Java's Swing, through the ATK wrapper."""

from collections.abc import Iterator, Sequence
from typing import Any

from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import Transform
from deskhand.linux.atspi_protocol.roles import Role, State
from deskhand.linux.toolkits.base import Accessible, AppIdentity, Toolkit

_LAST_IN_THE_BMP = "\uffff"
# No role of AT-SPI, so a plain group: the field within it is what takes the focus and the keys.
_SPINNER = -1
_IN_MENUS = {
    Role.MENU: Role.MENU,
    Role.MENU_ITEM: Role.MENU_ITEM,
    Role.CHECK_BOX: Role.CHECK_MENU_ITEM,
    Role.RADIO: Role.RADIO_MENU_ITEM,
}


class Swing(Toolkit):
    # It names one, but the wrapper's loop never serves it.
    serves_own_socket = False

    # Its events pass through two threads, and a first dialog loads its classes.
    quiet = 0.05
    patience = 0.6

    has_wrong_roles = True
    remade_children = (Role.LIST, Role.LIST_BOX, Role.TREE, Role.TREE_ITEM)
    has_detached_headers = True
    drops_astral_texts = True

    # The wrapper adds a listener to the column's one renderer for each, and never removes it.
    cells_are_costly = True

    draws_menus_inside = True
    items_start_at_their_menu = True
    placing_calls = (calls.ROLE,)

    # The wrapper answers that it has, and does nothing.
    sets_numbers = False

    def recognises(self, app: AppIdentity) -> bool:
        return app.toolkit_name == "J2SE-access-bridge"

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
        """For the items of a menu that is drawn within the window."""
        if not (parent and answers[0] in _IN_MENUS):
            return inherited
        if await parent.ask(calls.ROLE) != Role.POPUP_MENU:
            return inherited
        popup, own = await parent.ask(calls.EXTENTS), await node.ask(calls.EXTENTS_IN_PARENT)
        if not (popup and own and extents):
            return inherited
        dx, dy = (round((popup[i] + own[i] - extents[i]) * inherited.scale) for i in (0, 1))
        return inherited.moved(dx, dy)

    def hands_down_transform(self, role: int) -> bool:
        return False

    def corrected(self, role: int, bits: int, holders: Iterator[int]) -> tuple[int, int]:
        """A row has the role of the widget that draws it, mostly a label."""
        parent = next(holders)
        if parent in (Role.LIST, Role.LIST_BOX):
            return Role.LIST_ITEM, bits
        if parent in (Role.TREE, Role.TREE_ITEM):
            return Role.TREE_ITEM, bits
        if parent in (Role.MENU_BAR, Role.MENU, Role.POPUP_MENU) and role in _IN_MENUS:
            # An open menu says that it is checked.
            return _IN_MENUS[role], bits & ~State.CHECKED if role == Role.MENU else bits
        # A combo box's open list is also a child of the window.
        if role == Role.LIST and Role.POPUP_MENU in holders:
            return Role.LIST_BOX, bits
        if role == Role.SPIN_BUTTON:
            return _SPINNER, bits
        if role == Role.TEXT and next(holders, None) == _SPINNER:
            return Role.SPIN_BUTTON, bits
        return Role.SCROLL_PANE if role == Role.VIEWPORT else role, bits

    def makes_cells_on_demand(self, role: int, bits: int) -> bool:
        return role == Role.TABLE

    def can_set(self, text: str) -> bool:
        """The wrapper takes UTF-8 for Java's own variant of it."""
        return max(text, default="") <= _LAST_IN_THE_BMP
