"""GTK 2, through GAIL."""

from collections.abc import Iterator

from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.roles import Role, State
from deskhand.linux.toolkits.base import Accessible, AppIdentity
from deskhand.linux.toolkits.gtk3 import Gtk3
from deskhand.tree.node import Node

_WIDEST_DOCK = 400


class Gtk2(Gtk3):
    # An expander turns its arrow for 100 ms, with no event, before its content shows.
    quiet = 0.12

    has_wrong_roles = True
    popups_never_show = True

    # A tab that shows only an icon has no size, and none says that it is selected.
    flat_nodes_hide_children = False
    pages_lie_under_tabs = False

    def recognises(self, app: AppIdentity) -> bool:
        return app.toolkit_name == "GAIL"

    def corrected(self, role: int, bits: int, holders: Iterator[int]) -> tuple[int, int]:
        if role == Role.MENU and next(holders) in (Role.MENU_BAR, Role.MENU):
            return role, bits | State.SELECTABLE
        return role, bits

    def finish_group(self, group: Node, role: int) -> None:
        """A dock is a narrow page under a tab of the main window."""
        _, *holders = (each.role for each in group.handle.lineage())
        is_narrow = group.bounds and group.bounds.width <= _WIDEST_DOCK
        if is_narrow and holders[:1] == [Role.TAB] and Role.DIALOG not in holders:
            first = next((each for each in group.walk() if each.role != "group"), group)
            group.role, group.name = "sidebar", first.name if first.role == "text" else ""

    async def read_nameless_toggle(self, node: Node, parent: Accessible) -> bool:
        """A tool's tooltip is on its holder, and goes on to explain it."""
        node.hint = node.hint or (await parent.ask(calls.DESCRIPTION) or "").partition(":")[0]
        return True
