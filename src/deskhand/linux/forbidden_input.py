"""What is never sent on the person's desktop: clipboard commands and desktop-wide shortcuts."""

from deskhand.backend.keys import Chord
from deskhand.errors import Code, ToolError
from deskhand.text import fold_label
from deskhand.tree.node import Node

_CLIPBOARD_CHORDS = {
    *((key, held) for key in "cxv" for held in ("ctrl", "ctrl+shift", "alt+ctrl+shift")),
    ("insert", "ctrl"),
    ("insert", "shift"),
    ("delete", "shift"),
}
_CLIPBOARD_COMMANDS = ("copy", "cut", "paste")
_WINDOW_MANAGER_KEYS = ("tab", "escape", " ", "`", *(f"f{number}" for number in range(1, 13)))


def check_shortcut(chord: Chord) -> None:
    held = set(chord.modifiers)
    if (chord.key, "+".join(sorted(held))) in _CLIPBOARD_CHORDS:
        raise _uses_clipboard(str(chord))
    is_desktop_wide = (
        "super" in (*held, chord.key)
        or chord.key == "print"
        or ("alt" in held and chord.key in _WINDOW_MANAGER_KEYS)
        or (held == {"ctrl", "alt"} and (len(chord.key) > 1 or chord.key in "tld"))
    )
    if is_desktop_wide:
        raise ToolError(
            Code.NOT_DELIVERED,
            f"{chord} is a desktop-wide shortcut.",
            "Use the app's own menus or shortcuts.",
        )


def check_press(node: Node) -> None:
    words = fold_label(node.name).split()
    if node.role not in ("menuitem", "button") or not words or words[0] not in _CLIPBOARD_COMMANDS:
        return
    moves_files = words[1:2] in (["to"], ["here"]) and "clipboard" not in words
    if not moves_files:
        raise _uses_clipboard("That command")


def _uses_clipboard(what: str) -> ToolError:
    return ToolError(
        Code.NOT_DELIVERED,
        f"{what} uses the person's clipboard.",
        "Read the text, then use fill or type.",
    )
