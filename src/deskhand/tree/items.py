"""Which row or item a control belongs to.

Lists recycle their rows: the Delete button that stood beside "Alice" can be the very same object
beside "Bob" a moment later. So a control is known by the text of its item too.
"""

import re
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from deskhand.tree.node import COLLECTIONS, ROWS, Node
from deskhand.tree.sentences import taken_apart

# Items that have no row role are found by shape, this many levels above the control at most.
_DEEPEST_CONTROL = 5
_MOST_TEXTS = 12
_SHORT_TIMES = r"s|se[ckg]s?|se[ckg][ou]nd\w*|mins?|minu+t\w*|сек\w*|мин(ут\w*)?"
_CLOCK = re.compile(
    rf"(?<![A-Za-z\d_時时시])\d+(:\d\d:\d\d|([.,]\d+)?\s?([%秒分초분]|(?i:{_SHORT_TIMES})\b))"
)

_Shape = tuple[str, str, int]


class Item(NamedTuple):
    key: Hashable
    texts: tuple[str, ...]
    partly_hidden: bool
    counts: Mapping[str, int]
    """How many items of its list have each text."""

    def matches(self, other: "Item") -> bool:
        if self.texts == other.texts:
            return True
        whole, part = sorted((self, other), key=lambda item: -len(item.texts))
        size = len(part.texts)
        starts = range(len(whole.texts) - size + 1)
        return (
            part.partly_hidden
            and size > 0
            and any(whole.texts[start : start + size] == part.texts for start in starts)
        )

    def took_anothers_place(self, earlier: "Item") -> bool:
        """It gained a text that its list has no more of than before, as after sorting."""
        gained = (text for text in self.texts if text not in earlier.texts)
        return any(self.counts.get(text, 1) <= earlier.counts.get(text, 0) for text in gained)

    def is_altered(self, earlier: "Item") -> bool:
        """Whether it is that item still, by what set that one apart, though some texts changed."""
        own = [text for text in earlier.texts if earlier.counts.get(text) == 1]
        # A number may be only its place in the list.
        own = [text for text in own if any(map(str.isalpha, text))] or own
        kept = [text for text in own if text in self.texts and self.counts.get(text) == 1]
        is_known = bool(kept) and (kept[0] == own[0] or len(kept) * 2 > len(own))
        return is_known and not self.took_anothers_place(earlier)


class Items:
    """The items of one read."""

    def __init__(self, root: Node) -> None:
        self._described: dict[Node, Item] = {}
        self._all_texts: dict[Node, tuple[str, ...]] = {}
        self._counts: dict[Node | None, Counter[str]] = {}
        self._steady: dict[Node | None, Counter[tuple[str, ...]]] = {}
        self._repeats: Counter[tuple[Node, _Shape]] = Counter()
        seen = set()
        for control in root.walk():
            if control.actionable:
                for holder, parent, shape in _holders(control):
                    if (holder, shape) not in seen:
                        seen.add((holder, shape))
                        self._repeats[parent, shape] += 1

    def around(self, control: Node) -> Item | None:
        in_toolbar = any(each.role == "toolbar" for each in control.ancestors())
        in_row = in_toolbar and any(each.role in ROWS for each in control.ancestors())
        if control.role in ROWS or "prose" in control.states:
            return None
        if in_toolbar and not (in_row or control.in_document):
            return None  # The field before it, such as a font's name, is no label of an item.
        for holder, parent, shape in _holders(control):
            is_item = holder.role in ROWS or self._repeats[parent, shape] > 1
            if is_item and (item := self._describe(holder)).texts:
                return item
        row = next((each for each in control.ancestors() if each.role in ROWS), None)
        return self._describe(row) if row else None

    def with_key(self, control: Node, key: Hashable) -> Item | None:
        """What an item found in an earlier read says now, though it may no longer look like one."""
        holder = _holder_with(control, key)
        return self._describe(holder) if holder else None

    def shown_around(self, control: Node) -> str:
        """For a reply: with the times and percentages that an item's own texts leave out."""
        item = self.around(control)
        holder = item and _holder_with(control, item.key)
        return " | ".join(self._texts(holder)) if holder else ""

    def _describe(self, holder: Node) -> Item:
        if holder not in self._described:
            texts = self._texts(holder)
            steady = _without_clocks(texts)
            # A row goes on being itself while its timer runs, unless only that tells it apart.
            if steady != texts and self._steady_counts(holder.parent)[steady] == 1:
                texts = steady
            hidden = any(node.hidden for node in holder.walk())
            self._described[holder] = Item(holder.key, texts, hidden, self._text_counts(holder))
        return self._described[holder]

    def _text_counts(self, holder: Node) -> Counter[str]:
        if holder.parent not in self._counts:
            siblings = holder.parent.children if holder.parent else ()
            texts = (text for each in siblings for text in set(self._texts(each)))
            self._counts[holder.parent] = Counter(texts)
        return self._counts[holder.parent]

    def _steady_counts(self, parent: Node | None) -> Counter[tuple[str, ...]]:
        if parent not in self._steady:
            siblings = parent.children if parent else ()
            self._steady[parent] = Counter(_without_clocks(self._texts(each)) for each in siblings)
        return self._steady[parent]

    def _texts(self, holder: Node) -> tuple[str, ...]:
        if holder not in self._all_texts:
            flat = holder.actionable and holder.role not in ROWS and holder.role != "clickable"
            texts = _text_before(holder) if flat else _text_within(holder)
            self._all_texts[holder] = tuple(texts[:_MOST_TEXTS])
        return self._all_texts[holder]


def _holder_with(control: Node, key: Hashable) -> Node | None:
    return next((each for each in (control, *control.ancestors()) if each.key == key), None)


def _without_clocks(texts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_CLOCK.sub("", text) for text in texts)


def _holders(control: Node) -> list[tuple[Node, Node, _Shape]]:
    chain = [control]
    while chain[-1].parent and len(chain) <= _DEEPEST_CONTROL + 1:
        chain.append(chain[-1].parent)
    return [
        (chain[depth], chain[depth + 1], (control.role, control.name, depth))
        for depth in range(len(chain) - 1)
    ]


def _text_within(holder: Node) -> list[str]:
    # A name that is made of the texts below would change as they scroll out of view.
    has_own_name = holder.role == "clickable" and holder.name not in ("", " ".join(holder.texts()))
    texts = [holder.name] if has_own_name else []
    for child in taken_apart(holder.children):
        if child.role in ("text", "heading", "link", "image") and child.name:
            texts.append(child.name)
        elif child.role in ("entry", "combobox", "spinbox") and child.value:
            texts.append(child.value)
        elif child.role == "cell" or not (
            child.role in ROWS or child.role in COLLECTIONS or child.actionable
        ):
            texts.extend(_text_within(child))
    return texts or ([holder.name] if holder.name else [])


def _text_before(control: Node) -> list[str]:
    """For flat layouts: Alice [Delete] Bob [Delete]."""
    siblings = taken_apart(control.parent.children) if control.parent else [control]
    index = siblings.index(control)
    for sibling in reversed(siblings[max(index - 4, 0) : index]):
        if sibling.role == "text" and sibling.name:
            # In a status bar, figures such as the pointer's place stand before a choice of unit.
            is_readout = not (control.in_document or any(map(str.isalpha, sibling.name)))
            return [] if is_readout and control.role == "combobox" else [sibling.name]
        if sibling.role == "entry" and sibling.value and control.role != "entry":
            return [sibling.value]
    return []
