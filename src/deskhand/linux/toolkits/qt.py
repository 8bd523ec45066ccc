"""Qt 5 and Qt 6."""

import asyncio
from dataclasses import replace

from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.roles import Role, State, state_bits
from deskhand.linux.toolkits.base import Accessible, AppIdentity, Toolkit
from deskhand.linux.toolkits.routes import IN_BACKGROUND

_PRESS_POLL_SECONDS, _MOST_PRESS_POLLS = 0.02, 50


class Qt(Toolkit):
    completions_are_no_menu = True
    # It never says, and an action would go right through a modal dialog.
    reports_modality = False

    has_orphan_menus = True
    has_useful_popup_names = False
    every_widget_clips = True
    submenus_are_items = True

    # It has no label of its own for a group's title.
    names_are_group_titles = True

    toggling_cells_are_checkboxes = False
    combo_choice = "name"
    spins_dates = True

    # A new value sends `valueChanged`, but players seek on `sliderMoved` or `sliderReleased`.
    sliders_need_pointer = True

    # Setting the text whole skips `textEdited`, and marks a document as unmodified.
    sets_text = "delete and insert"

    # One-line fields would show the text, but send `textEdited` only for keys.
    line_edits_need_keys = True

    # It reads real keys with the person's Shift and Ctrl, but sent ones with their own.
    covered_routes = replace(IN_BACKGROUND, keys="sent")

    def recognises(self, app: AppIdentity) -> bool:
        return app.toolkit_name == "Qt"

    def clean_name(self, role: int, name: str) -> str:
        if role in (Role.MENU_ITEM, Role.MENU):
            return name.partition("\t")[0]  # Its context menus put the shortcut there.
        return super().clean_name(role, name)

    def text_length(self, text: str) -> int:
        return len(text.encode("utf-16-le")) // 2

    async def let_button_come_up(self, button: Accessible) -> None:
        """It shows the button held down for a moment, and only then tells the app."""
        for _ in range(_MOST_PRESS_POLLS):
            if not state_bits(await button.ask(calls.STATE)) & State.PRESSED:
                break
            await asyncio.sleep(_PRESS_POLL_SECONDS)
