"""Notices a task that gets nowhere."""

import json
from collections.abc import Mapping

from deskhand.reply import Reply

WARN_AT = 3
STOP_AT = 7


class Repetition:
    """Counts the steps in a row that failed, or repeated an earlier call with the same reply.

    Work that repeats itself, such as filling ten forms, has something new in each round.
    """

    def __init__(self) -> None:
        self.steps_without_news = 0
        self._seen: set[int] = set()

    def note_failure(self) -> None:
        self.steps_without_news += 1

    def note(self, tool: str, arguments: Mapping[str, object], reply: Reply) -> None:
        closed_a_window = any(window.event == "closed" for window in reply.windows)
        call = "" if closed_a_window else json.dumps(arguments, sort_keys=True)
        # A dialog that is opened again has new IDs, and is no news for that.
        elements = tuple(element._replace(id="") for element in reply.elements)
        windows = tuple(window._replace(id="", pid=0) for window in reply.windows)
        step = hash((tool, call, elements, windows, reply.notes, reply.image))
        if step not in self._seen:
            self._seen.add(step)
            self.steps_without_news = 0
        elif tool != "wait":  # A long download looks the same for a while.
            self.steps_without_news += 1
