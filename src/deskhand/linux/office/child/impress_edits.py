"""Working a presentation: going to a slide, selecting, and the text of its shapes."""

import difflib
import time
from collections.abc import Callable
from typing import Any

import uno

from .documents import Declined, OpenDocument, operation
from .impress import NOTES, index_of, is_placeholder, kind_of, paragraphs_of
from .impress_view import SlideView, bullet_length, utf16
from .prose import Key, gone, not_taken, parts_of, replacements

_QUEUE_SECONDS = 2
_VIEW_SECONDS = 10
_POLL_SECONDS = 0.005
_PAGE_KINDS = ("slide", "notes", "handout")


def _go_to_slide(document: OpenDocument, key: Key) -> SlideView:
    view, page = SlideView(document), key[1]
    if view.mode == "master" and page == view.page:
        return view
    if index_of(document, page) is None:
        raise gone()
    if view.mode == "master":
        _change_view(document, lambda: SlideView(document).mode != "master", "CloseMasterView")
    if view.mode != (mode := "notes" if _is_in_notes(key) else "slide") and (
        len(key) > 2 or not view.editor
    ):
        _switch_to(document, mode)
    if _shown(document) != page.Number:
        _end_editing(document)
        kind = _PAGE_KINDS.index(SlideView(document).mode)
        place = {"WhatPage": page.Number - 1, "WhatKind": kind}
        _change_view(document, lambda: _shown(document) == page.Number, "SwitchPage", **place)
    return SlideView(document)


def _shown(document: OpenDocument) -> int:
    return int(document.controller.getCurrentPage().Number)


def _change_view(
    document: OpenDocument, is_done: Callable[[], bool], command: str, **arguments: int
) -> None:
    """The main thread walks shapes for AT-SPI with no lock, so only it may dispose of them."""
    document.queue(command, **arguments)
    if not _comes_true(document, is_done, _VIEW_SECONDS):
        raise Declined(
            "NOT_ACTIONABLE",
            "LibreOffice did not go to that slide, so nothing was changed.",
            "End a slide show or close a dialog if one is open, and try again.",
        )


def _switch_to(document: OpenDocument, mode: str) -> None:
    document.run("NotesMode" if mode == "notes" else "DrawingMode")
    _comes_true(
        document, lambda: (view := SlideView(document)).mode == mode and view.editor, _VIEW_SECONDS
    )


def _comes_true(
    document: OpenDocument, condition: Callable[[], object], seconds: int = _QUEUE_SECONDS
) -> bool:
    """LibreOffice queues a key or a change of view, and answers calls before it gets to them."""
    deadline = time.monotonic() + seconds
    while not condition():
        document.keep_alive()
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _is_in_notes(key: Key) -> bool:
    return len(key) > 2 and kind_of(key[2]) == NOTES


def _end_editing(document: OpenDocument) -> None:
    """Which makes all that was changed in the text one step in the Undo list."""
    document.run("SelectObject")


def _edited(document: OpenDocument, key: Key) -> list[Any]:
    """The accessible paragraphs of a shape or a cell, with the caret among them.

    Empty for a cell that does not have it already: only a click can put it there.
    """
    shape, cell = key[2], key[3] if key[0] == "cell" else None

    def with_caret() -> list[Any]:
        paragraphs = SlideView(document).paragraphs(shape, cell)
        return paragraphs if any(each.getCaretPosition() >= 0 for each in paragraphs) else []

    _go_to_slide(document, key).bring_into_view(shape)
    if (paragraphs := with_caret()) or cell:
        return paragraphs
    _comes_true(document, lambda: SlideView(document).accessible(shape))
    _select_shape(document, shape)
    # Left to open it by itself, the text tool acts as if the mouse button were held down.
    if not is_placeholder(shape):
        for first in SlideView(document).paragraphs(shape)[:1]:
            first.setSelection(0, 0)
    document.run("Text")
    if paragraphs := with_caret():
        return paragraphs
    _end_editing(document)
    raise Declined(
        "NOT_ACTIONABLE",
        "LibreOffice did not open that shape's text for editing, so nothing was changed.",
        "The document may be read-only. Otherwise double-click the shape, then type.",
    )


def _select_shape(document: OpenDocument, shape: Any) -> None:
    _end_editing(document)
    document.controller.select(shape)


def _paragraphs(key: Key) -> list[Any]:
    return paragraphs_of(key[2].Model.getCellByPosition(*key[3]) if key[0] == "cell" else key[2])


def _texts(key: Key) -> list[str]:
    return [each.getString() for each in _paragraphs(key)]


def _fields(key: Key) -> list[list[tuple[int, int]]]:
    """In each paragraph. A link is one too."""
    found: list[list[tuple[int, int]]] = []
    for paragraph in _paragraphs(key):
        found.append([])
        end = 0
        for run in paragraph.createEnumeration():
            start, end = end, end + len(run.getString())
            found[-1] += [(start, end)] if run.TextPortionType == "TextField" else []
    return found


def _select(document: OpenDocument, paragraph: Any, start: int, end: int) -> None:
    """It counts the bullet in, and yet refuses offsets beyond the text. So keys do the rest."""
    text = paragraph.getText()
    length = utf16(text, len(text))
    paragraph.setSelection(0, 0)
    bullet = bullet_length(paragraph)
    start, end = utf16(text, start), utf16(text, end)
    anchor = min(start + bullet, length)
    paragraph.setSelection(anchor, end + bullet if end + bullet <= length else anchor)
    for goal, selects in ((start, False), (end, True)):
        while 0 <= (caret := paragraph.getCaretPosition()) < goal:
            _press_right(document, selects)
            if not _comes_true(document, lambda: paragraph.getCaretPosition() != caret):
                return


def _press_right(document: OpenDocument, selects: bool) -> None:
    """Within LibreOffice, so that it needs no keyboard."""
    key = uno.createUnoStruct("com.sun.star.awt.KeyEvent")
    key.Source, key.Modifiers = document.frame.ComponentWindow, int(selects)
    key.KeyCode = uno.getConstantByName("com.sun.star.awt.Key.RIGHT")
    toolkit = document.service("com.sun.star.awt.Toolkit")
    toolkit.keyPress(key)
    toolkit.keyRelease(key)


def _caret_to_end(document: OpenDocument, paragraph: Any) -> None:
    end = len(paragraph.getText())
    _select(document, paragraph, end, end)


@operation
def show(document: OpenDocument, part: int) -> None:
    key = parts_of(document).key(part)
    # A read has the slide's notes in any view.
    _go_to_slide(document, key[:2] if _is_in_notes(key) else key)


@operation
def go_to(document: OpenDocument, part: int, with_caret: bool) -> bool:
    """Selects a shape, or puts the caret at the end of a text. False if that takes a click."""
    key = parts_of(document).key(part)
    _go_to_slide(document, key)
    if key[0] == "slide":
        _end_editing(document)
    elif key[0] == "shape" and not with_caret:
        _select_shape(document, key[2])
    elif paragraphs := _edited(document, key):
        _caret_to_end(document, paragraphs[key[3] if key[0] == "paragraph" else -1])
    else:
        return False
    return True


@operation
def point_in(document: OpenDocument, part: int) -> tuple[int, int] | None:
    """For what has no box in a read: a paragraph, a cell, or a slide in the list of slides."""
    key, box = parts_of(document).key(part), None
    view = _go_to_slide(document, key)
    if key[0] == "slide":
        box = view.thumbnail(key[1].Number - 1)
    elif key[0] == "cell" and (cell := view.cell(key[2], key[3])):
        box = view.box_on_screen(cell)
    elif key[0] == "paragraph" and key[3] < len(paragraphs := view.paragraphs(key[2])):
        box = view.box_on_screen(paragraphs[key[3]])
    return box and (box[0] + box[2] // 2, box[1] + box[3] // 2)


@operation
def turn(document: OpenDocument, slides: int) -> int:
    """How many it went on, or back."""
    pages, page = document.model.DrawPages, SlideView(document).page
    now = 0 if page is None else page.Number - 1
    if (index := min(max(now + slides, 0), pages.getCount() - 1)) != now:
        _go_to_slide(document, ("slide", pages.getByIndex(index)))
    return int(abs(index - now))


@operation
def move(document: OpenDocument, part: int, to: int) -> None:
    """A slide, to the place of another. Only its commands can be undone, one place at a time."""
    key, goal = parts_of(document).key(part), index_of(document, parts_of(document).key(to)[1])
    document.check_editable()
    if goal is None:
        raise gone()
    _go_to_slide(document, key)
    _end_editing(document)
    while (now := key[1].Number - 1) != goal:
        document.keep_alive()
        document.queue("MovePageUp" if goal < now else "MovePageDown")
        if not _comes_true(document, lambda: key[1].Number - 1 != now, _VIEW_SECONDS):
            raise Declined(
                "NOT_DELIVERED",
                f"LibreOffice left the slide in place {now + 1}.",
                "Show its list of slides with View > Slide Pane, and try again.",
            )


@operation
def fill(document: OpenDocument, part: int, text: str) -> bool:
    """False if it takes a click first."""
    key = parts_of(document).key(part)
    document.check_editable()
    # Only the notes view can edit them so that Undo takes it back.
    is_a_visit = _is_in_notes(key) and SlideView(document).mode != "notes"
    try:
        return _fill(document, key, text)
    finally:
        if is_a_visit:
            _switch_to(document, "slide")


def _fill(document: OpenDocument, key: Key, text: str) -> bool:
    if key[0] != "cell":
        _end_editing(document)
    # First, since while it is edited its fields give their values.
    old = [""] if is_placeholder(key[2]) else _texts(key)
    fields = _fields(key)
    if not (paragraphs := _edited(document, key)):
        return False
    undo_titles = document.model.getUndoManager().getAllUndoActionTitles
    wanted = (
        [*old[: key[3]], text, *old[key[3] + 1 :]] if key[0] == "paragraph" else _dealt(text, old)
    )
    document.check_wanted()
    added = None
    for index in reversed(range(len(old))):
        lines = wanted[index].split("\n") if index < len(wanted) else [""]
        kept = old[index].count("\n") + 1
        _rewrite(paragraphs[index], old[index], "\n".join(lines[:kept]), fields[index])
        document.keep_alive()
        if lines[kept:]:
            end = paragraphs[index].getCharacterCount()
            added = paragraphs[index], end, "\n".join(["", *lines[kept:]])
        if index >= len(wanted):
            _caret_to_end(document, paragraphs[index - 1])
            document.run("Delete")
    if added:  # Last, since a cell's accessible paragraphs do not survive it.
        added[0].replaceText(added[1], added[1], added[2])
    _end_editing(document)
    held = "" if is_placeholder(key[2]) else "\n".join(_texts(key))
    if held != "\n".join(wanted):
        if held != "\n".join(old) and undo_titles():
            document.model.getUndoManager().undo()
        raise not_taken()
    return True


def _rewrite(paragraph: Any, old: str, new: str, fields: list[tuple[int, int]]) -> None:
    shown = paragraph.getText()
    for first, last, words in replacements(old, new, fields):
        start, end = (utf16(shown, _offset_in(shown, old, each)) for each in (first, last))
        if words:  # First, so that they take the look of what they replace.
            paragraph.replaceText(end, end, words)
        if start < end:
            paragraph.replaceText(start, end, "")


def _offset_in(shown: str, text: str, offset: int) -> int:
    """The view has a field's value where the model has its name, such as <number>."""
    if shown.startswith(text[:offset]):
        return offset
    if shown.endswith(text[offset:]):
        return len(shown) - len(text) + offset
    blocks = difflib.SequenceMatcher(None, text, shown, autojunk=False).get_matching_blocks()
    return next(b + max(offset - a, 0) for a, b, size in blocks if offset <= a + size)


def _dealt(text: str, paragraphs: list[str]) -> list[str]:
    """Each paragraph keeps its level and its number of lines. The last gets the rest."""
    lines, dealt = text.split("\n"), []
    for index, paragraph in enumerate(paragraphs):
        count = paragraph.count("\n") + 1 if index + 1 < len(paragraphs) else len(lines)
        if lines:
            dealt.append("\n".join(lines[:count]))
        lines = lines[count:]
    return dealt


@operation
def select(document: OpenDocument, start: tuple[int, int], end: tuple[int, int]) -> bool | None:
    """Each end is a part, and an offset in its text. None if it takes a click first."""
    key = parts_of(document).key(start[0])
    if start[0] != end[0]:
        return False
    texts = _texts(key)
    if not (paragraphs := _edited(document, key)):
        return None
    first, last = start[1], end[1]
    for index, text in enumerate(texts):
        if key[0] == "paragraph" and index != key[3]:
            continue
        if last <= len(text) and first >= 0:
            shown = paragraphs[index].getText()
            first, last = (_offset_in(shown, text, each) for each in (first, last))
            _select(document, paragraphs[index], first, last)
            selected = getattr(document.controller.getSelection(), "String", "")
            return bool(selected == shown[first:last])
        first, last = first - len(text) - 1, last - len(text) - 1
    return False
