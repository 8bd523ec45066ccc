"""What the browsers have in common."""

import asyncio
from collections.abc import Iterator

from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.roles import State, state_bits
from deskhand.linux.toolkits.base import Accessible, Toolkit


class BrowserToolkit(Toolkit):
    # They draw in other processes, and batch their updates to the tree.
    works_in_child_processes = True
    quiet = 0.05
    patience = 0.6

    stalls_when_covered = True

    # They keep nameless frames for their popups, open or not.
    has_nameless_popup_frames = True
    describes_all_menus = True

    # Their containers do not clip.
    flat_nodes_hide_children = False
    scroll_panes_hold_more = False

    pages_lie_under_tabs = False
    combo_choice = "list's selection"
    editable_combo_holds_text = True

    async def is_loading(
        self, page: Accessible | None, buttons: Iterator[tuple[str, Accessible]]
    ) -> bool:
        if page and state_bits(await page.ask(calls.STATE)) & State.BUSY:
            return True
        # Until a slow server answers, the old page stands and only the toolbar tells.
        named = list(buttons)
        markup = await asyncio.gather(*(button.ask(calls.ATTRIBUTES) for _, button in named))
        for (name, _), attributes in zip(named, markup, strict=True):
            if self.is_reload_button(attributes or {}):
                # Between two pages there is none.
                return not page or self.offers_to_stop(name, attributes)
        return False

    def is_reload_button(self, attributes: dict[str, str]) -> bool:
        """Or what takes its place while a page loads. Its name is in the person's language."""
        raise NotImplementedError

    def offers_to_stop(self, name: str, attributes: dict[str, str]) -> bool:
        raise NotImplementedError
