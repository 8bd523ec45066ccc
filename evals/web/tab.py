"""Short words for the public tools in a browser's tab. Elements are found in replies."""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import pairwise

from deskhand import Element, Reply
from deskhand.text import fold, fold_label

Call = Callable[[str, Mapping[str, object]], Awaitable[Reply]]
Move = Mapping[str, object]
"""A step of `perform`, with a `Wanted` in place of its element's ID."""

_FIELDS = "entry password spinbox date"


@dataclass(frozen=True)
class Wanted:
    name: str
    """`*` stands for any text. Case and closing punctuation do not count."""

    roles: str
    """The first of these that a reply has."""

    row: str = ""
    """A text of the row that it is in."""

    def among(self, lines: tuple[Element, ...]) -> Element | None:
        fitting = [
            line
            for line in (_rows(lines, self.row) if self.row else lines)
            if line.id and fnmatchcase(fold_label(line.name), fold(self.name))
        ]
        return next((e for role in self.roles.split() for e in fitting if e.role == role), None)


def _rows(lines: tuple[Element, ...], text: str) -> Iterator[Element]:
    """The lines of the rows that hold the text, in their own name or in an element's."""
    starts = [number for number, line in enumerate(lines) if line.role == "row"]
    for start, end in pairwise([*starts, len(lines)]):
        if any(text in line.name for line in lines[start:end]):
            yield from lines[start:end]


def click(name: str, roles: str = "button", row: str = "", action: str = "click") -> Move:
    return {"action": action, "elementID": Wanted(name, roles, row)}


def fill(name: str, text: str) -> Move:
    return {"action": "fill", "elementID": Wanted(name, _FIELDS), "text": text}


def select(name: str, option: str) -> Move:
    return {"action": "select", "elementID": Wanted(name, "combobox button"), "text": option}


def unseen(target: str, action: str = "click", **more: str) -> Move:
    """For an element that no reply has shown yet, by words that the goal gives or any app uses."""
    return {"action": action, "target": target, **more}


def menu(path: str) -> Move:
    return {"action": "select", "text": path}


def keys(text: str) -> Move:
    return {"action": "type", "text": text}


def press(shortcut: str) -> Move:
    return {"action": "shortcut", "shortcut": shortcut}


class Tab:
    """Like a model, it remembers its replies, and asks again only for what they lack."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._replies: list[Reply] = []

    async def call(self, tool: str, **arguments: object) -> Reply:
        self._replies.append(await self._call(tool, arguments))
        return self._replies[-1]

    async def open(self, address: str) -> None:
        await self.call("open_urls", urls=[address])

    async def do(self, *moves: Move) -> None:
        """One call, once its elements are known."""
        steps = [
            {k: await self._id(v) if isinstance(v, Wanted) else v for k, v in move.items()}
            for move in moves
        ]
        if len(steps) == 1:
            await self.call("perform", **steps[0])
        else:
            await self.call("perform_sequence", steps=steps)

    async def until(self, text: str) -> None:
        """Waits for a text that the last reply did not bring."""
        if not any(text in line.name or text in line.value for line in self._replies[-1].elements):
            await self.call("wait", until=text)

    def seen(self, wanted: Wanted) -> Element | None:
        found = (wanted.among(reply.elements) for reply in reversed(self._replies))
        return next(filter(None, found), None)

    async def _id(self, wanted: Wanted) -> str:
        words = wanted.row or max(wanted.name.split("*"), key=len).strip()
        asks: list[tuple[str, dict[str, object]]] = [("read_screen_ax", {})]
        if words:
            asks[:0] = [("read_screen_ax", {"query": words}), ("wait", {"until": words})]
        while not (found := self.seen(wanted)):
            if not asks:
                raise LookupError(f"No reply has {wanted}.")
            tool, arguments = asks.pop(0)
            await self.call(tool, **arguments)
        return found.id
