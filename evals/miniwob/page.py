"""Replies as the solvers take them in: by the same lines that a model reads."""

import json
import re
from dataclasses import dataclass

from deskhand import Desktop, Reply, Step, ToolError

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_LINE = re.compile(
    rf"^(?:[+~] )?( *)(\w+)(?: ({_QUOTED}))?(?: = ({_QUOTED}))?(?: \([^)]*\))?"
    r"(?: \[([^\]]*)\])?(?:@(\w+))?$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Line:
    depth: int
    role: str
    name: str
    value: str
    states: str
    id: str


class Page:
    """The lines of a reply or an error, without the browser's toolbar."""

    def __init__(self, reply: Reply | ToolError) -> None:
        text = reply.text if isinstance(reply, Reply) else reply.message
        lines = [
            Line(len(indent) // 2, role, json.loads(name or '""'), json.loads(value or '""'), *rest)
            for indent, role, name, value, *rest in _LINE.findall(text)
        ]
        start = next((n for n, line in enumerate(lines) if line.role == "document"), 0)
        self.lines = lines[start:]

    def all(self, role: str, name: str | None = None) -> list[Line]:
        return [line for line in self.lines if line.role == role and name in (None, line.name)]

    def first(self, role: str, name: str | None = None, after: Line | None = None) -> Line:
        start = next(n for n, line in enumerate(self.lines) if line is after) if after else 0
        for line in self.lines[start:]:
            if line.role == role and name in (None, line.name):
                return line
        raise LookupError(f"The reply has no {role} {name or ''}")

    @property
    def submit(self) -> Step:
        return click(self.first("button", "Submit"))


def click(line: Line) -> Step:
    return Step(element_id=line.id)


def fill(line: Line, text: str) -> Step:
    return Step(action="fill", element_id=line.id, text=text)


def select(line: Line, text: str) -> Step:
    return Step(action="select", element_id=line.id, text=text)


async def read(desktop: Desktop, whole: bool = False) -> Page:
    return Page(await desktop.call("read_screen_ax", {"scope": "all"} if whole else {}))


async def do(desktop: Desktop, *steps: Step) -> Page:
    """One call. Returns what it changed."""
    sent = [step.model_dump(by_alias=True, exclude_unset=True) for step in steps]
    if len(sent) == 1:
        return Page(await desktop.call("perform", sent[0]))
    return Page(await desktop.call("perform_sequence", {"steps": sent}))
