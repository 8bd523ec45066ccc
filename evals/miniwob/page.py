"""Replies as the solvers take them in: by the same lines that a model reads."""

from deskhand import Desktop, Element, Reply, Step, ToolError


class Page:
    """The lines of a reply or an error, without the browser's toolbar."""

    def __init__(self, reply: Reply | ToolError) -> None:
        told = reply if isinstance(reply, Reply) else reply.changes
        lines = list(told.elements) if told else []
        start = next((n for n, line in enumerate(lines) if line.role == "document"), 0)
        self.lines = lines[start:]

    def all(self, role: str, name: str | None = None) -> list[Element]:
        return [line for line in self.lines if line.role == role and name in (None, line.name)]

    def first(self, role: str, name: str | None = None, after: Element | None = None) -> Element:
        start = next(n for n, line in enumerate(self.lines) if line is after) if after else 0
        for line in self.lines[start:]:
            if line.role == role and name in (None, line.name):
                return line
        raise LookupError(f"The reply has no {role} {name or ''}")

    @property
    def submit(self) -> Step:
        return click(self.first("button", "Submit"))


def click(line: Element) -> Step:
    return Step(element_id=line.id)


def fill(line: Element, text: str) -> Step:
    return Step(action="fill", element_id=line.id, text=text)


def select(line: Element, text: str) -> Step:
    return Step(action="select", element_id=line.id, text=text)


async def read(desktop: Desktop, whole: bool = False) -> Page:
    return Page(await desktop.call("read_screen_ax", {"scope": "all"} if whole else {}))


async def do(desktop: Desktop, *steps: Step) -> Page:
    """One call. Returns what it changed."""
    sent = [step.model_dump(by_alias=True, exclude_unset=True) for step in steps]
    if len(sent) == 1:
        return Page(await desktop.call("perform", sent[0]))
    return Page(await desktop.call("perform_sequence", {"steps": sent}))
