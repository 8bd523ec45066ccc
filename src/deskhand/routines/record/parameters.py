"""Turns the texts of one recording into patterns that hold for other values and on other days."""

import calendar
import itertools
import re
from collections.abc import Mapping

from deskhand.desktop.policy.masking import MASK, Password, Span, distinctive_spans, masked
from deskhand.tree.patterns import GAP, NAME, literal, plain

_MOST_GUESSED = 12
_WORD = re.compile(r"[^\W_]+")
_QUOTED = re.compile(r"(?<!\w)[\"“'‘`]([^\"”'’`\n]+)[\"”'’`](?!\w)")
_DATUM = re.compile(r"\w[\w@.+-]*\w")
_PIECES = re.compile(r"[\t\n]")
_TITLE_PARTS = re.compile(r"( [-–—|·] )")
# What may stand between a value and the word that says what it is, as in "the subject is …".
_LINKS = "is be as to of by for called named titled saying reading"
_BEFORE_VALUE = re.compile(
    rf"(?<=\w )([^\W\d_]{{3,}})(?: (?:{_LINKS.replace(' ', '|')}))*[\s:=\"“'‘`]+$", re.IGNORECASE
)
_SAYS_NOTHING = re.compile(
    f"{_LINKS} the and then with from into out that this them its also please type write enter put "
    "fill add set use open save choose select pick find search replace".replace(" ", "|"),
    re.IGNORECASE,
)
_KINDS = {
    "date": re.compile(r"\d{4}-\d\d-\d\d"),
    "number": re.compile(r"[\d.]+"),
    "email": re.compile(r"\S+@\S+\.\w+"),
    "file": re.compile(r".*\..{1,4}"),
}
_OF_TIME = {
    name.casefold()
    for names in (calendar.day_name, calendar.day_abbr, calendar.month_name, calendar.month_abbr)
    for name in names
} | {"today", "yesterday", "tomorrow", "ago"}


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
        self._known = {text: Password(text) for text in self.passwords.values()}

    def new_name(self, label: str, fallback: str) -> str:
        stem = self._stem(label) or fallback
        names = (stem if n == 1 else f"{stem}_{n}" for n in itertools.count(1))
        return next(name for name in names if name not in self.values | self.passwords)

    def _stem(self, label: str) -> str:
        stem = "_".join(_WORD.findall(self.masked(label).lower())[:3])[:30]
        return stem if NAME.fullmatch(stem) else ""

    def _name_for(self, value: str, label: str) -> str:
        """Its field's label, the goal's word for it, or its kind. Last, what it was this time."""
        kind = next((kind for kind, form in _KINDS.items() if form.fullmatch(value)), "text")
        start = next(re.finditer(occurrences(value), self.goal)).start()
        before = _BEFORE_VALUE.search(self.masked(self.goal[:start])[-80:])
        word = before[1] if before and not _SAYS_NOTHING.fullmatch(before[1]) else ""
        if any(word.casefold() in each.casefold() for each in self.values.values()):
            word = ""
        guesses = (label, word, kind) if kind in ("text", "number") else (label, kind, word)
        free = (n for n in map(self._stem, guesses) if n and n not in self.values | self.passwords)
        return next(free, "") or self.new_name(f"like {value}", kind)

    def note_password(self, password: str) -> None:
        if password and password not in self.passwords.values():
            self._known[password] = Password(password)
            name = next((n for n, value in self.values.items() if value == password), None)
            self.values.pop(name or "", None)
            self.passwords[name or self.new_name("", "password")] = password

    def guess_parameters(self, text: str, label: str) -> None:
        """What was typed and comes from the goal is what the next goal would change."""
        data = [each for each in _DATUM.findall(self.goal) if re.search(r"[\d@.]", each)]
        for piece in dict.fromkeys((text.strip(), *pieces(text))):
            for value in (piece, *_QUOTED.findall(self.goal), *data):
                is_free = value.strip() and holds(GAP.sub("\n", self.typed(text)), value)
                is_free = is_free and not self._is_distinctive(value)
                if is_free and holds(piece, value) and holds(self.goal, value):
                    if len(self.values) >= len(self.named) + _MOST_GUESSED:
                        return
                    self.values[self._name_for(value, label if value == piece else "")] = value

    def typed(self, text: str, entered: list[str] | None = None) -> str:
        """`entered` went into password fields. Elsewhere an ordinary word or number is data."""
        anywhere = {n: v for n, v in self.passwords.items() if self._is_distinctive(v)}
        whole = {n: v for n, v in self.passwords.items() if v in (entered or ())}
        values = {n: v for n, v in self.values.items() if v not in whole.values()}
        return _with_gaps(text, whole | values, anywhere)

    def _is_distinctive(self, text: str) -> bool:
        return text in self._known and not self._known[text].is_ordinary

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
        def find(text: str) -> list[Span]:
            known = self._known.values()
            labelled = (span for each in known if each.is_ordinary for span in each.labelled(text))
            return [*distinctive_spans(text, known), *labelled]

        return masked(text, find)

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
