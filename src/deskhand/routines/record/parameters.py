"""Which texts of a recording become parameters or are read from the screen, and their patterns."""

import calendar
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from deskhand.desktop.policy.secrets import MASK
from deskhand.routines.model import Check, RoutineStep
from deskhand.routines.record.recorder import Sighting
from deskhand.routines.record.selectors import describe_cell, in_context
from deskhand.routines.replay.find import NUMBER
from deskhand.tree.node import ROWS, Node
from deskhand.tree.outline import outline
from deskhand.tree.patterns import GAP, NAME, literal, names_in, plain
from deskhand.tree.selectors import CELL, Description, find_alike, spots_in

_MOST_GUESSED = 12
_WORD = re.compile(r"[^\W_]+")
_QUOTED = re.compile(r"(?<!\w)[\"“'‘`]([^\"”'’`\n]+)[\"”'’`](?!\w)")
_DATUM = re.compile(r"\w[\w@.+-]*\w")
_PIECES = re.compile(r"[\t\n]")
_TITLE_PARTS = re.compile(r"( [-–—|·] )")
_OF_TIME = {
    name.casefold()
    for names in (calendar.day_name, calendar.day_abbr, calendar.month_name, calendar.month_abbr)
    for name in names
} | {"today", "yesterday", "tomorrow", "ago"}
_SAYS_ITS_NAME = ROWS | {"text", "heading", "link", "alert", "status", "clickable"}
_FIGURE = re.compile(r"(?:(?<!\w)[-−])?\w+(?:[-.,:/@]\w+)*")
_MOST_TRIED = 20
_WORDS_BEFORE = 4


def occurrences(value: str) -> str:
    """A regular expression for the value, where it is not part of a longer word or number."""
    start = r"(?<![^\W_])" * value[0].isalnum() + r"(?<!\d\.)" * value[0].isdigit()
    end = r"(?![^\W_])" * value[-1].isalnum() + r"(?!\.\d)" * value[-1].isdigit()
    return start + re.escape(value) + end


def holds(text: str, value: str) -> bool:
    return value in text and bool(re.search(occurrences(value), text))


def pieces(text: str) -> list[str]:
    """What goes into each field or cell."""
    return [piece.strip() for piece in _PIECES.split(text) if piece.strip()]


class Wording:
    def __init__(self, goal: str, named: Mapping[str, str], secret: list[str]) -> None:
        """`named` are values whose names are given. Those in `secret` are passwords."""
        self.goal = goal
        self.named = dict(named)
        self.values = {name: value for name, value in named.items() if name not in secret}
        self.passwords = {name: named[name] for name in secret}

    def new_name(self, label: str, fallback: str) -> str:
        stem = "_".join(_WORD.findall(self.masked(label).lower())[:3])[:30]
        stem = stem if NAME.fullmatch(stem) else fallback
        names = (stem if n == 1 else f"{stem}_{n}" for n in itertools.count(1))
        return next(name for name in names if name not in self.values | self.passwords)

    def note_password(self, password: str) -> None:
        if password and password not in self.passwords.values():
            name = next((n for n, value in self.values.items() if value == password), None)
            self.values.pop(name or "", None)
            self.passwords[name or self.new_name("", "password")] = password

    def guess_parameters(self, text: str, label: str) -> None:
        """What was typed and comes from the goal is what the next goal would change."""
        data = [each for each in _DATUM.findall(self.goal) if re.search(r"[\d@.]", each)]
        for piece in dict.fromkeys((text.strip(), *pieces(text))):
            for value in (piece, *_QUOTED.findall(self.goal), *data):
                is_free = value.strip() and holds(GAP.sub("\n", self.typed(text)), value)
                is_free = is_free and value not in self.passwords.values()
                if is_free and holds(piece, value) and holds(self.goal, value):
                    if len(self.values) >= len(self.named) + _MOST_GUESSED:
                        return
                    is_number = re.fullmatch(r"[\d.]+", value)
                    kind = "number" if is_number else "file" if "." in value[-5:-1] else "text"
                    self.values[self.new_name(label if value == piece else "", kind)] = value

    def typed(self, text: str, entered: list[str] | None = None) -> str:
        """`entered` went into password fields, and is replaced however short it is."""
        secret = {n: v for n, v in self.passwords.items() if len(v) > 3 or v in (entered or ())}
        return _with_gaps(text, self.values, secret)

    def name(self, text: str, is_data: bool = True) -> str:
        """A button is not a parameter just because somebody also typed its name."""
        text = " ".join(self.masked(text).split())
        usable = {
            name: value
            for name, value in self.values.items()
            if (is_data or name in self.named if value == text else len(value) > 2)
        }
        return _with_gaps(text, usable, {})

    def masked(self, text: str) -> str:
        for password in sorted(self.passwords.values(), key=len, reverse=True):
            text = text.replace(password, MASK) if len(password) > 3 else text
        return text

    def loose(self, text: str) -> str:
        """With a star for each word that may be another next time."""
        return _starred(literal(self.masked(text)), self._varying())

    def awaited(self, text: str) -> str:
        """As `loose`, but keeping the parameters that apps do not reformat."""
        words = {n: v for n, v in self.values.items() if len(v) > 2 and re.search(r"[^\W\d]", v)}
        return _starred(_with_gaps(self.masked(text), words, {}), self._varying())

    def title(self, text: str, only_its_end: bool = False) -> str:
        """A part of a title that holds a parameter may be made from it in any way."""
        parts, words = _TITLE_PARTS.split(plain(self.masked(text))), self._words()
        for index in range(0, len(parts), 2):
            is_derived = MASK in parts[index] or words & set(_WORD.findall(parts[index].casefold()))
            if is_derived or (only_its_end and (index == 0 or index < len(parts) - 1)):
                parts[index] = "*"
        return re.sub(r"\*( [-–—|·] \*)+", "*", _starred(literal("".join(parts)), _OF_TIME))

    def title_by_value(self, text: str) -> str:
        """A title that shows a value as it was given. Apps rewrite paths and numbers."""
        shown = (n for n, v in self.values.items() if re.fullmatch(r"[^\W\d][^/\n]{2,30}", v))
        return next((f"*${{{name}}}*" for name in shown if holds(text, self.values[name])), "")

    def _words(self) -> set[str]:
        return {word for value in self.values.values() for word in _WORD.findall(value.casefold())}

    def _varying(self) -> set[str]:
        return self._words() | _OF_TIME


def _starred(pattern: str, varying: set[str]) -> str:
    def star(chunk: re.Match[str]) -> str:
        words = _WORD.findall(GAP.sub(" ", chunk[0]).casefold())
        varies = any(word in varying or re.search(r"\d", word) for word in words)
        return "*" if varies or MASK in chunk[0] else chunk[0]

    return re.sub(r"\*( ?\*)+", "*", re.sub(r"\S+", star, " ".join(pattern.split())))


def _with_gaps(text: str, values: Mapping[str, str], anywhere: Mapping[str, str]) -> str:
    """Passwords go first, so that no other value can take a bite out of one."""
    for group, form in ((anywhere, re.escape), (values, occurrences)):
        names = {v: n for n, v in reversed(list(group.items())) if v and v in text}
        forms = "|".join(map(form, sorted(names, key=len, reverse=True)))
        if names and len(parts := re.split(f"({forms})", text)) > 1:
            rest = values if group is anywhere else {}
            return "".join(
                f"${{{names[part]}}}" if index % 2 else _with_gaps(part, rest, {})
                for index, part in enumerate(parts)
            )
    return literal(text)


def unexplained(pattern: str, goal: str, sightings: list[Sighting]) -> list[str]:
    """The parts of a typed text that may have come from the screen, longest first."""
    parts = [piece for part in GAP.split(pattern)[::2] for piece in pieces(part)]
    wholes = set(pieces(pattern))
    found = [part for part in parts if part in wholes]
    figures = [each for part in parts for each in _FIGURE.findall(part)]
    found += [each for each in figures if len(each) > 2 and re.search(r"[\d@]", each)]
    texts = {text for each in sightings for text in _texts(each.node).values() if len(text) > 3}
    # Set apart by spaces: a folder that is both in a path and on screen was not copied from there.
    spaced = [f" {part.rstrip('.,;!?')} " for part in parts]
    found += [text for text in texts if any(f" {text} " in part for part in spaced)]
    found = [each for each in found if any(map(str.isalnum, each)) and not holds(goal, each)]
    return sorted(set(found), key=lambda each: (-len(each), each))


def source(
    value: str, sightings: list[Sighting], wording: Wording, typed: set[str]
) -> tuple[Sighting, RoutineStep] | None:
    """The step that reads it. The value gets a name in `wording`."""
    places = [
        (sighting, where, text)
        for sighting in reversed(sightings)
        for where, text in _texts(sighting.node).items()
        if holds(text, value) and (len(value) > 2 or text.strip() == value)
    ]
    places.sort(key=lambda place: place[2].strip() != value)
    is_number = bool(NUMBER.fullmatch(value))
    for sighting, where, text in places[:_MOST_TRIED]:
        label = sighting.node.name if where == "value" else ""
        name = wording.new_name(label, "result" if is_number else "found")
        if where in ("name", "value"):
            element = _element(sighting.node, where, text, {name: value}, wording)
        else:
            rows = [s.node for s in sightings if s.window.number == sighting.window.number]
            cell = describe_cell(where, rows, wording, typed)
            element = replace(cell, value=next(_patterns(text, name, value, wording)))
        if element:
            wording.values[name] = value
            return sighting, RoutineStep(
                "read", element=element, expect=(Check("number"),) * is_number
            )
    return None


def _texts(node: Node) -> dict[str, str]:
    """By where they are: in its name, its value, or the cell of that address."""
    if node.cells is not None:
        return {column + node.name: text for column, text in node.cells.items()}
    if node.value:
        return {node.name if node.role == CELL else "value": node.value}
    return {"name": node.name} if node.role in _SAYS_ITS_NAME else {}


def _element(
    node: Node, where: str, text: str, taken: dict[str, str], wording: Wording
) -> Description | None:
    root = [node, *node.ancestors()][-1]
    spots = spots_in(root, outline(root))
    spot = next((each for each in spots if each.node.key == node.key), None)
    ((name, value),) = taken.items()
    for pattern in _patterns(text, name, value, wording) if spot else ():
        assert spot
        bare = Description(node.role, pattern)
        if where == "value":
            bare = Description(node.role, wording.name(node.name, is_data=False), pattern)
        for each in in_context(bare, spot, wording):
            if find_alike(each, spots, wording.values) == [taken]:
                return each
    return None


def _patterns(text: str, name: str, value: str, wording: Wording) -> Iterator[str]:
    """The loosest first."""
    gap = f"${{{name}}}"
    if text.strip() == value:
        yield gap
        return
    line = next((each for each in text.splitlines() if holds(each, value)), text)
    *_, last = re.finditer(occurrences(value), line)
    before, after = line[: last.start()], line[last.end() :]
    if " | " in line:
        cells = (before + gap + after).split(" | ")
        named = [cell if gap in cell else wording.name(cell) for cell in cells]
        key = next((c for c in named if gap not in c and names_in(c)), None)
        key = key or next((c for c in named if gap not in c and re.search(r"[^\W\d]", c)), None)
        yield " | ".join(cell if gap in cell or cell == key else "*" for cell in named)
    head, tail = _kept(before, wording), _kept(after, wording)
    if len(words := head.split(" ")) > _WORDS_BEFORE + 1 and not names_in(head):
        head = " ".join(("*", *words[-_WORDS_BEFORE - 1 :]))
    if len(words := tail.split(" ")) > 2 and not names_in(tail):
        tail = " ".join((*words[:2], "*"))
    yield head + gap + tail
    yield _kept(before, wording, exactly=True) + gap + _kept(after, wording, exactly=True)


def _kept(text: str, wording: Wording, exactly: bool = False) -> str:
    pattern = wording.name(text) if exactly else wording.awaited(text)
    return " " * text[:1].isspace() + pattern + " " * (bool(pattern) and text[-1:].isspace())
