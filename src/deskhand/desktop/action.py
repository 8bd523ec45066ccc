"""One action, checked for what it needs."""

import re
from dataclasses import dataclass
from typing import Literal

from deskhand.backend.keys import Chord, parse_modifiers, parse_shortcut, split_count
from deskhand.config.secrets import REFERENCE
from deskhand.tree.geometry import Point
from deskhand.tree.phrases import find_phrase

ActionKind = Literal[
    "click",
    "double_click",
    "right_click",
    "hover",
    "fill",
    "type",
    "shortcut",
    "select",
    "drag",
    "select_text",
    "upload",
    "export",
]

Place = str | Point
"""An element ID, or a pixel of the window's screenshot."""

_POINTED = ("click", "double_click", "right_click", "hover", "drag")
_LIKE_A_SECRET = re.compile(r"\{\{\s*secret\s*:", re.IGNORECASE)
_UNTYPABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True, repr=False)
class Action:
    action: ActionKind
    place: Place | None = None
    destination: Place | None = None
    text: str = ""
    within: str = ""
    """For select_text: a longer text around it."""

    modifiers: tuple[str, ...] = ()
    """Held during a click or a drag."""

    chord: Chord | None = None
    presses: int = 1
    refuses_twins: bool = False
    """For select: of two options or menu items with the text, neither is chosen."""

    @property
    def secret(self) -> str | None:
        """The name of the one that it enters."""
        found = REFERENCE.fullmatch(self.text)
        return found[1] if found else None

    @property
    def element_ids(self) -> list[str]:
        return [place for place in (self.place, self.destination) if isinstance(place, str)]


def make_action(
    action: ActionKind,
    element_id: str | None = None,
    text: str | None = None,
    shortcut: str | None = None,
    x: float | None = None,
    y: float | None = None,
    to_element_id: str | None = None,
    to_x: float | None = None,
    to_y: float | None = None,
    within: str | None = None,
    modifiers: str | None = None,
) -> Action:
    """Raises ValueError. What an action would ignore is refused, lest it seem to have been done."""
    # Some models fill in every number with 0.
    if action not in _POINTED and not (x or y):
        x = y = None
    if action != "drag" and not (to_x or to_y):
        to_x = to_y = None
    place = _place(element_id, x, y, "elementID", "x and y")
    destination = _place(to_element_id, to_x, to_y, "toElementID", "toX and toY")
    if (destination is not None) != (action == "drag"):
        raise ValueError("drag, and only drag, needs toElementID or toTarget, or toX and toY")
    if shortcut and action != "shortcut":
        raise ValueError(f"{action} takes no shortcut: make that a step of its own")
    held = parse_modifiers(modifiers or "")
    if held and (action not in _POINTED or action == "hover"):
        raise ValueError('modifiers go with a click or a drag: write a shortcut whole, as "ctrl+s"')
    if action in _POINTED:
        if text:
            raise ValueError(f"{action} takes no text: set action to fill, type or select")
        if place is None:
            raise ValueError(f"{action} needs elementID or target, or x and y")
        return Action(action, place, destination, modifiers=held)
    if isinstance(place, Point):
        raise ValueError(f"{action} takes no x and y: click there first")
    if action == "shortcut":
        keys, presses = split_count(shortcut or text or "")
        return Action(action, place, chord=parse_shortcut(keys), presses=presses)
    if action in ("fill", "upload", "export") and place is None:
        raise ValueError(f"{action} needs elementID or target")
    is_blank = action in ("select", "select_text", "upload", "export") and not (text or "").strip()
    if text is None or (action == "type" and not text) or is_blank:
        raise ValueError(f"{action} needs text")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if untypable := _UNTYPABLE.search(text):
        raise ValueError(f"text holds U+{ord(untypable[0]):04X}, which cannot be typed")
    if _LIKE_A_SECRET.search(text) and not (action == "fill" and REFERENCE.fullmatch(text)):
        raise ValueError("a secret is entered only by fill, with {{secret:NAME}} as the whole text")
    if within and not find_phrase(within, text):
        raise ValueError("in must be a longer text that holds text")
    return Action(action, place, text=text, within=within or "")


def _place(
    element_id: str | None, x: float | None, y: float | None, id_name: str, xy_names: str
) -> Place | None:
    if element_id:
        if x or y:
            raise ValueError(f"give {id_name} or {xy_names}, not both")
        return element_id
    if (x is None) != (y is None):
        raise ValueError(f"{xy_names} go together")
    return None if x is None or y is None else Point(round(x), round(y))
