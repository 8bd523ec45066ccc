"""YAML as texts, lists and tables that know their lines. No text turns into a number or a date."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches

import yaml

from deskhand.text import brief

_DEEPEST = 6
_MOST_VALUES = 20_000
# Such as "#42", "#general" or "# 42". A comment is set off by more than that.
_NO_COMMENT = re.compile(r"(?: ?#(?:[^\s#]| \d)| +#\d)[^\r\n]*")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class Mistake(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


@dataclass(frozen=True)
class Value:
    line: int
    content: "str | list[Value] | dict[str, Value] | None"
    """None where nothing was written."""

    cut_off: str = ""
    """What follows it on its line and is a comment to YAML, but looks like more of the text."""

    def whole_text(self, what: str) -> str:
        """For a text that is typed or searched for, and so may hold a #."""
        if self.cut_off:
            raise Mistake(
                self.line,
                f"{brief(self.cut_off)} would be left out of {what}, as a comment. Put the whole "
                "text in quotes, or begin a comment with two spaces, # and a space",
            )
        return self.text(what)

    def text(self, what: str) -> str:
        if self.content is None:
            raise Mistake(self.line, f'{what} needs a value. For no text at all, write ""')
        if not isinstance(self.content, str):
            raise Mistake(self.line, f"{what} must be one text. Put it in quotes")
        return self.content

    def items(self) -> list["Value"]:
        """One value counts as a list of one."""
        if isinstance(self.content, list):
            return self.content
        return [] if self.content is None else [self]

    def table(self, what: str, keys: Collection[str] | None = None) -> dict[str, "Value"]:
        if not isinstance(self.content, dict | None):
            raise Mistake(self.line, f"{what} must be lines of the form key: value")
        for key, value in (self.content or {}).items():
            if keys is not None and key not in keys:
                raise Mistake(value.line, f"{what} has no key {brief(key)}. {choices(key, keys)}")
        return self.content or {}


def choices(wrong: str, right: Collection[str]) -> str:
    near = get_close_matches(wrong[:100].lower(), right, n=1)
    return f"Did you mean {near[0]}?" if near else f"There are: {', '.join(right) or 'none'}"


def load(text: str) -> Value:
    """Raises Mistake."""
    try:
        events = _events(text)
        values = [_value(event, events, 0, text) for event in events]
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        # A quote or a key that is left open shows only further down.
        if error.context_mark and "while scanning" in (error.context or ""):
            mark = error.context_mark
        problem = ", ".join(filter(None, (error.context, error.problem)))
        raise Mistake(
            mark.line + 1 if mark else 1,
            f"this is not YAML: {problem}. Indent with spaces, and quote a text that holds ': '",
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise Mistake(line, f"the character U+{error.character:04X} is not allowed") from None
    values = [value for value in values if value.content is not None]
    if len(values) > 1:
        raise Mistake(values[1].line, "a file holds one routine, and a second begins here")
    return values[0] if values else Value(1, None)


def _events(text: str) -> Iterator[yaml.Event]:
    line = 1
    try:
        for count, event in enumerate(yaml.parse(text, yaml.BaseLoader)):
            line = _line(event)
            if count > _MOST_VALUES:
                raise Mistake(line, f"the file holds more than {_MOST_VALUES} values")
            if isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent):
                yield event
    except (ValueError, OverflowError):
        raise Mistake(line, "a \\U escape or a % directive is out of range") from None


def _value(event: yaml.Event, events: Iterator[yaml.Event], depth: int, text: str) -> Value:
    line = _line(event)
    if getattr(event, "anchor", None) or getattr(event, "tag", None):
        raise Mistake(line, "a text that starts with *, & or ! must be in quotes")
    if isinstance(event, yaml.ScalarEvent):
        if _SURROGATE.search(event.value):
            raise Mistake(line, "write the character itself, not half of a \\u pair")
        rest = (
            None
            if event.style or not event.end_mark
            else _NO_COMMENT.match(text, event.end_mark.index)
        )
        cut_off = rest[0].strip() if rest else ""
        return Value(line, event.value if event.value or event.style else None, cut_off)
    if depth == _DEEPEST:
        raise Mistake(line, "this is nested too deeply")
    parts = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        parts.append(_value(inner, events, depth + 1, text))
    if isinstance(event, yaml.SequenceStartEvent):
        return Value(line, parts)
    table: dict[str, Value] = {}
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        if not isinstance(name := key.content, str):
            raise Mistake(
                key.line,
                "a key must be a word. A parameter is written ${name}, and a secret "
                '"{{secret:NAME}}", in quotes',
            )
        if name in table:
            raise Mistake(key.line, f"{brief(name)} is already on line {table[name].line}")
        table[name] = replace(value, line=key.line)
    return Value(line, table)


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1
