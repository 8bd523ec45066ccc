"""Replies that fit a budget, and cursors that reach all the rest.

Long texts and big tables are fetched a piece at a time, as the pages come to them.
"""

import time
from collections import deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from deskhand.desktop import target
from deskhand.desktop.context import Context
from deskhand.desktop.conversation import Listing, Rest
from deskhand.desktop.read.look import make_lines
from deskhand.desktop.response import ElementLine, Part
from deskhand.tree.cells import Block, sheet_prefix
from deskhand.tree.condense import Passage, condense
from deskhand.tree.node import Extent, Node
from deskhand.tree.outline import Line
from deskhand.tree.render import mention

T = TypeVar("T")

BUDGET = 11_500
_SECONDS_A_PAGE = 8
_CURSORS_KEPT = 8
_LONGEST_REPEATED = 240
_START_REPEATED = 40
_CHARACTERS_A_LINE = 1800
_CHARACTERS_A_SEARCH = 500_000
_ROWS_AT_ONCE = 200
_NO_DETAILS = (
    "No formatting was found. It is read only from LibreOffice's documents, and from a Chromium "
    "page's rich editors with a short text."
)


def with_rests(lines: list[Line], sheets: Mapping[Hashable, Block]) -> tuple[Line | Rest, ...]:
    """Puts the content of each long text and big table after its line and its headers.

    `sheets` has the cells to be read of each, by its key.
    """
    pending: list[Line | Rest] = []
    waiting: Rest | None = None
    for line in lines:
        if waiting and line.depth <= waiting.line.depth:
            pending.append(waiting)
            waiting = None
        pending.append(line)
        extent = line.node.extent
        if block := sheets.get(line.node.key):
            waiting = Rest(line, block.rows, block.columns)
        elif extent and extent.unit != "items" and extent.end < extent.total:
            waiting = Rest(line, range(extent.end, extent.total))
    return (*pending, waiting) if waiting else tuple(pending)


async def page(context: Context, listing: Listing) -> tuple[list[Part], list[str]]:
    """The lines that fit, and what to say of the rest if there is any."""
    pending = deque(condense(_detailed(context, listing.pending)))
    lines: list[Part] = []
    room, lacks_details = BUDGET, context.details
    deadline = time.monotonic() + _SECONDS_A_PAGE
    while pending:
        item = pending[0]
        if isinstance(item, Rest):
            if time.monotonic() > deadline:
                break
            pending.popleft()
            pending.extendleft(
                reversed(condense(_detailed(context, await _fetch(context, listing, item))))
            )
            continue
        if isinstance(item, Line) and item.node.value in context.entered:
            item = _as_entered(item)
        line = item if isinstance(item, str) else ElementLine.of(item)
        room -= len(line if isinstance(line, str) else line.text) + 1
        if room < 0 and lines:
            break
        lines.append(line)
        lacks_details &= not (isinstance(item, Line) and item.with_details)
        if not isinstance(item, str):
            for each in item.lines if isinstance(item, Passage) else (item,):
                context.conversation.ids.note_shown(each.element_id)
                context.observer.shown(listing.window, each.node)
        pending.popleft()
    if not pending:
        return lines, [_NO_DETAILS] if lacks_details else []
    cursor = f"c{next(context.conversation.cursor_numbers)}"
    context.conversation.cursors[cursor] = replace(
        listing, pending=tuple(pending), details=context.details
    )
    if len(context.conversation.cursors) > _CURSORS_KEPT:
        del context.conversation.cursors[next(iter(context.conversation.cursors))]
    left_out = _describe_rest(pending)
    return lines, [f'Left out: {left_out}. Go on with read_screen_ax cursor "{cursor}".']


def _detailed(context: Context, items: Sequence[Line | T]) -> Sequence[Line | T]:
    if not context.details:
        return items
    return [
        replace(each, with_details=True) if isinstance(each, Line) and each.node.details else each
        for each in items
    ]


def _as_entered(line: Line) -> Line:
    value = line.node.value or ""
    if len(value) <= _LONGEST_REPEATED or line.node.extent:
        return line
    start = Extent("characters", 0, _START_REPEATED, len(value))
    node = replace(line.node, value=value[: start.end], extent=start, note="as entered")
    return replace(line, node=node)


async def _fetch(context: Context, listing: Listing, rest: Rest) -> list[Line | Rest]:
    window = context.guard.window(listing.window.number)
    if not window:
        raise target.not_found(listing.window.stable_id)
    tree = await context.guard.tree(window, context.details)
    node, depth = rest.line.node, rest.line.depth + 1
    if node.extent and node.extent.unit == "characters":
        piece = rest.span[: _CHARACTERS_A_SEARCH if listing.search else _CHARACTERS_A_LINE]
        text = await tree.read_piece(node.handle, piece, node.extent.total)
        spans = listing.search.spans(text, len(piece)) if listing.search else [(0, len(piece))]
        lines = [_excerpt(node.extent, piece.start, text, span, depth) for span in spans]
    else:
        count = _ROWS_AT_ONCE
        if rest.columns:
            count = await tree.controls.rows_at_once(node.handle, Block(rest.span, rest.columns))
        piece = rest.span[:count]
        rows = await tree.read_rows(node, piece, rest.columns)
        if rest.columns and listing.search:
            rows = [*filter(listing.search.matches, rows)]
        holder = Node(node.key, "group", children=rows)
        # For a routine, which must find these cells again.
        holder.hint = sheet_prefix(node.name) if rest.columns and not node.bounds else ""
        lines = make_lines(context, window, holder)
        lines = listing.search.filter(lines) if listing.search else lines
        lines = [replace(line, depth=line.depth + depth) for line in lines]
    remaining = rest.span[len(piece) :]
    return [*lines, replace(rest, span=remaining)] if remaining else [*lines]


def _excerpt(whole: Extent, offset: int, text: str, span: tuple[int, int], depth: int) -> Line:
    start, end = span
    extent = whole._replace(start=offset + start, end=offset + end)
    return Line(Node(extent, "text", text[start:end], extent=extent), depth)


def _describe_rest(pending: deque[Line | Passage | Rest | str]) -> str:
    count = sum(not isinstance(item, Rest) for item in pending)
    parts = [f"{count} more lines"] if count else []
    for rest in [item for item in pending if isinstance(item, Rest)][:3]:
        unit = rest.line.node.extent.unit if rest.line.node.extent else "rows"
        sheet = f" of {mention(rest.line.node)}" if rest.columns else ""
        parts.append(f"{unit} {rest.span.start + 1}-{rest.span.stop}{sheet}")
    more = len(pending) - count - 3
    return ", and ".join([*parts, f"{more} more such parts"] if more > 0 else parts)
