"""Input that is known to open a window, for where the person's focus could not be given back."""

from deskhand.backend.keys import Chord
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.node import Node

PRIVATE_DESKTOP = "use a private desktop (any --desktop name but host)"
HOW_TO_ALLOW = "`deskhand doctor --desktop host` tells them how to allow new windows."

# New, Open, Print, Save As, Preferences and Help.
_OPENING_CHORDS = {
    *((key, "ctrl") for key in "nop,"),
    *((key, "ctrl+shift") for key in "nops"),
    ("f1", ""),
}


def check_shortcut(chord: Chord) -> None:
    if (chord.key, "+".join(sorted(chord.modifiers))) in _OPENING_CHORDS:
        raise _opens_window(str(chord))


def check_press(node: Node) -> None:
    is_command = node.role in ("button", "menuitem") and not node.handle.in_page
    if is_command and node.name.endswith(("…", "...")):
        raise _opens_window(brief(node.name))


def _opens_window(what: str) -> ToolError:
    return ToolError(
        Code.NOT_DELIVERED,
        f"{what} opens a window, which under Wayland takes the person's keyboard focus.",
        f"Ask the person to open it, or {PRIVATE_DESKTOP}. {HOW_TO_ALLOW}",
    )
