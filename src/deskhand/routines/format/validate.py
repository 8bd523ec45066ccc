"""Whether a step's text will do. Asked of the file, and of the values before the first step."""

import re

from deskhand.backend.protocols import Direction
from deskhand.desktop.actions.action import make_step
from deskhand.errors import ToolError
from deskhand.routines.model import MAX_SECONDS
from deskhand.tools.launch import OPEN_URLS
from deskhand.tools.parameters import MAX_TEXT
from deskhand.tree.patterns import Values, fill


def check_text(verb: str, pattern: str, values: Values) -> None:
    """Raises ValueError, which never repeats the text."""
    text = fill(pattern, values)
    if len(text) > MAX_TEXT:
        raise ValueError(f"{verb} takes at most {MAX_TEXT} characters")
    if verb in ("fill", "type"):
        make_step("fill" if verb == "fill" else "type", "any", text)
    elif not text.strip():
        raise ValueError(f"{verb} needs a text")
    elif verb == "press":
        make_step("shortcut", shortcut=text)
    elif verb in ("choose", "menu"):
        make_step("select", text=text)
    elif verb == "visit":
        try:
            OPEN_URLS.parse({"urls": [text]})
        except ToolError:
            raise ValueError("visit needs a whole http:// or https:// address") from None
    elif verb == "scroll" and text not in list(Direction):
        raise ValueError(f"scroll goes one of these ways: {', '.join(Direction)}")
    elif verb == "pause" and not is_number_up_to(text, MAX_SECONDS):
        raise ValueError(f"pause takes seconds above 0, up to {MAX_SECONDS}")


def is_number_up_to(text: str, most: float) -> bool:
    return bool(re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,20}", text)) and 0 < float(text) <= most
