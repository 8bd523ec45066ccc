"""What a tool found, as data, and the one place where that becomes the text of a reply."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from deskhand.backend.types import Picture, Window
from deskhand.errors import Code, ToolError
from deskhand.reply import Change, Element, Reply, WindowEvent, WindowInfo
from deskhand.text import escape, quote
from deskhand.tree.condense import Passage
from deskhand.tree.node import SHOWN_STATES
from deskhand.tree.outline import LONGEST_LINE, Line
from deskhand.tree.render import remarks_on, render

_CHANGES: dict[str, Change] = {"": "", "+ ": "added", "~ ": "changed"}
_MOST_FILES = 5
COMES_BACK = "still open; it comes back when you act in the window that opened it"


class ElementLine(NamedTuple):
    """Rendered early, because a page is filled by the length of its lines."""

    text: str
    elements: tuple[Element, ...]

    @classmethod
    def of(cls, line: Line | Passage) -> "ElementLine":
        if isinstance(line, Passage):
            return cls(line.text, tuple(map(_element, line.lines)))
        return cls(render(line), (_element(line),))


def _element(line: Line) -> Element:
    node = line.node
    value = node.value or "\t".join((node.cells or {}).values())
    states = tuple(state for state in SHOWN_STATES if state in node.states)
    name, change = node.name[:LONGEST_LINE], _CHANGES[line.mark]
    remarks = " ".join(remarks_on(node))
    return Element(node.role, name, value, states, line.element_id, change, line.depth, remarks)


class Read(NamedTuple):
    window: Window
    parts: Sequence["Part"]


class MissingTree(NamedTuple):
    reason: str
    advice: str


class PixelText(NamedTuple):
    parts: Sequence["Part"]


class AppGuidance(NamedTuple):
    texts: Sequence[str]


class WindowList(NamedTuple):
    windows: Sequence[Window]


class WindowNews(NamedTuple):
    window: Window
    event: WindowEvent


class NewTarget(NamedTuple):
    """A window that was opened on request."""

    window: Window


class BackIn(NamedTuple):
    window: Window


class Screenshot(NamedTuple):
    window: Window
    picture: Picture


class WrittenFiles(NamedTuple):
    files: Sequence[tuple[str, str]]
    """Each one's path, and a remark on it."""


Part = (
    str
    | ElementLine
    | Read
    | MissingTree
    | PixelText
    | AppGuidance
    | WindowList
    | WindowNews
    | NewTarget
    | BackIn
    | Screenshot
    | WrittenFiles
)
"""A text is a line in Deskhand's own words."""


@dataclass(frozen=True)
class Response:
    parts: Sequence[Part]
    summary: str = ""


class Unfinished(ToolError):
    """A failure, with what had changed by then."""

    def __init__(self, code: Code, cause: str, advice: str, parts: Sequence[Part]) -> None:
        super().__init__(code, cause, advice)
        self.parts = parts


def as_reply(response: Response, scrub: Callable[[str], str]) -> Reply:
    """`scrub` gets our own lines, which may repeat an argument. The guard has masked the rest."""
    writer = _Writer(scrub)
    text = "\n".join(writer.lines(response.parts))
    return Reply(
        text,
        writer.image,
        scrub(response.summary),
        tuple(writer.elements),
        tuple(writer.windows),
        tuple(writer.guidance),
        tuple(writer.notes),
        writer.lacks_tree,
        tuple(writer.files),
    )


class _Writer:
    def __init__(self, scrub: Callable[[str], str]) -> None:
        self.elements: list[Element] = []
        self.windows: list[WindowInfo] = []
        self.guidance: list[str] = []
        self.notes: list[str] = []
        self.files: list[str] = []
        self.image: bytes | None = None
        self.lacks_tree = False
        self._scrub = scrub

    def lines(self, parts: Sequence[Part]) -> Iterator[str]:
        for part in parts:
            match part:
                case ElementLine(text, elements):
                    self.elements += elements
                    yield text
                case str():
                    self.notes.append(self._scrub(part))
                    yield self.notes[-1]
                case Read(window, inner):
                    yield from ("<activeAppContext>", self._header(window))
                    yield from self.lines(inner)
                    yield "</activeAppContext>"
                case MissingTree(reason, advice):
                    self.lacks_tree = True
                    yield f"No accessibility tree: {reason}. {advice}"
                case PixelText(inner):
                    yield from ("<pixelText>", *self.lines(inner), "</pixelText>")
                case AppGuidance(texts):
                    self.guidance += texts
                    yield from ("<appGuidance>", *texts, "</appGuidance>")
                case WindowList(windows):
                    yield from self._window_list(windows)
                case WindowNews(window, event):
                    remark = f" ({COMES_BACK})" if event == "hidden" else ""
                    yield f"Window {event}: {self._header(window, event)}{remark}"
                case NewTarget(window):
                    yield f"Target window: {escape(window.app.name)} - {escape(window.title)}"
                    yield from _window_ids(window)
                case BackIn(window):
                    yield f"Back in {self._header(window)}"
                case WrittenFiles(files):
                    self.files += [self._scrub(path) for path, _ in files]
                    for path, remark in files[:_MOST_FILES]:
                        yield f"File written: {quote(self._scrub(path))} ({remark})"
                    if len(files) > _MOST_FILES:
                        yield f"And {len(files) - _MOST_FILES} more files."
                case Screenshot(window, picture):
                    self._note(window)
                    self.image = picture.png
                    yield f"app: {quote(window.app.name)}"
                    yield f"title: {quote(window.title)}"
                    yield f"windowID: {window.stable_id}"
                    yield f"dimensions: {picture.width}x{picture.height}"

    def _note(self, window: Window, event: WindowEvent = "") -> None:
        self.windows.append(window_info(window, event))

    def _header(self, window: Window, event: WindowEvent = "") -> str:
        self._note(window, event)
        if window.blocked:
            return f"{escape(window.app.name)} (blocked)"
        return f"{escape(window.app.name)} {quote(window.title)} windowID {window.stable_id}"

    def _window_list(self, windows: Sequence[Window]) -> Iterator[str]:
        by_app: dict[str, list[Window]] = {}
        for window in windows:
            heading = f"{escape(window.app.name)} ({escape(window.app.bundle_id)}):"
            by_app.setdefault(heading, []).append(window)
        yield f"Open Windows ({len(windows)} total):"
        for heading, its_own in by_app.items():
            yield from ("", heading)
            for window in its_own:
                self._note(window)
                yield from _list_entry(window)


def window_info(window: Window, event: WindowEvent = "") -> WindowInfo:
    app = window.app
    return WindowInfo(
        window.stable_id, window.pid, app.name, app.bundle_id, window.title, window.blocked, event
    )


def _window_ids(window: Window) -> list[str]:
    return [
        f"Window ID: {window.pid}/{escape(window.title)}",
        f"Stable Window ID: {window.stable_id}",
    ]


def _list_entry(window: Window) -> list[str]:
    if window.blocked:
        return ["  - Window: (blocked; title hidden)", f"    PID: {window.pid}"]
    marks = {
        " ⭐ (ACTIVE)": window.active,
        " (modal dialog)" if window.modal else " (dialog)": window.dialog or window.modal,
        " (minimised)": window.minimised,
        " (on another workspace)": window.elsewhere,
    }
    title = quote(window.title) + "".join(mark for mark, applies in marks.items() if applies)
    details = (*_window_ids(window), f"PID: {window.pid}")
    return [f"  - Window: {title}", *(f"    {line}" for line in details)]
