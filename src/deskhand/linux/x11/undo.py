"""What we have changed on a display, written down before the change, to undo after a crash.

It is a property of the root window, so that it lasts exactly as long as what it describes.
"""

import json
from typing import Any, Literal

from xcffib import xproto

from deskhand.linux.x11.display import Display, text

_PROPERTY = "_DESKHAND_UNDO_1"

Kind = Literal["keycodes", "shapes", "served", "person"]


class UndoLog:
    def __init__(self, display: Display) -> None:
        self._display = display
        self.entries: dict[Kind, Any] = json.loads(
            text(display.request_property(display.root, _PROPERTY)) or "{}"
        )

    def note(self, kind: Kind, entry: object) -> None:
        self.entries[kind] = entry
        self._write()

    def forget(self, kind: Kind) -> None:
        if self.entries.pop(kind, None) is not None:
            self._write()

    def _write(self) -> None:
        display, data = self._display, json.dumps(self.entries).encode()
        atom = display.atom(_PROPERTY)
        if self.entries:
            replace = xproto.PropMode.Replace
            display.core.ChangeProperty(
                replace, display.root, atom, xproto.Atom.STRING, 8, len(data), data
            )
        else:
            display.core.DeleteProperty(display.root, atom)
        display.sync()
