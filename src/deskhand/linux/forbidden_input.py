"""What is never sent on the person's desktop: clipboard commands and desktop-wide shortcuts."""

import re
from functools import cache
from pathlib import Path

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
_ACCESS_KEY = re.compile(r"\([_&]?\w\)")
_CLIPBOARD_ACCELERATOR = re.compile(r"(<primary>|<control>|ctrl\+|strg\+)[cxv]")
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


def check_accelerator(bindings: str) -> None:
    """A menu item's keys give it away in any language: `<Primary>v` in GTK, `Strg+V` in Qt."""
    if _CLIPBOARD_ACCELERATOR.fullmatch(bindings.rpartition(";")[2].casefold()):
        raise _uses_clipboard("That command")


def _is_english_command(label: str) -> bool:
    words = fold_label(label).split()
    moves_files = words[1:2] in (["to"], ["here"]) and "clipboard" not in words
    return bool(words) and words[0] in _CLIPBOARD_COMMANDS and not moves_files


def _is_translated_command(node: Node, locale: AppLocale) -> bool:
    """A browser or an office suite can have another language than its environment gives it."""
    label = _plain(node.name)
    # "Copy to…" asks for a folder, and "Insert…" for what.
    asks_more = fold(node.name).endswith("...")
    is_command = node.role == "menuitem" or any(e.role == "toolbar" for e in node.ancestors())
    beside = {label, *(_plain(each.name) for each in (node.parent or node).children)}
    spoken = {re.split(r"[-_.@]", each)[0] for each in locale.languages}
    for language, (copies, pastes, inserts) in _clipboard_words().items():
        if language not in spoken and not (is_command and beside & {*copies, *pastes, *inserts}):
            continue
        if any(has_verb(label, verb) for verb in (pastes if asks_more else (*copies, *pastes))):
            return True
        if label in inserts and is_command and not asks_more:
            return True
        if any(has_verb(label, verb) for verb in inserts) and _WHAT_IS_PASTED.search(label):
            return True
    return False


def _plain(label: str) -> str:
    return fold_label(_ACCESS_KEY.sub("", label))


@cache
def _clipboard_words() -> dict[str, list[list[str]]]:
    lines = Path(__file__).with_name("clipboard_words.txt").read_text("utf-8").splitlines()
    rows = ([each.strip() for each in line.split("|")] for line in lines if line[0] != "#")
    return {name: [each.split("; ") if each else [] for each in words] for name, *words in rows}


def _uses_clipboard(what: str) -> ToolError:
    return ToolError(
        Code.NOT_DELIVERED,
        f"{what} uses the person's clipboard.",
        "Read the text, then use fill or type.",
    )
