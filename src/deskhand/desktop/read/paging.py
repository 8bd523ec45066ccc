"""Replies that fit a budget, and cursors that reach all the rest.

Long texts and big tables are fetched a piece at a time, as the pages come to them.
"""

import time
from collections import deque
from dataclasses import dataclass, replace

from deskhand.backend.types import Window
from deskhand.desktop import target
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.policy import blocklist
from deskhand.desktop.read.look import make_lines
from deskhand.text import escape, quote
from deskhand.tree.cells import Block
from deskhand.tree.node import Extent, Node
from deskhand.tree.outline import Line
from deskhand.tree.render import render
from deskhand.tree.search import Search

BUDGET = 11_500
_SECONDS_A_PAGE = 8
_CURSORS_KEPT = 8
_CHARACTERS_A_LINE = 1800
_CHARACTERS_A_SEARCH = 500_000
_MARGIN = 1000
_CELLS_AT_ONCE = 1500
_ROWS_AT_ONCE = 200


@dataclass(frozen=True)
class Rest:
    """The part of a long text, a table or a sheet that is still to be fetched."""

    line: Line
    span: range
    columns: range | None = None


@dataclass(frozen=True)
class Listing:
    window: Window
    pending: tuple[Line | Rest | str, ...]
    search: Search | None = None


def with_rests(lines: list[Line], sheet_block: Block | None = None) -> tuple[Line | Rest, ...]:
    """Puts the content of each long text and big table after its line and its headers."""
    pending: list[Line | Rest] = []
    waiting: Rest | None = None
    for line in lines:
        if waiting and line.depth <= waiting.line.depth:
            pending.append(waiting)
            waiting = None
        pending.append(line)
        extent = line.node.extent
        if line.node.role == "sheet" and sheet_block:
            line.node.note = f"{sheet_block}; empty cells left out"
            waiting = Rest(line, *sheet_block)
        elif extent and extent.unit != "items" and extent.end < extent.total:
            waiting = Rest(line, range(extent.end, extent.total))
    return (*pending, waiting) if waiting else tuple(pending)


async def page(conversation: Conversation, listing: Listing) -> tuple[list[str], str]:
    """The lines that fit, and what to say of the rest."""
    pending = deque(listing.pending)
    lines: list[str] = []
    room = BUDGET
    deadline = time.monotonic() + _SECONDS_A_PAGE
    while pending:
        item = pending[0]
        if isinstance(item, Rest):
            if time.monotonic() > deadline:
                break
            pending.popleft()
            pending.extendleft(reversed(await _fetch(conversation, listing, item)))
            continue
        text = item if isinstance(item, str) else render(item)
        room -= len(text) + 1
        if room < 0 and lines:
            break
        lines.append(text)
        if isinstance(item, Line):
            conversation.ids.note_shown(item.element_id)
            conversation.observer.shown(listing.window, item.node)
        pending.popleft()
    if not pending:
        return lines, ""
    cursor = f"c{next(conversation.cursor_numbers)}"
    conversation.cursors[cursor] = replace(listing, pending=tuple(pending))
    if len(conversation.cursors) > _CURSORS_KEPT:
        del conversation.cursors[next(iter(conversation.cursors))]
    return (
        lines,
        f'Left out: {_describe_rest(pending)}. Go on with read_screen_ax cursor "{cursor}".',
    )


def header(window: Window) -> str:
    return f"{escape(window.app.name)} {quote(window.title)} windowID {window.stable_id}"


async def _fetch(conversation: Conversation, listing: Listing, rest: Rest) -> list[Line | Rest]:
    window = conversation.window(listing.window.number)
    if not window:
        raise target.not_found(listing.window.stable_id)
    blocklist.check_window(window, conversation.settings)
    elements = await conversation.backend.elements(window)
    node, depth = rest.line.node, rest.line.depth + 1
    if node.extent and node.extent.unit == "characters":
        piece = rest.span[: _CHARACTERS_A_SEARCH if listing.search else _CHARACTERS_A_LINE]
        # With a margin, so that no match and no password is cut in two.
        start, end = max(piece.start - _MARGIN, 0), min(piece.stop + _MARGIN, node.extent.total)
        text = conversation.desktop.secrets.blank(await elements.read_text(node.handle, start, end))
        text = text[piece.start - start :]
        spans = listing.search.spans(text, len(piece)) if listing.search else [(0, len(piece))]
        lines = [_excerpt(node.extent, piece.start, text, span, depth) for span in spans]
    else:
        count = max(_CELLS_AT_ONCE // len(rest.columns), 1) if rest.columns else _ROWS_AT_ONCE
        piece = rest.span[:count]
        rows = await elements.read_rows(node.handle, piece, rest.columns)
        lines = make_lines(conversation, window, Node(node.key, "group", children=rows))
        lines = listing.search.filter(lines) if listing.search else lines
        lines = [replace(line, depth=line.depth + depth) for line in lines]
    remaining = rest.span[len(piece) :]
    return [*lines, replace(rest, span=remaining)] if remaining else [*lines]


def _excerpt(whole: Extent, offset: int, text: str, span: tuple[int, int], depth: int) -> Line:
    start, end = span
    extent = whole._replace(start=offset + start, end=offset + end)
    return Line(Node(extent, "text", text[start:end], extent=extent), depth)


def _describe_rest(pending: deque[Line | Rest | str]) -> str:
    count = sum(not isinstance(item, Rest) for item in pending)
    parts = [f"{count} more lines"] if count else []
    for rest in [item for item in pending if isinstance(item, Rest)][:3]:
        unit = rest.line.node.extent.unit if rest.line.node.extent else "rows"
        parts.append(f"{unit} {rest.span.start + 1}-{rest.span.stop}")
    return ", and ".join(parts)
