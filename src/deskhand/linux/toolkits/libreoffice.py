"""LibreOffice, which nests its own widgets and GTK 3's in each other."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from deskhand.backend.keys import Chord
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import Transform, origin_of
from deskhand.linux.atspi_protocol.roles import Role
from deskhand.linux.toolkits.base import Accessible, AppIdentity, Toolkit
from deskhand.linux.toolkits.routes import IN_BACKGROUND
from deskhand.tree.node import Node

_FEWEST_IN_A_BAR = 5


class LibreOffice(Toolkit):
    has_office_model = True

    # Its updates run on timers.
    quiet = 0.04
    patience = 0.7

    # Calc's formula bar says that it is defunct, and is not.
    defunct_may_show = True

    placing_calls = (calls.WINDOW_EXTENTS,)
    only_compares_placing = True
    sets_text = "never"
    entries_hold_font_sizes = True
    name_box_shortcut: Chord = Chord("f5", ("ctrl", "shift"))

    # Its name box is a GTK field, but its cells and paragraphs stay selected.
    covered_routes = replace(IN_BACKGROUND, focus_by_action=False, needs_primary="within a call")

    # Its dialogs are GTK 3's.
    button_actions_can_hang = True

    def recognises(self, app: AppIdentity) -> bool:
        return app.app_name == "soffice"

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
        beside = [parent.at(path) for _, path in (await parent.ask(calls.CHILDREN) or ())[:3]]
        roles = await asyncio.gather(*(each.ask(calls.ROLE) for each in beside))
        if Role.COMBO_BOX in roles:
            hidden = beside[roles.index(Role.COMBO_BOX)]
            node.role, node.value = "combobox", await hidden.ask(calls.NAME) or ""
            node.states.discard("checked")
        return True

    def finish_group(self, group: Node, role: int) -> None:
        if role == Role.FILLER and len(group.children) >= _FEWEST_IN_A_BAR:
            # The buttons beside Calc's tabs.
            group.role = "toolbar" if all(e.role == "button" for e in group.children) else "group"
        elif role == Role.SPLIT_PANE and any(map(_is_bar_of_decks, group.walk())):
            texts = (each.name for each in group.walk() if each.role == "text")
            group.role, group.name = "sidebar", next(texts, "")

    def finish_toolbar(self, toolbar: Node, bus_name: str) -> None:
        """It makes its sidebar's buttons anew at every edit, each alone in a toolbar."""
        controls = [each for each in toolbar.walk() if each.actionable]
        if len(controls) == 1:
            controls[0].key = (bus_name, toolbar.name)


def _is_bar_of_decks(node: Node) -> bool:
    """Each of the sidebar's tabs is a toolbar of its own."""
    tabs = [each.bounds for each in node.children if each.role == "toolbar" and each.bounds]
    return len(tabs) > 2 and len({each.x for each in tabs}) == 1
