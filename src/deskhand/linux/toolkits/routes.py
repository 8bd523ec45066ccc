"""Which way each kind of input takes to a window.

An accessibility action is used where it is known to be both true and quiet. Everything else is real
input: on the person's desktop, from the agent's own keyboard and pointer.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Routes:
    pressed_by_action: frozenset[str] = frozenset()
    """Roles whose own action stands in for a click. In web pages it always does."""

    focus_by_action: bool = True
    """Or else a field is focused by a click."""

    keys: Literal["real", "sent"] = "real"

    needs_primary: Literal["never", "within a call", "between calls too"] = "never"
    """Whether a field drops its selection when the person gets PRIMARY back, as GTK's do."""

    spares_clipboard: bool = False

    opens_windows: bool = True
    """Or else a new one would take the person's focus for good, so what opens one is refused."""

    has_devices: bool = True
    """Whether the window can get keys and clicks at all."""


IN_FRONT = Routes()
"""On a private desktop."""

IN_BACKGROUND = Routes(spares_clipboard=True)
"""On the person's desktop, unless the window's toolkit is known and needs others."""
