"""Keeps passwords out of replies, also when an app reveals or repeats them."""

import re
from collections import Counter
from collections.abc import Hashable
from difflib import SequenceMatcher
from urllib.parse import quote, quote_plus

from deskhand.text import fold
from deskhand.tree.node import Node

MASK = "[password]"
# Anything shorter turns up inside ordinary words. Its own field stays masked all the same.
_SHORTEST_SCRUBBED = 4
_LOOKALIKES = str.maketrans("01i|!58", "ollllsb", " ")
_TELLING_RUN = 5


class Secrets:
    """Shared by all conversations on a desktop, and held in memory only."""

    def __init__(self) -> None:
        self.entered: Counter[str] = Counter()
        """Each password, however short, and how often it was noted."""

        self._fields: set[Hashable] = set()
        self._spellings: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def remember(self, password: str) -> None:
        self.entered[password] += 1
        if len(password.strip()) >= _SHORTEST_SCRUBBED:
            # A form that is sent by GET puts it in the address bar.
            self._spellings |= {password, quote(password, safe=""), quote_plus(password)}
            # The mask is among them, so that a text which is scrubbed again stays as it is.
            longest_first = sorted({MASK, *self._spellings}, key=len, reverse=True)
            self._pattern = re.compile("|".join(map(re.escape, longest_first)))

    @property
    def count(self) -> int:
        return len(self._spellings)

    def scrub(self, text: str) -> str:
        return self._pattern.sub(MASK, text) if self._pattern else text

    def scrub_recognised(self, text: str) -> str:
        """Text from pixels is misread, wrapped and cut, so a likeness hides all of it."""
        seen = _shape(text)
        return MASK if any(_resembles(seen, _shape(each)) for each in self._spellings) else text

    def blank(self, text: str) -> str:
        """As `scrub`, but every character keeps its offset."""
        return self._pattern.sub(lambda match: "•" * len(match[0]), text) if self._pattern else text

    def mask(self, root: Node) -> None:
        for node in root.walk():
            if node.children or node is root:
                self._recognise_fields(node)
            if node.role == "password":
                node.value, node.extent, node.children = None, None, []
            elif self._pattern:
                node.name = self._scrub_name(node)
                node.value = node.value and self.scrub(node.value)
                node.hint = self.scrub(node.hint)
                node.cells = node.cells and {c: self.scrub(text) for c, text in node.cells.items()}

    def _recognise_fields(self, holder: Node) -> None:
        """A field stays a password after "Show password", for which Firefox makes a new object."""
        has_password = any(node.role == "password" for node in holder.children)
        for node in (holder, *holder.children):
            place = (holder.key, node.name)
            is_successor = place in self._fields and (node.name or not has_password)
            if node.role == "entry" and (node.key in self._fields or is_successor):
                node.role = "password"
                node.states.update(["filled"] if node.length else [])
            if node.role == "password":
                self._fields |= {node.key, place}

    def _scrub_name(self, node: Node) -> str:
        return node.name if node.cells is not None else self.scrub(node.name)


def _shape(text: str) -> str:
    return fold(text).translate(_LOOKALIKES)


def _resembles(seen: str, password: str) -> bool:
    if len(seen) >= 3 and seen in password:
        return True
    if any(run in seen for run in _runs(password, _TELLING_RUN)):
        return True
    stretches = _runs(seen, len(password))
    return any(SequenceMatcher(None, each, password).ratio() >= 0.75 for each in stretches)


def _runs(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(max(len(text) - length, 0) + 1)]
