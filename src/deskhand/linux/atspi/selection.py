"""Selecting text through AT-SPI: in a field, or across the objects of a page or a document."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from deskhand.backend.types import Drag, Selectable
from deskhand.linux.atspi import hypertext, paged_documents
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.hypertext import TextRun
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import rect_from
from deskhand.tree.geometry import Point
from deskhand.tree.node import Node

_Change = Callable[..., Awaitable[list[Any]]]
_LAG_SECONDS = 1.5
_POLL_SECONDS = 0.025


class _Piece(NamedTuple):
    """The part of a run that lies in a stretch of the whole text."""

    ref: Ref
    start: int
    end: int
    end_in_whole: int


async def selectable(node: Node, change: _Change) -> Selectable | None:
    """A selection is set on one object, and so must start and end in the same."""
    if node.role == "document" and await paged_documents.is_paged(node):
        return await _in_pages(node, change)
    runs = await hypertext.runs_in(node.handle.ref)

    def reach(start: int, end: int) -> int:
        pieces = _pieces(runs, start, end)
        own = [each for each in pieces if each.ref == pieces[0].ref]
        return own[-1].end_in_whole if own and own[-1] != pieces[-1] else end

    async def select(start: int, end: int) -> bool:
        if not (pieces := _pieces(runs, start, end)):
            return False
        return await _select(pieces[0].ref, [pieces[0].start, pieces[-1].end], change)

    async def ends_at(end: int) -> bool:
        last = _pieces(runs, 0, end)[-1]
        return await _comes_to(last.ref, [last.end])

    text = "".join(run.text for run in runs)
    return Selectable(text, select, reach, ends_at) if text else None


async def _in_pages(document: Node, change: _Change) -> Selectable | None:
    """Evince aims at a letter's corner, which often lies in the line above."""
    pages = await paged_documents.whole_text(document.handle.ref)
    runs = [TextRun(f"{text}\n", ref, range(len(text) + 2)) for ref, text in pages.items()]

    async def place(start: int, end: int) -> tuple[Ref, list[int]] | None:
        page, *others = _pieces(runs, start, end)
        ends = page.start, page.end
        span = await paged_documents.own_offsets(page.ref, pages[page.ref], ends)
        return None if others else (page.ref, span)

    async def select(start: int, end: int) -> bool:
        found = await place(start, end)
        return bool(found and await _select(*found, change))

    async def by_drag(start: int, end: int, drag: Drag) -> bool | None:
        if not (found := await place(start, end)):
            return False
        page, span = found
        answers = await page.ask_all(*map(calls.character_extents, (span[0], span[1] - 1)))
        first, last = (rect_from(each, document.handle.transform) for each in answers)
        if not (first and last and document.bounds):
            return False
        ends = Point(first.x + 1, first.centre.y), Point(last.right - 1, last.centre.y)
        if not all(document.bounds.holds(each) for each in ends):
            return False
        # A press within a selection would carry its text off.
        await change(page, calls.REMOVE_SELECTION)
        await drag(*ends)
        # It works out offsets from the corners of what it paints, which fails beside a gap.
        return await _comes_to(page, span) or None

    return Selectable("".join(run.text for run in runs), select, by_drag=by_drag) if runs else None


async def _select(holder: Ref, span: list[int], change: _Change) -> bool:
    await change(holder, calls.set_caret(span[0]))
    has_one = await holder.ask(calls.SELECTION_COUNT)
    await change(holder, (calls.set_selection if has_one else calls.add_selection)(*span))
    return await _comes_to(holder, span)


async def _comes_to(holder: Ref, ends: list[int]) -> bool:
    """Whether its selection gets these ends, or this last one. A browser's does a moment later."""
    # Chromium takes its own answer for UTF-16 units, and so counts each emoji off once more.
    units = (await holder.ask(calls.text(0, ends[-1])) or "").encode("utf-16-le")
    twice = [len(units[: 2 * each].decode("utf-16-le", "replace")) for each in ends]
    deadline = time.monotonic() + _LAG_SECONDS
    while sorted(await holder.ask(calls.SELECTED_TEXT) or ())[-len(ends) :] not in (ends, twice):
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(_POLL_SECONDS)
    return True


def _pieces(runs: list[TextRun], start: int, end: int) -> list[_Piece]:
    pieces, at = [], 0
    for run in runs:
        first, last = max(start - at, 0), min(end - at, len(run.text))
        if run.ref and first < last:
            pieces.append(_Piece(run.ref, run.offsets[first], run.offsets[last], at + last))
        at += len(run.text)
    return pieces
