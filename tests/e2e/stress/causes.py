"""Whether the words for a failure name something that really happened."""

import re
import time

from deskhand.agent.model.request import REQUEST_SECONDS

KILLS = ("app", "X server", "session bus", "accessibility bus", "desktop process", "keeper")
_TELLING_SECONDS = 120

# The first that matches counts. Each has the faults that make it true.
_CAUSES = {
    r"disk is full|No space left on device": {"full disk"},
    r"Xvnc was ended by signal 9|The X server ended": {"X server"},
    r"dbus-daemon was ended by signal 9|The session bus ended": {"session bus"},
    r"The session bus or the accessibility bus does not": {"session bus", "accessibility bus"},
    r"The X server or the accessibility bus ended": {"X server", "accessibility bus"},
    r"Its process was ended by signal 9": {"desktop process"},
    r"It was killed, or the machine was restarted": {"keeper"},
    r"The model server at \S+ did not answer": {"unanswered request"},
    r"is still held by|other work holds the window": {"unanswered request"},
    r"was ended by signal 9 and showed no window": {"app"},
    # A window also goes with its X server, and out of reach with its bus.
    r"has closed|[Ww]indow closed|closed during the call|Window \S+ not found": set(KILLS),
    # A step's line leaves out what may quote typed text. The task's reply gives the rest.
    r"^Could not fill in the field\b": set(KILLS),
}


def check_cause(record, desktop, failure, ignored):
    """`ignored` has the times of the requests from this desktop's chats that got no answer."""
    now = time.monotonic()

    def is_recent(fault):
        # A turn may learn of a fault only when the model's silences are over.
        silences = max(1, sum(at + REQUEST_SECONDS > fault.at for at in ignored))
        return now - fault.at < silences * REQUEST_SECONDS + _TELLING_SECONDS

    pattern = next((each for each in _CAUSES if re.search(each, failure)), None)
    record.causes[pattern] += 1
    kinds = _CAUSES.get(pattern, ())
    causes = [f for f in record.faults if f.desktop in (None, desktop) and f.kind in kinds]
    is_true = causes and is_recent(causes[-1]) and "Deskhand itself failed" not in failure
    ages = [round(now - at) for at in ignored]
    record.check(is_true, f"{desktop}: a failure without its cause: {failure!r}, silences {ages}")
