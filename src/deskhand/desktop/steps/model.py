"""What a step aims at and what it expects, and how both are written."""

import json
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from deskhand.desktop.action import Action
from deskhand.text import brief
from deskhand.tree.node import SHOWN_STATES
from deskhand.tree.patterns import literal
from deskhand.tree.selectors import CELL, Description

OWN_STATES = ("checked", "unchecked", "selected", "expanded", "collapsed")
WORDS = ("change", "closed", "retitled", "gone", "number", *OWN_STATES)
LONGEST_ELEMENT = 5000
SOUGHT = "?"
"""The place of an action whose element has yet to be found."""

_ELEMENT = re.compile(r'(?P<role>[a-z]+)(?: +(?:["“](?P<name>.*)["”]|(?P<cell>[^\s"]+)))?', re.S)
_VALUE = re.compile(r'(?P<rest>[a-z]+|cell \S+|.*") = "(?P<value>.*)"', re.S)
_STATE = re.compile(r"(?P<rest>.*) \[(?P<state>\w+)\]", re.S)

Choices = Callable[[str, Collection[str]], str]
"""Words what could stand in the place of a wrong word."""


@dataclass(frozen=True)
class Check:
    """One of WORDS, or an element or window that is there, `new` or absent (`no`)."""

    word: str = ""
    element: Description | None = None

    def __str__(self) -> str:
        return f"{self.word} {self.element or ''}".strip()

    @property
    def is_on_own_element(self) -> bool:
        return self.word in ("gone", *OWN_STATES)


@dataclass(frozen=True, kw_only=True)
class Step:
    element: Description | None = None
    destination: Description | None = None
    expect: tuple[Check, ...] = ()
    optional: bool = False
    """It is skipped if its element is absent."""

    app: str = ""
    """Whose new window is expected, if not this app's."""


@dataclass(frozen=True)
class ToolStep(Step):
    action: Action
    """Where the step has a description, the action's place is filled in as it runs."""

    @property
    def element_ids(self) -> list[str]:
        return [each for each in self.action.element_ids if each != SOUGHT]


def _listed(_: str, words: Collection[str]) -> str:
    return f"There are: {', '.join(words)}"


def parse_element(text: str, choices: Choices = _listed) -> Description:
    """Raises ValueError."""
    text, state, value = text.strip(), "", None
    if len(text) > LONGEST_ELEMENT:
        raise ValueError(f"an element is written in at most {LONGEST_ELEMENT} characters")
    if found := _STATE.fullmatch(text):
        text, state = found["rest"], found["state"]
        if state not in SHOWN_STATES:
            raise ValueError(f"there is no state {brief(state)}. {choices(state, SHOWN_STATES)}")
    if found := _VALUE.fullmatch(text):
        text, value = found["rest"], found["value"]
    found = _ELEMENT.fullmatch(text)
    if not found or (found["cell"] and found["role"] != CELL):
        raise ValueError('write an element as a read shows it: button "Save", entry or cell B7')
    return Description(found["role"], found["name"] or found["cell"] or "", value, state)


def parse_check(text: str, choices: Choices = _listed) -> Check:
    """Raises ValueError."""
    if (text := text.strip()) in WORDS:
        return Check(text)
    word, _, rest = text.partition(" ")
    if not rest:
        raise ValueError(f"there is no check {brief(text)}. {choices(text, WORDS)}")
    word, rest = (word, rest) if word in ("new", "no") else ("", text)
    element = parse_element(rest, choices)
    if word == "new" and element.role != "window":
        raise ValueError('only a window can be new: new window "Save As"')
    return Check(word, element)


def parse_target(text: str, near: str = "") -> Description:
    """A tool's: an element as a read shows it, or else only its text."""
    wanted = Description("", literal(text.strip()))
    with suppress(ValueError):
        element = parse_element(text)
        # One word may be a text as well as a role.
        wanted = wanted if element == Description(element.role) else _as_read(element)
    return replace(wanted, near=literal(near))


def parse_expectation(text: str) -> Check:
    """A tool's check. Raises ValueError."""
    try:
        check = parse_check(re.sub(r"^\s*new dialog\b", "new window", text))
    except ValueError as error:
        raise ValueError(f'expect: {error}. A text is written text "Saved"') from None
    if check.word == "number":
        raise ValueError("expect: only a routine's read can expect a number")
    return replace(check, element=check.element and _as_read(check.element))


def _as_read(element: Description) -> Description:
    """A read writes texts as JSON strings, and a tool has no parameters."""

    def unescaped(text: str) -> str:
        with suppress(ValueError):
            text = json.loads(f'"{text}"')
        return literal(text)

    value = element.value and unescaped(element.value)
    return replace(element, name=unescaped(element.name), value=value)
