"""Working a text document: its caret, its selection, and the text of its parts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from .documents import Declined, OpenDocument, operation
from .prose import Key, UnoError, gone, not_taken, parts_of, replacements, widgets
from .writer import Portions, find, sections_around
from .writer_view import Viewport, holder_of, is_table

_SCROLL_BAR = 50
_TWIPS_A_LINE = 200
_LONGEST_MOVE = 30_000
_LONGEST_SEARCH = 500
# Out of a shape's text, off the shape, and out of its tool.
_MOST_ESCAPES = 3
_INTO_A_CHARACTER = 40, 100
_INPUT = "com.sun.star.text.textfield.Input"


class _Run(NamedTuple):
    span: Any
    text: str
    is_divisible: bool
    """A field is not, nor the break between two paragraphs."""

    is_field: bool = False

    def cursor_at(self, offset: int) -> Any:
        if not self.is_divisible:
            return self.span.Text.createTextCursorByRange(
                self.span.End if offset else self.span.Start
            )
        return _moved(self.span.Text.createTextCursorByRange(self.span.Start), offset, False)


def _moved(cursor: Any, characters: int, selects: bool) -> Any:
    for done in range(0, characters, _LONGEST_MOVE):
        cursor.goRight(min(characters - done, _LONGEST_MOVE), selects)
    return cursor


def _part(document: OpenDocument, part: int) -> tuple[Key, Any]:
    key = parts_of(document).key(part)
    with suppress(UnoError):
        if thing := find(document, key):
            return key, thing
    raise gone()


def _paragraphs(key: Key, thing: Any) -> list[Any]:
    return [thing] if key[0] == "paragraph" else list(thing.createEnumeration())


def _runs(document: OpenDocument, paragraphs: list[Any]) -> list[_Run]:
    runs = []
    paragraphs = [each for each in paragraphs if not is_table(each)]
    portions = Portions(document, paragraphs[0])
    for paragraph in paragraphs:
        said = [e for e in portions.of(paragraph) if e.is_said and (e.text or e.kind == "Text")]
        runs += [_Run(e.span, e.text, e.kind == "Text", e.kind == "TextField") for e in said]
        end = paragraph.Text.createTextCursorByRange(paragraph.End)
        if paragraph is not paragraphs[-1]:
            runs.append(_Run(_moved(end, 1, True), "\n", False))
        elif not said:
            runs.append(_Run(end, "", True))
    return runs


def _said(runs: list[_Run]) -> str:
    return "".join(run.text for run in runs)


def _with_starts(runs: list[_Run]) -> Iterator[tuple[int, _Run]]:
    start = 0
    for run in runs:
        yield start, run
        start += len(run.text)


def _stop_drawing(document: OpenDocument) -> None:
    """A drawing tool, or a shape whose text is being edited, would keep the keys."""
    for _ in range(_MOST_ESCAPES):
        if not hasattr(document.controller.Selection, "add"):  # Only a list of shapes has that.
            return
        document.run("Escape")


def _show(document: OpenDocument, place: Any) -> None:
    """Selects it. Only a window that has the focus then scrolls there by itself."""
    _stop_drawing(document)
    document.controller.select(place)
    view = Viewport.of(document)
    if not view.top <= view.caret_y < view.bottom - _TWIPS_A_LINE:
        for bar in widgets(document, _SCROLL_BAR):
            if bar.getSize().Height > bar.getSize().Width:
                bar.setCurrentValue(max(view.caret_y - (view.bottom - view.top) // 2, 0))


def _selected_text(document: OpenDocument) -> Any:
    """None while an object, a block of cells or a comment is worked on."""
    chosen = document.controller.Selection
    return chosen.getByIndex(0) if chosen and chosen.ImplementationName == "SwXTextRanges" else None


@operation
def go_to(document: OpenDocument, part: int, with_caret: bool) -> bool:
    """False if it takes a click."""
    show(document, part)
    return parts_of(document).key(part)[0] == "object" or _selected_text(document) is not None


@operation
def show(document: OpenDocument, part: int) -> None:
    """Only the caret scrolls the view. It goes to a text's end, and anything else is selected."""
    key, thing = _part(document, part)
    if key[0] in ("comment", "change"):
        portions = [
            e for e in Portions(document).of(thing) if e.kind == "Annotation" or key[0] == "change"
        ]
        if not (portions := portions[key[2] : key[2:4][-1] + 1]):
            raise gone()
        place = thing.Text.createTextCursorByRange(portions[0].span.Start)
        place.gotoRange(portions[-1].span.End, True)
    elif key[0] in ("table", "row"):
        place = thing.getCellByName(thing.getCellNames()[0]).End
    else:
        place = thing if key[0] == "object" else thing.End
    _show(document, place)


@operation
def point_in(document: OpenDocument, part: int) -> tuple[int, int] | None:
    """On the first character of a text, or of what is selected in it. The caret may move."""
    key, thing = _part(document, part)
    if key[0] == "object":
        return None
    selected = _selected_text(document)
    if selected and selected.String and key == holder_of(selected.Start):
        _show(document, selected.Start)
    elif key[0] in ("paragraph", "cell"):
        _show(document, thing.Start)
        selected = None
    else:
        show(document, part)
        selected = None
    before = Viewport.of(document)
    if selected:
        _show(document, selected)
    right, down = _INTO_A_CHARACTER
    return Viewport.of(document).pixel(before.caret_x + right, before.caret_y + down)


@operation
def fill(document: OpenDocument, part: int, text: str) -> bool:
    """A line break starts a paragraph, except in one that has line breaks."""
    key, thing = _part(document, part)
    paragraphs = _paragraphs(key, thing)
    _check_unprotected(paragraphs)
    runs = _runs(document, paragraphs)
    has_breaks = len(paragraphs) == 1 and "\n" in _said(runs)
    holder = thing if key[0] == "cell" else thing.Text
    end = holder.createTextCursorByRange(thing.End)
    fields = [(at, at + len(e.text)) for at, e in _with_starts(runs) if e.is_field]
    is_tracked = document.model.RecordChanges
    has_value = key[0] == "cell" and thing.getType().value in ("VALUE", "FORMULA")
    _stop_drawing(document)
    with document.edit("Fill"):
        if has_value:
            _type_over(document, thing, text.partition("\n")[0])
            runs, fields = _runs(document, _paragraphs(key, thing)), []
        for first, last, new in replacements(_said(runs), text, fields):
            document.keep_alive()
            _replace(runs, first, last, new if has_breaks else new.replace("\n", "\r"), is_tracked)
        count = 1 if has_breaks else text.count("\n") + 1
        now = _paragraphs(key, thing) if key[0] == "cell" else _paragraphs_up_to(end, count)
        if _said(_runs(document, now)) != text:
            raise not_taken()
        if has_value:  # Writer takes the value as the caret leaves, and that is part of this step.
            document.controller.select(document.model.Text.End)
    _show(document, thing.End if has_value else now[-1].End)
    return True


def _type_over(document: OpenDocument, cell: Any, text: str) -> None:
    """A cell's value, which formulas count with and which is saved, follows only typed text.

    Undo of the model's `setValue` leaves both the old and the new text.
    """
    whole = cell.createTextCursor()
    whole.gotoEnd(True)
    document.controller.select(whole)
    if text:
        document.run("InsertText", Text=text)
    elif whole.String:
        document.run("Delete")


def _check_unprotected(paragraphs: list[Any]) -> None:
    """The model would let an edit through."""
    if any(map(is_table, paragraphs)):
        raise Declined("NOT_ACTIONABLE", "The cell holds a table.", "Fill that table's cells.")
    if any(_is_protected(each.Start) for each in paragraphs):
        raise Declined(
            "NOT_ACTIONABLE",
            "That part of the document is protected, so nothing was changed.",
            "Ask the person before you lift the protection.",
        )


def _is_protected(place: Any) -> bool:
    """A footnote or a frame is as protected as the text that it hangs on."""
    cell, frame = place.Cell, place.TextFrame
    if (cell and cell.IsProtected) or (frame and frame.ContentProtected):
        return True
    if any(each.IsProtected for each in sections_around(place.TextSection)):
        return True
    holder = frame or place.Text
    anchor = (frame or holder.ImplementationName == "SwXFootnote") and holder.Anchor
    return bool(anchor and _is_protected(anchor.Start))


def _replace(runs: list[_Run], first: int, last: int, new: str, is_tracked: bool) -> None:
    """Run by run, so that footnotes, comments and pictures between them stay."""
    placed = list(_with_starts(runs))
    touched = [(at, run) for at, run in placed if at < last and first < at + len(run.text)]
    touched = touched or [next(e for e in placed if first <= e[0] + len(e[1].text))]
    for at, run in reversed(touched):
        start, end = max(first - at, 0), min(last - at, len(run.text))
        own = new if run is touched[0][1] else ""
        if not run.is_divisible and start < len(run.text) and end > 0:
            text = run.text[:start] + own + run.text[end:]
            is_input = run.is_field and run.span.TextField.supportsService(_INPUT)
            if is_input and text and text.isprintable() and not is_tracked:
                run.span.TextField.Content = text
            else:
                run.span.setString(text)
            continue
        # First, and among what it replaces, whose look, link and bookmark it then has. A tracked
        # deletion would be cut in two by that.
        inside = end if is_tracked else min(start + 1, end)
        head = run.cursor_at(start)
        tail = _moved(run.cursor_at(inside), end - inside, True)
        if own:
            run.span.Text.insertString(run.cursor_at(inside), own, False)
        if inside < end:
            tail.setString("")
        if start < end:
            _moved(head, inside - start, True).setString("")


def _paragraphs_up_to(cursor: Any, count: int) -> list[Any]:
    paragraphs = [cursor.TextParagraph]
    while len(paragraphs) < count and cursor.gotoPreviousParagraph(False):
        paragraphs.insert(0, cursor.TextParagraph)
    return paragraphs


@operation
def parts_with(document: OpenDocument, phrase: str) -> list[int] | None:
    """By LibreOffice's own search, which takes no time. None where that could miss one."""
    model = document.model
    if "\n" in phrase or len(phrase) > _LONGEST_SEARCH or model.Redlines.Count:
        return None
    search = model.createSearchDescriptor()
    search.SearchRegularExpression = True
    # Wider than what the desktop process accepts.
    search.SearchString = ".*".join(re.findall(r"[^\W_]+", phrase))
    if not search.SearchString:
        return None
    keys: dict[Key, None] = {}
    for found in model.findAll(search):
        document.keep_alive()
        keys[holder_of(found.Start)] = None
    return [parts_of(document).item(key, "")["part"] for key in keys] or None


@operation
def select(document: OpenDocument, start: tuple[int, int], end: tuple[int, int]) -> bool:
    """Each end is a part, and an offset in its text."""
    cursors = []
    for (part, offset), is_end in ((start, False), (end, True)):
        placed = _with_starts(_runs(document, _paragraphs(*_part(document, part))))
        holding = (e for e in placed if offset < e[0] + len(e[1].text) + is_end)
        if not (found := next(holding, None)):
            raise gone()
        cursors.append(found[1].cursor_at(offset - found[0]))
    try:
        cursors[0].gotoRange(cursors[1], True)
    except UnoError:
        return False
    _show(document, cursors[0])
    chosen = _selected_text(document)
    return bool(chosen and chosen.String == cursors[0].String)
