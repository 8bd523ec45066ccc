"""What a routine is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from deskhand.desktop.steps.model import Step
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.patterns import names_in

FORMAT_VERSION = 2
MAX_BYTES = 256 * 1024
MAX_STEPS = 500
MAX_SECONDS = 300
TIMEOUT_SECONDS = 15.0


class Verb(NamedTuple):
    """The keys under which a step has its text and its element. The verb itself is one of them."""

    text: str = ""
    element: str = ""
    options: tuple[str, ...] = ()
    needs_element: bool = True


POINTED = ("click", "double-click", "right-click", "hover")
OPENINGS = ("open", "open-file", "visit", "switch")
WAITS = ("wait-for", "wait-until-gone", "pause")
VERBS = {
    "open": Verb("open", options=("window",)),
    "open-file": Verb("open-file", options=("with",)),
    "visit": Verb("visit"),
    "switch": Verb("switch", options=("window",)),
    **{verb: Verb(element=verb, options=("modifiers",) * (verb != "hover")) for verb in POINTED},
    "drag": Verb(element="drag", options=("to", "to-row", "to-in", "to-after", "modifiers")),
    "fill": Verb("with", "fill"),
    "type": Verb("type", "into", needs_element=False),
    "press": Verb("press", "into", needs_element=False),
    "choose": Verb("choose", "from"),
    "menu": Verb("menu"),
    "select-text": Verb("select-text", "of", ("around",), needs_element=False),
    "upload": Verb("upload", "into"),
    "export": Verb("as", "export"),
    "scroll": Verb("scroll", "over", ("pages",), needs_element=False),
    "read": Verb(element="read"),
    "wait-for": Verb("wait-for"),
    "wait-until-gone": Verb("wait-until-gone"),
    "pause": Verb("pause"),
}
CONTEXT_KEYS = {"row": "row", "in": "within", "after": "after"}
SINCE_VERSION_2 = frozenset({"optional", "near", "open-file", "export", "modifiers"})
"""The keys of a step, verbs too, that a file of version 1 cannot have."""


@dataclass(frozen=True)
class RoutineStep(Step):
    verb: str
    text: str = ""
    window: str = ""
    around: str = ""
    """For select-text: a longer text that holds it."""

    opener: str = ""
    """For open-file: the app, or else the file's usual one."""

    modifiers: str = ""
    pages: float = 1
    timeout: float = TIMEOUT_SECONDS
    line: int = field(default=0, compare=False)

    def __str__(self) -> str:
        """Never with typed text."""
        text = "" if self.verb in ("fill", "type") else self.text
        link = VERBS[self.verb].element
        element = self.element and f"{'' if link == self.verb else link} {self.element.in_full()}"
        return " ".join(f"{self.verb} {text} {element or ''}".split())

    @property
    def sends_input(self) -> bool:
        return self.verb not in (*OPENINGS, *WAITS, "read")

    def names(self) -> Iterator[str]:
        """Of the values that it uses or reads."""
        patterns = [self.text, self.window, self.app, self.around, self.opener]
        for each in (self.element, self.destination, *(check.element for check in self.expect)):
            if each:
                patterns += [each.name, each.value or "", each.row, each.within, each.after]
                patterns.append(each.near)
        return (name for pattern in patterns for name in names_in(pattern))


@dataclass(frozen=True)
class Routine:
    steps: tuple[RoutineStep, ...]
    about: str = ""
    parameters: dict[str, str | None] = field(default_factory=dict)
    """Each with its default, or None if it must be given."""

    passwords: tuple[str, ...] = ()
    """Parameters that must be given, and are never shown or stored."""

    creates: tuple[str, ...] = ()
    """Patterns for the files and folders that it makes, and that must not be there yet."""

    def values(self, given: Mapping[str, str]) -> dict[str, str]:
        """Raises ToolError."""
        names = [*self.parameters, *self.passwords]
        if unknown := [name for name in given if name not in names]:
            raise ToolError(
                Code.INVALID_ARGUMENT,
                f"The routine has no parameter {brief(unknown[0])}. "
                f"It takes {', '.join(names) or 'none'}.",
            )
        values = {n: v for n, v in self.parameters.items() if v is not None} | dict(given)
        if missing := [name for name in names if name not in values]:
            raise ToolError(
                Code.INVALID_ARGUMENT, f"The routine needs a value for {', '.join(missing)}."
            )
        return values


@dataclass(frozen=True)
class Draft:
    """A recording, which nobody has saved yet."""

    routine: Routine | None
    notes: tuple[str, ...] = ()
    """What to check in it. With no routine, why there is none."""


def parse_settings(settings: list[str]) -> dict[str, str]:
    """From KEY=VALUE. No error repeats a value, which may be a password."""
    values: dict[str, str] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals or name.strip() in values:
            problem = f"{brief(name)} is set twice" if equals else "Give each value as KEY=VALUE"
            raise ToolError(Code.INVALID_ARGUMENT, f"{problem}.")
        values[name.strip()] = value
    return values
