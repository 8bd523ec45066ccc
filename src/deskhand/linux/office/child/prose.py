"""What Writer's and Impress's operations share: the parts of a document, and their text.

A part goes to the desktop process as an `Item`, which has the fields of a `Node`.
"""

import difflib
import itertools
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import uno

from .documents import Declined, OpenDocument

Item = dict[str, Any]
Phrase = tuple[str, ...]
"""Our own words, then a text of the document for each {} in them."""

Key = tuple[Any, ...]
"""A kind of part, then what finds it again."""

UnoError: type[Exception] = uno.getClass("com.sun.star.uno.Exception")
TEXT_STATES = ("editable", "prose")

_WORDS = re.compile(r"\w+|.", re.DOTALL)
_MOSTLY_THE_SAME = 0.6
_MOST_WORDS_COMPARED = 4000
_CHARACTERS_BEFORE = 20
_PANES = 40, 51, 56
_DEEPEST_WIDGET = 4


class Parts:
    """Numbers the parts. LibreOffice gives the same object again only while we hold it."""

    def __init__(self) -> None:
        self._numbers: dict[Key, int] = {}
        self._keys: dict[int, Key] = {}
        # So that a number from an earlier link means nothing to this one.
        self._unused = itertools.count(secrets.randbits(48))

    def __contains__(self, key: Key) -> bool:
        return key in self._numbers

    def item(self, key: Key, role: str, name: str = "", *states: str) -> Item:
        if key not in self._numbers:
            self._numbers[key] = next(self._unused)
            self._keys[self._numbers[key]] = key
        item = {"part": self._numbers[key], "role": role, "name": name, "states": [*states]}
        return item | {"note": [], "children": []}

    def key(self, number: int) -> Key:
        if number not in self._keys:
            raise gone()
        return self._keys[number]

    def swap(self, one: Item, other: Item) -> None:
        a, b = other["part"], one["part"] = one["part"], other["part"]
        self._keys[a], self._keys[b] = self._keys[b], self._keys[a]
        self._numbers |= {self._keys[a]: a, self._keys[b]: b}


def parts_of(document: OpenDocument) -> Parts:
    parts: Parts = document.memory.setdefault("parts", Parts())
    return parts


def gone() -> Declined:
    return Declined("STALE_ELEMENT", "That part of the document is gone.", "Read the window again.")


def not_taken() -> Declined:
    return Declined(
        "NOT_DELIVERED",
        "LibreOffice did not take the text exactly, so the edit was undone.",
        "Use select_text, then type.",
    )


def walk(item: Item) -> Iterator[Item]:
    yield item
    for child in item["children"]:
        yield from walk(child)


def unread_objects(items: list[Item]) -> str:
    has_some = any(each["role"] == "object" for item in items for each in walk(item))
    return "what its charts and other embedded objects show" if has_some else ""


def with_lag(document: OpenDocument, view: Item, page: int = 0) -> Item:
    looks = [
        (each["role"], "selected" in each["states"], [e[0] for e in each.get("details") or ()])
        + ((each["part"],) if each["role"] == "slide" else ())
        for child in view["children"]
        for each in walk(child)
        if {"focused", "selected"} & {*each["states"]}
    ]
    is_in_comment = view.get("is_in_comment")
    # The text's commands come back on a timer of their own.
    has_left_comment = document.memory.get("was in a comment") and not is_in_comment
    document.memory["was in a comment"] = is_in_comment
    return view | document.lag((looks, page), timers=2 if has_left_comment else 1)


def children(accessible: Any, last_first: bool = False) -> Iterator[Any]:
    """Of an accessible object. A cell may count a paragraph that it has lost."""
    with suppress(uno.getClass("com.sun.star.lang.IndexOutOfBoundsException")):
        for index in range(accessible.getAccessibleChildCount())[:: -1 if last_first else 1]:
            if child := accessible.getAccessibleChild(index):
                yield child.getAccessibleContext()


def widgets(document: OpenDocument, role: int) -> Iterator[Any]:
    """The accessible objects with this role that frame the document, or hold it."""

    def within(holder: Any, depth: int) -> Iterator[Any]:
        for each in children(holder) if depth else ():
            if (its_role := each.getAccessibleRole()) == role:
                yield each
            elif its_role in _PANES:
                yield from within(each, depth - 1)

    window = document.frame.ComponentWindow
    if not hasattr(window, "getAccessibleContext"):  # As in version 25.
        window = window.getProperty("XAccessible")
    return within(window.getAccessibleContext(), _DEEPEST_WIDGET)


def caret_between(before: str, after: str) -> list[Phrase]:
    if not (before and after):
        return [("caret at its end" if before else "caret at its start",)] if before + after else []
    return [("caret after {}", last_words(before))]


def last_words(text: str) -> str:
    tail = text[-_CHARACTERS_BEFORE:]
    return tail if tail == text else "…" + (tail.partition(" ")[2] or tail)


def mark_selected(item: Item, selected: str, whole: str) -> None:
    item["states"].append("selected")
    item["selection"] = [] if selected == whole else [("selected {}", selected)]


def replacements(
    old: str, new: str, fields: Sequence[tuple[int, int]] = ()
) -> list[tuple[int, int, str]]:
    """Last first. In a text that stays much the same, the words that stay keep their look.

    `fields` are spans of the old text, such as a page's number. One whose text stays is left alone.
    """
    for index, (start, end) in reversed([*enumerate(fields)]):
        field = re.compile(rf"(?<![^\W_]){re.escape(old[start:end])}(?![^\W_])")
        # Where its text stands several times, it is the one with as many after it as before.
        later, found = len(field.findall(old, end)), [*field.finditer(new)]
        if start < end and found:
            kept = found[max(len(found) - 1 - later, 0)]
            after = replacements(old[end:], new[kept.end() :])
            # Impress takes no edit that ends right at a field of one character.
            space = old[:start].endswith(" ") and new[: kept.start()].endswith(" ")
            earlier = [each for each in fields[:index] if each[1] <= start - space]
            before = replacements(old[: start - space], new[: kept.start() - space], earlier)
            return [(first + end, last + end, words) for first, last, words in after] + before
    if old == new:
        return []
    was, now = _WORDS.findall(old), _WORDS.findall(new)
    if len(was) + len(now) > _MOST_WORDS_COMPARED:
        return [(0, len(old), new)]
    before, after = ([each for each in side if not each.isspace()] for side in (was, now))
    if difflib.SequenceMatcher(None, before, after, autojunk=False).ratio() < _MOSTLY_THE_SAME:
        return [(0, len(old), new)]
    starts = list(itertools.accumulate(map(len, was), initial=0))
    steps = difflib.SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
    return [
        (starts[first], starts[last], "".join(now[start:end]))
        for kind, first, last, start, end in reversed(steps)
        if kind != "equal"
    ]
