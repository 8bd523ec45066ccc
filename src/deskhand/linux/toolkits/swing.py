"""Java's Swing, through the ATK wrapper."""

from deskhand.linux.atspi_protocol.roles import Role
from deskhand.linux.toolkits.base import AppIdentity, Toolkit


class Swing(Toolkit):
    # It names one, but the wrapper's loop never serves it.
    serves_own_socket = False

    corrects_roles = True
    remade_children = (Role.LIST, Role.TREE, Role.TREE_ITEM)
    header_height = 60

    def recognises(self, app: AppIdentity) -> bool:
        return app.toolkit_name == "J2SE-access-bridge"

    def true_role(self, role: int, parent_role: int) -> int:
        """A row has the role of the widget that draws it, mostly a label."""
        if parent_role == Role.LIST:
            return Role.LIST_ITEM
        if parent_role in (Role.TREE, Role.TREE_ITEM):
            return Role.TREE_ITEM
        return Role.SCROLL_PANE if role == Role.VIEWPORT else role

    def makes_cells_on_demand(self, role: int, bits: int) -> bool:
        return role == Role.TABLE
