"""Evince and its kin: a document whose children are pages, each with its whole text."""

import asyncio
import itertools
import re
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator

from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import rect_from
from deskhand.linux.atspi_protocol.roles import Role, State, state_bits
from deskhand.tree.geometry import Rect
from deskhand.tree.node import Node

# A page's text is extracted once the page has been asked for. Until then it looks blank.
_EXTRACTION_SECONDS = 0.5
_POLL_SECONDS = 0.05
_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 200, 600
_SENTENCE_ENDS = (".", "!", "?", ":", "。")
_MOST_BLANKS_NAMED = 10
# Against a line's height. Out of view, only lines that are wider than prose get a closer look.
_WIDTH_OF_A_LETTER, _NARROWEST_GUTTER = 0.52, 0.6

ReadParts = Callable[[Node, int], Awaitable[dict[int, Node]]]
"""Reads a page's links and fields, of which it has this many."""


async def is_paged(document: Node) -> bool:
    first = await document.handle.ref.follow(calls.child_at(0))
    return first is not None and await first.ask(calls.ROLE) == Role.PAGE


async def load_pages(document: Node, count: int, in_view_only: bool, parts: ReadParts) -> None:
    """Where a page says that it lies is true of the first alone, so its state must tell."""
    handle: Handle = document.handle
    document.role, document.name, document.states = "document", "", set()
    document.note = f"{count} pages" if count > 1 else "1 page"
    shown = await _pages_in_view(handle.ref, count)
    pages = await _pages(handle.ref, shown if in_view_only else range(count))
    texts = await _texts(pages, 0 if in_view_only else _EXTRACTION_SECONDS)
    for index, text in texts.items():
        texts[index] = await _with_columns(pages[index], text, is_thorough=in_view_only)
    for index, ref in pages.items():
        page = Node(ref.key, "page", str(index + 1))
        page.handle = handle._replace(ref=ref, role=Role.PAGE, parent=handle)
        page.bounds = document.bounds if index in shown else None
        page.children = [
            Node((ref.key, number), "text", passage, bounds=page.bounds, handle=page.handle)
            for number, passage in enumerate(passages(texts.get(index, "")))
        ]
        if index in shown and (part_count := await ref.ask(calls.CHILD_COUNT)):
            page.children += (await parts(page, part_count)).values()
        for part in page.children:
            part.states.discard("focused")  # A form's field says so while keys go to the viewer.
        document.children.append(page)
    if in_view_only:
        document.hidden = {"above"} if shown.start else set()
        document.hidden |= {"below"} if shown.stop < count else set()
    unread = [] if in_view_only else ["any notes on its pages or text in a form's fields"]
    if blank := [str(index + 1) for index in pages if index not in texts]:
        named = ", ".join(blank[:_MOST_BLANKS_NAMED]) + ", …" * (len(blank) > _MOST_BLANKS_NAMED)
        unread.append(f"whatever is drawn on pages that gave no text ({named})")
    document.unread = ", and ".join(unread)
    first = await handle.ref.follow(calls.child_at(0))
    if start := first and rect_from(await first.ask(calls.EXTENTS), handle.transform):
        document.top_left = start[:2]


async def whole_text(document: Ref) -> dict[Ref, str]:
    """By page."""
    pages = await _pages(document, range(await document.ask(calls.CHILD_COUNT) or 0))
    texts = await _texts(pages, _EXTRACTION_SECONDS)
    return {pages[index]: texts[index] for index in sorted(texts)}


async def own_offsets(page: Ref, text: str, offsets: Iterable[int]) -> list[int]:
    """A page spells out ligatures in its text, but counts each as one character."""
    spelled_out = max(len(text) - (await page.ask(calls.LENGTH) or 0), 0)

    async def own(offset: int) -> int:
        low, high = max(offset - spelled_out, 0), min(offset, len(text) - spelled_out)
        while low < high:
            middle = (low + high) // 2
            is_short = len(await page.ask(calls.text(0, middle)) or "") < offset
            low, high = (middle + 1, high) if is_short else (low, middle)
        return high

    return await asyncio.gather(*map(own, offsets))


async def _with_columns(page: Ref, text: str, is_thorough: bool) -> str:
    """Poppler joins a table's cells with nothing between, so that 20 and 13 read as 2013."""
    lines = list(re.finditer(r".+", text))
    ends = await own_offsets(page, text, (end for line in lines for end in line.span()))

    async def boxes(*offsets: int) -> list[Rect | None]:
        return [*map(rect_from, await page.ask_all(*map(calls.character_extents, offsets)))]

    async def parted(line: str, start: int, end: int) -> str:
        first, last = await boxes(start, end - 1)
        if not (first and last and first.height):
            return line
        is_dense = abs(last.x - first.x) < (len(line) - 1) * first.height * _WIDTH_OF_A_LETTER
        if is_dense and not is_thorough:
            return line
        offsets = range(start, end)
        is_plain = len(offsets) == len(line)
        letters = line if is_plain else await page.ask_all(*(calls.text(i, i + 1) for i in offsets))
        pairs = itertools.pairwise([None, *await boxes(*offsets)])
        cells = zip(letters, pairs, strict=True)
        return "".join(" | " * _is_apart(*pair) + (letter or "") for letter, pair in cells)

    spans = zip(lines, ends[::2], ends[1::2], strict=True)
    return "\n".join(await asyncio.gather(*(parted(line[0], *span) for line, *span in spans)))


def _is_apart(one: Rect | None, other: Rect | None) -> bool:
    if not (one and other):
        return False
    return max(other.x - one.right, one.x - other.right) > other.height * _NARROWEST_GUTTER


def passages(text: str) -> Iterator[str]:
    """Runs of whole lines, short enough to show as a match. They end with sentences if they can."""
    passage = ""
    for line in filter(None, map(str.strip, text.splitlines())):
        passage += f"\n{line}" if passage else line
        is_whole = len(passage) >= _SHORTEST_PASSAGE and line.endswith(_SENTENCE_ENDS)
        if is_whole or len(passage) >= _LONGEST_PASSAGE:
            yield passage
            passage = ""
    if passage:
        yield passage


async def _pages_in_view(document: Ref, count: int) -> range:
    async def shows(index: int) -> bool:
        page = await document.follow(calls.child_at(index)) if 0 <= index < count else None
        return bool(page and state_bits(await page.ask(calls.STATE)) & State.SHOWING)

    first = last = min(max((await document.ask(calls.CURRENT_PAGE) or 1) - 1, 0), count - 1)
    while await shows(first - 1):
        first -= 1
    while await shows(last + 1):
        last += 1
    return range(first, last + 1)


async def _pages(document: Ref, indexes: range) -> dict[int, Ref]:
    answers = await document.ask_all(*map(calls.child_at, indexes))
    return {i: document.at(each[1]) for i, each in zip(indexes, answers, strict=True) if each}


async def _texts(pages: dict[int, Ref], patience: float) -> dict[int, str]:
    """Of the pages that have any. It waits for as long as more keep coming."""
    texts: dict[int, str] = {}
    deadline = time.monotonic() + patience
    while missing := [index for index in pages if index not in texts]:
        answers = await asyncio.gather(*(pages[i].ask(calls.text(0, -1)) for i in missing))
        found = {i: text for i, text in zip(missing, answers, strict=True) if text and text.strip()}
        texts |= found
        deadline = time.monotonic() + patience if found else deadline
        if len(texts) == len(pages) or time.monotonic() >= deadline:
            break
        await asyncio.sleep(_POLL_SECONDS)
    return texts
