"""Firefox, and other apps on Gecko."""

from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.roles import Role
from deskhand.linux.toolkits.base import Accessible, AppIdentity
from deskhand.linux.toolkits.browser import BrowserToolkit
from deskhand.tree.node import Node


class Firefox(BrowserToolkit):
    # SetTextContents answers true and does nothing.
    sets_text = "never"

    # Some widgets open by the pointer events that its action leaves out.
    page_actions_skip_pointer = True

    # It reports logical pixels, but is asked in real ones.
    hit_tests_in_screen_pixels = True

    windows_are_markup = True
    scrolled_rows_hide = True

    def recognises(self, app: AppIdentity) -> bool:
        return app.toolkit_name == "Gecko"

    def is_reload_button(self, attributes: dict[str, str]) -> bool:
        return attributes.get("id") in ("reload-button", "stop-button")

    def offers_to_stop(self, name: str, attributes: dict[str, str]) -> bool:
        return attributes["id"] == "stop-button"

    def clean_text(self, text: str) -> str:
        # It pads each character beyond the BMP with U+FEFF, to keep its UTF-16 offsets.
        return text.replace("\ufeff", "")

    async def wraps_field(self, combo: Accessible) -> bool:
        """A page's own combo box may hold more beside its entry, such as what has been chosen."""
        return (await combo.ask(calls.ATTRIBUTES) or {}).get("tag") == "menulist"

    async def shown_choice(self, options: Accessible) -> str | None:
        """The app's own lists are named by it. It may lie in a submenu, or sum up several ticks."""
        name, attributes = await options.ask_all(calls.NAME, calls.ATTRIBUTES)
        return name if name and (attributes or {}).get("tag") == "menupopup" else None

    async def role_in_frame(self, content: Accessible, role: int) -> int:
        """A page's alert or password prompt does not always have a dialog's role."""
        is_dialog = (await content.ask(calls.ATTRIBUTES) or {}).get("id") == "commonDialogWindow"
        return Role.DIALOG if is_dialog else role

    def finish_page_node(self, node: Node) -> None:
        """A time field is a plain group of its parts."""
        if node.role == "group":
            parts = [each.name if each.role == "text" else each.role for each in node.children[:3]]
            if parts == ["spinbox", ":", "spinbox"]:
                node.role = "date"

    def chooses_by_action(self, role: int, in_page: bool) -> bool:
        """It answers true for an option of a closed list, and does nothing."""
        return False
