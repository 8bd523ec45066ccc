"""Which way each kind of input takes to each toolkit, and what is never sent.

An accessibility action is used where it is known to be both true and quiet. Everything else is real
input: on the person's desktop, from the agent's own keyboard and pointer.
"""

from dataclasses import dataclass, replace
from typing import Literal

from deskhand.backend.keys import Chord
from deskhand.linux.atspi.toolkits import CHROMIUM, FIREFOX, GTK3, GTK4, LIBREOFFICE, QT, Toolkit
from deskhand.text import fold_label
from deskhand.tree.node import PRESSABLE, Node


@dataclass(frozen=True)
class Routes:
    pressed_by_action: frozenset[str] = frozenset()
    """Roles whose own action stands in for a click. In web pages it always does."""

    focus_by_action: bool = True
    """Or else a field is focused by a click."""

    keys: Literal["real", "sent"] = "real"

    needs_primary: Literal["never", "within a call", "between calls too"] = "never"
    """A GTK field drops its selection when the person gets PRIMARY back."""

    spares_clipboard: bool = False

    has_devices: bool = True
    """Whether the window can get keys and clicks at all."""


IN_FRONT = Routes()

_COVERED = {
    # GrabFocus raises the window. A button's action hangs the app if it opens a dialog.
    GTK3: Routes(focus_by_action=False, needs_primary="between calls too"),
    # Its actions play a quarter-second animation, within which a second press is dropped.
    GTK4: Routes(focus_by_action=False, needs_primary="between calls too"),
    # It reads real keys with the person's Shift and Ctrl, but sent ones with their own.
    QT: Routes(keys="sent"),
    CHROMIUM: Routes(),
    FIREFOX: Routes(),
    # Its name box is a GTK field, but its cells and paragraphs stay selected.
    LIBREOFFICE: Routes(focus_by_action=False, needs_primary="within a call"),
}

# With no device to use, an action is the only way. That leaves out what could hang the app.
_SAFE_ACTIONS = {
    GTK3: {"checkbox", "radio", "toggle"},
    LIBREOFFICE: {"checkbox", "radio", "toggle"},
}


def in_background(toolkit: Toolkit | None, on_screen: bool) -> Routes:
    """`toolkit` is None for a window with no tree."""
    routes = replace(_COVERED[toolkit] if toolkit else Routes(), spares_clipboard=True)
    if on_screen or not toolkit:
        return routes
    roles = frozenset(_SAFE_ACTIONS.get(toolkit, PRESSABLE))
    return replace(routes, pressed_by_action=roles, focus_by_action=False, has_devices=False)


_CLIPBOARD_CHORDS = {
    *((key, held) for key in "cxv" for held in ("ctrl", "ctrl+shift", "alt+ctrl+shift")),
    *(("insert", "ctrl"), ("insert", "shift"), ("delete", "shift")),
}
_CLIPBOARD_COMMANDS = ("copy", "cut", "paste")
_WINDOW_MANAGER_KEYS = ("tab", "escape", " ", "`", *(f"f{number}" for number in range(1, 13)))
_USE_FILL = "uses the person's clipboard. Read the text, then use fill or type"


def why_not_in_background(chord: Chord) -> str | None:
    held = set(chord.modifiers)
    if (chord.key, "+".join(sorted(held))) in _CLIPBOARD_CHORDS:
        return f"{chord} {_USE_FILL}"
    is_desktop_wide = (
        "super" in (*held, chord.key)
        or chord.key == "print"
        or ("alt" in held and chord.key in _WINDOW_MANAGER_KEYS)
        or (held == {"ctrl", "alt"} and (len(chord.key) > 1 or chord.key in "tld"))
    )
    if is_desktop_wide:
        return f"{chord} is a desktop-wide shortcut. Use the app's own menus or shortcuts"
    return None


def why_not_pressed_in_background(node: Node) -> str | None:
    words = fold_label(node.name).split()
    if node.role not in ("menuitem", "button") or not words or words[0] not in _CLIPBOARD_COMMANDS:
        return None
    moves_files = words[1:2] in (["to"], ["here"]) and "clipboard" not in words
    return None if moves_files else f"That command {_USE_FILL}"
