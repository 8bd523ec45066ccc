"""What is never sent on the person's desktop: clipboard commands and desktop-wide shortcuts."""

import re

from deskhand.backend.keys import Chord
from deskhand.errors import Code, ToolError
from deskhand.linux.locales import AppLocale, has_verb
from deskhand.text import fold, fold_label
from deskhand.tree.node import Node

_CLIPBOARD_CHORDS = {
    *((key, held) for key in "cxv" for held in ("ctrl", "ctrl+shift", "alt+ctrl+shift")),
    ("insert", "ctrl"),
    ("insert", "shift"),
    ("delete", "shift"),
}
_CLIPBOARD_COMMANDS = ("copy", "cut", "paste")
# As in Paste Special, Paste as Plain Text and Paste from Clipboard.
_WHAT_IS_PASTED = re.compile(
    r"text\b|tekst\b|format|formát|inhalte|zwischenablage|ordner| und |speci|jinak|schránk"
    r"|udklip|текст\b|формат|как|спеці|буфер"
)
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


def check_press(node: Node, pid: int = 0) -> None:
    if node.role not in ("menuitem", "button"):
        return
    if _is_english_command(node.name) or _is_translated_command(node, AppLocale.of(pid)):
        raise _uses_clipboard("That command")


def _is_english_command(label: str) -> bool:
    words = fold_label(label).split()
    moves_files = words[1:2] in (["to"], ["here"]) and "clipboard" not in words
    return bool(words) and words[0] in _CLIPBOARD_COMMANDS and not moves_files


def _is_translated_command(node: Node, locale: AppLocale) -> bool:
    verbs = locale.gtk_labels
    label = fold_label(node.name)
    # "Copy to…" asks for a folder.
    asks_more = fold(node.name).endswith("...")
    if not asks_more and any(has_verb(label, verb) for verb in verbs("Cu_t", "_Copy")):
        return True
    for verb in (each for each in verbs("_Paste") if has_verb(label, each)):
        # German, Russian and others have one word for Paste and Insert.
        if not any(has_verb(each, verb) for each in verbs("Insert _Emoji")):
            return True
        is_command = node.role == "menuitem" or any(e.role == "toolbar" for e in node.ancestors())
        if (label == verb and is_command and not asks_more) or _WHAT_IS_PASTED.search(label):
            return True
    return False


def _uses_clipboard(what: str) -> ToolError:
    return ToolError(
        Code.NOT_DELIVERED,
        f"{what} uses the person's clipboard.",
        "Read the text, then use fill or type.",
    )
