"""How each toolkit departs from AT-SPI, as measured."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from deskhand.linux.atspi.roles import Role, State


@dataclass(frozen=True)
class Toolkit:
    name: str

    shown: int = State.SHOWING
    """The state that a node has while it is on screen."""

    browser: bool = False
    """Draws in other processes, and its containers do not clip."""

    sets_text: Literal["whole", "delete and insert", "never"] = "whole"
    """How a field's text can be replaced so that the app's own handlers run."""

    quiet: float = 0.02
    """Seconds of silence after which it has settled."""

    patience: float = 0.25
    """Seconds after which no reaction is going to come."""


GTK3 = Toolkit("GTK 3")

# Only windows are SHOWING. Extents are relative to the window, whatever is asked for, and a
# popover's leave out where it was really placed. An entry gives out the text that it hides.
GTK4 = Toolkit("GTK 4", shown=State.VISIBLE)

# Setting the text whole skips `textEdited`, and marks a document as unmodified.
QT = Toolkit("Qt", sets_text="delete and insert")

# It has no EditableText, and batches its updates to the tree.
CHROMIUM = Toolkit("Chromium", browser=True, sets_text="never", quiet=0.05, patience=0.6)

# SetTextContents answers true and does nothing.
FIREFOX = Toolkit("Firefox", browser=True, sets_text="never", quiet=0.05, patience=0.6)

# Its own widgets lie a menu bar's height below where they claim to be. Its updates run on timers.
LIBREOFFICE = replace(GTK3, name="LibreOffice", sets_text="never", quiet=0.04, patience=0.7)


def identify(toolkit_name: str, version: str, app_name: str) -> Toolkit:
    if app_name == "soffice":
        return LIBREOFFICE
    if toolkit_name.lower() == "gtk" and not version.startswith(("2.", "3.")):
        return GTK4
    return {"Qt": QT, "Chromium": CHROMIUM, "Gecko": FIREFOX}.get(toolkit_name, GTK3)


_WIDGET_CLASS = re.compile(r"(Gtk|Adw|Gdk|Hdy)[A-Z]\w+")
_ANY_CLASS = re.compile(r"([A-Z][a-z0-9]+){2,}")
_DOUBLED = re.compile(r"(.{1,60}) \1")
_TAB_MEMORY = re.compile(r" - (High m|M)emory usage - [\d.,]+ [KMG]B$")


def clean_name(toolkit: Toolkit, role: int, name: str) -> str:
    if toolkit is GTK4 and role != Role.LABEL:
        # An unnamed widget gives its class, and a button says its label twice, once with its
        # mnemonic.
        is_container = role in (Role.FILLER, Role.LIST, Role.TEXT)
        if (_ANY_CLASS if is_container else _WIDGET_CLASS).fullmatch(name):
            return ""
        if role == Role.TAB and name == "Tab":
            return ""
        if doubled := _DOUBLED.fullmatch(name) or _DOUBLED.fullmatch(name.replace("_", "", 1)):
            return doubled[1]
    elif toolkit is QT and role in (Role.MENU_ITEM, Role.MENU):
        return name.partition("\t")[0]  # Its context menus put the shortcut there.
    elif toolkit is CHROMIUM and role == Role.TAB:
        return _TAB_MEMORY.sub("", name)
    return name.replace("\ufffc", "")


def is_popover(toolkit: Toolkit, role: int, raw_name: str) -> bool:
    return toolkit is GTK4 and (role == Role.MENU or raw_name.endswith(("Popover", "PopoverMenu")))
