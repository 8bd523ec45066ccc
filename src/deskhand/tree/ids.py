"""Element IDs: readable, the same from read to read, and never given to a second element."""

import re
import unicodedata
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from deskhand.tree.cells import parse_block
from deskhand.tree.items import Item, Items
from deskhand.tree.node import COLLECTIONS, Node
from deskhand.tree.outline import Line

_LONGEST_STEM = 14
_LONGEST_ID = 20
# Past this the IDs seen longest ago go stale, so that memory stays flat.
_MOST_REMEMBERED = 50_000

_SYMBOLS = {
    "+": "Plus",
    "-": "Minus",
    "−": "Minus",
    "×": "Times",
    "*": "Star",
    "÷": "Divide",
    "/": "Slash",
    "=": "Equals",
    ".": "Dot",
    ",": "Comma",
    "%": "Percent",
    "√": "Root",
    "(": "OpenParen",
    ")": "CloseParen",
    "π": "Pi",
    "<": "Less",
    ">": "Greater",
}

_Identity = tuple[int, Hashable, str, str]


@dataclass(slots=True)
class Binding:
    """What the reader saw. It holds no node, which would keep that whole read alive."""

    element_id: str
    window: int
    key: Hashable
    role: str
    name: str
    item: Item | None
    handle: Any
    was_shown: bool = False
    """Deskhand looks at more than it reports. An ID that no reply held could only be a guess."""

    @property
    def identity(self) -> _Identity:
        return self.window, self.key, self.role, self.name


class ElementIds:
    """The IDs of one conversation."""

    def __init__(self) -> None:
        self._bindings: dict[str, Binding] = {}
        self._by_identity: dict[_Identity, list[Binding]] = {}
        self._named_by_text: dict[tuple[int, Hashable], Binding] = {}
        self._stems: Counter[str] = Counter()
        self._issued = 0
        self.shown: Callable[[str], str] = str
        """What may be shown of a name. A routine reads names unmasked, and IDs outlast it."""

        self.being_edited: set[Hashable] = set()
        """Keys of the items whose field the reader itself is changing. They stay who they are."""

        self.pinned: set[Hashable] = set()
        """Keys of the plain texts that the step at hand aims at, which have an ID meanwhile."""

        # The step before counts too: leaving a field is what commits it.
        self._worked_in: deque[set[Hashable]] = deque(maxlen=2)

    def get(self, element_id: str) -> Binding | None:
        binding = self._bindings.get(element_id)
        return binding if binding and binding.was_shown else None

    def note_shown(self, element_id: str) -> None:
        if binding := self._bindings.get(element_id):
            binding.was_shown = True

    def note_step(self, element_ids: Iterable[str]) -> None:
        """The rows of these elements may change by it, and stay the same rows."""
        bindings = filter(None, map(self._bindings.get, element_ids))
        if keys := {each.item.key if each.item else each.key for each in bindings}:
            self._worked_in.append(keys)

    def hand_over(self, element_id: str, successor_id: str) -> None:
        """To the same control on the next page, whose own ID no reply has held."""
        self._forget(self._bindings[element_id])
        successor = self._bindings[element_id] = self._bindings.pop(successor_id)
        successor.element_id, successor.was_shown = element_id, True

    def pin(self, window: int, node: Node) -> str:
        self.pinned.add(node.key)
        self.assign(window, [node, *node.ancestors()][-1], [line := Line(node)])
        return line.element_id

    def assign(self, window: int, root: Node, lines: list[Line]) -> None:
        wanted = [e for e in lines if _needs_id(e.node, root) or e.node.key in self.pinned]
        _tell_twins_apart([line.node for line in wanted])
        items = Items(root)
        whole_window = root.role == "window"
        for line in wanted:
            node = line.node
            binding = (
                self._renamed(window, node)
                or self._find(window, node, items, whole_window)
                or self._bind(window, node)
            )
            if "prose" in node.states or node.role == "slide":
                self._named_by_text[window, node.key] = binding
            binding.handle = node.handle
            binding.item = binding.item or items.around(node)
            line.element_id = binding.element_id
            self._bindings.pop(binding.element_id, None)
            self._bindings[binding.element_id] = binding
        while len(self._bindings) > max(_MOST_REMEMBERED, len(lines)):
            self._forget(next(iter(self._bindings.values())))

    def _find(self, window: int, node: Node, items: Items, whole_window: bool) -> Binding | None:
        for binding in reversed(
            self._by_identity.get((window, node.key, node.role, node.name), [])
        ):
            if binding.item is None:
                return binding
            now = items.with_key(node, binding.item.key)
            if now and self._is_same_item(binding.item, now):
                binding.item = now
            # A read of one subtree cannot see the item around it. Acting checks the whole window.
            if now.matches(binding.item) if now else not whole_window:
                return binding
        return None

    def _renamed(self, window: int, node: Node) -> Binding | None:
        """A paragraph is named by its text, and stays itself when the reader's step edits that."""
        binding = self._named_by_text.get((window, node.key))
        if not (binding and node.key in self.being_edited and binding.role == node.role):
            return None
        self._forget(binding)
        binding.name = node.name
        self._by_identity.setdefault(binding.identity, []).append(binding)
        return binding

    def _is_same_item(self, earlier: Item, now: Item) -> bool:
        if now.texts == earlier.texts:
            return True
        if now.key in self.being_edited:
            return not now.took_anothers_place(earlier)
        return any(now.key in keys for keys in self._worked_in) and now.is_altered(earlier)

    def _bind(self, window: int, node: Node) -> Binding:
        binding = Binding(self._new_id(node), window, node.key, node.role, node.name, None, None)
        self._by_identity.setdefault(binding.identity, []).append(binding)
        return binding

    def _new_id(self, node: Node) -> str:
        # Stems hold no underscore, so a numbered ID can never equal another stem.
        stem = _stem(self.shown(node.name)) or node.role.capitalize()
        self._stems[stem] += 1
        self._issued += 1
        count = self._stems[stem]
        if count == 1 and not parse_block(stem):
            return stem
        numbered = f"{stem}_{count}"
        return numbered if len(numbered) <= _LONGEST_ID else f"_{self._issued}"

    def _forget(self, binding: Binding) -> None:
        del self._bindings[binding.element_id]
        if self._named_by_text.get((binding.window, binding.key)) is binding:
            del self._named_by_text[binding.window, binding.key]
        twins = self._by_identity[binding.identity]
        twins.remove(binding)
        if not twins:
            del self._by_identity[binding.identity]


def _needs_id(node: Node, root: Node) -> bool:
    has_more = node.extent is not None or (node.role in COLLECTIONS and bool(node.hidden))
    has_more |= node.role == "sidebar"
    return (node.actionable or node is root or has_more) and "unopened" not in node.states


def _tell_twins_apart(nodes: list[Node]) -> None:
    """Should a backend give several one key. When their number changes, all their IDs go stale."""
    counts, seen = Counter(node.key for node in nodes), Counter[Hashable]()
    for node in nodes if len(counts) < len(nodes) else ():
        if (count := counts[node.key]) > 1:
            seen[node.key] += 1
            node.key = node.key, seen[node.key], count


def _stem(name: str) -> str:
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    plain = (
        unicodedata.normalize("NFKD", name[:80].lstrip(" |").partition(" | ")[0])
        .encode("ascii", "ignore")
        .decode()
    )
    stem = ""
    for word in re.findall(r"[A-Za-z0-9]+", plain.replace("'", ""))[:3]:
        if stem and len(stem + word) > _LONGEST_STEM:
            break
        stem += word[0].upper() + word[1:]
    return stem[:_LONGEST_STEM]
