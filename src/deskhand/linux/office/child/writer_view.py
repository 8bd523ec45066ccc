"""Which part of a text document its window shows, and what is selected in it."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import uno

from .documents import OpenDocument
from .prose import Item, Key, UnoError, caret_between, children, mark_selected, widgets

_TWIPS_A_METRE = 56693
# Asking what lies at a picture's pixel crashes LibreOffice 7.4. Beside the page there is none, and
# it answers for the nearest line. It does so up to 1,000,000 twips from the pages.
_LEFT, _RIGHT = -100_000, 400_000
_STEP = 400
_TEXT_VIEW, _TABLE = 85, 58
_BLOCKS = 26, 41, _TABLE
_NEAR, _INTO_A_LINE = 1000, 100
_MOST_RANGES = 20
_MOST_BLOCKS = 150


class Viewport(NamedTuple):
    """In twips from the corner of the first page's surroundings."""

    caret_x: int
    caret_y: int
    zoom: int
    left: int
    top: int
    right: int
    bottom: int
    pixels_a_twip: float

    @classmethod
    def of(cls, document: OpenDocument) -> "Viewport":
        x, y, zoom, left, top, right, bottom = map(int, document.controller.ViewData.split(";")[:7])
        if "pixels a metre" not in document.memory:
            document.memory["pixels a metre"] = document.frame.ComponentWindow.Info.PixelPerMeterY
        scale = document.memory["pixels a metre"] / _TWIPS_A_METRE * zoom / 100
        return cls(x, y, zoom, left, top, right, bottom, scale)

    def pixel(self, x: int, y: int) -> tuple[int, int]:
        return int((x - self.left) * self.pixels_a_twip), int((y - self.top) * self.pixels_a_twip)

    def twips(self, pixel_y: int) -> int:
        return self.top + int(pixel_y / self.pixels_a_twip)


class Edge(NamedTuple):
    """A paragraph of the body, or a row of one of its tables."""

    paragraph: Any = None
    table: str = ""
    row: int = 0

    def is_in(self, block: Any) -> bool:
        return bool(block.Name == self.table if is_table(block) else block == self.paragraph)


class BlocksInView:
    def __init__(self, document: OpenDocument) -> None:
        self.viewport = view = Viewport.of(document)
        self._document = document
        self._body = document.model.Text
        top, bottom = max(view.top, 0), max(view.bottom, 1)
        # A toolbar that comes up with the caret may cover it.
        self.has_caret = top - _NEAR < view.caret_y < bottom + _NEAR
        upper, lower = self._block_at_edge(False), self._block_at_edge(True)
        text_top, text_bottom = self._end_of_text(upper, False), self._end_of_text(lower, True)
        if text_top < text_bottom:
            top, bottom = max(top, text_top), max(min(bottom, text_bottom), 1)
        if self.has_caret:
            top, bottom = min(top, view.caret_y), max(bottom, view.caret_y + _INTO_A_LINE)
        inside = [*range(top, bottom, _INTO_A_LINE), bottom]
        self.first = _table_edge(upper, False) or self._outermost(_LEFT, inside)
        self.last = _table_edge(lower, True) or self._outermost(_RIGHT, inside[::-1])
        self.blocks: list[Any] = []
        self.hidden: list[str] = []
        self._find_blocks()

    def _find_blocks(self) -> None:
        start = self.first and self.first.paragraph
        if not start:  # No enumeration can start at a table.
            ups = (self.viewport.top - _STEP * 2**power for power in itertools.count())
            above = self._edges(_LEFT, itertools.takewhile(lambda y: y > 0, ups))
            start = next((edge.paragraph for edge in above if edge.paragraph), None)
        source = self._body
        if start:
            source = self._body.createTextCursorByRange(start.Start)
            source.gotoEnd(True)
        rest = source.createEnumeration()
        blocks = iter(rest)
        if start:  # An enumeration's first and last paragraphs are objects of their own.
            next(blocks)
            blocks = itertools.chain([start], blocks)
        for block in blocks:
            if start and not rest.hasMoreElements() and not is_table(block):
                block = block.Start.TextParagraph
            if self.first and self.first.is_in(block):
                self.blocks.clear()
            self.blocks.append(block)
            if not self.last or self.last.is_in(block) or len(self.blocks) > _MOST_BLOCKS:
                break
        very_first = self._body.createEnumeration().nextElement()
        self.hidden += ["above"] if very_first != self.blocks[0] else []
        self.hidden += ["below"] if rest.hasMoreElements() else []

    def _block_at_edge(self, is_last: bool) -> Any:
        """The accessible object of the first or last paragraph or table in view, if any."""
        memory = self._document.memory
        with suppress(UnoError, AttributeError, StopIteration):
            if "view" not in memory:
                memory["view"] = next(widgets(self._document, _TEXT_VIEW))
            blocks = children(memory["view"], is_last)
            return next(each for each in blocks if each.getAccessibleRole() in _BLOCKS)
        return None

    def _end_of_text(self, block: Any, is_last: bool) -> int:
        """In a margin or between paragraphs, the nearest line may be one that is out of view."""
        view = self.viewport
        with suppress(UnoError, AttributeError):
            if block.getAccessibleRole() != _TABLE:
                box = block.getBounds()
                line = block.getCharacterBounds(0 if is_last else block.getCharacterCount())
                start, end = view.twips(box.Y), view.twips(box.Y + box.Height)
                if is_last:
                    shows = view.twips(box.Y + line.Y) < view.bottom
                    return (end if shows else start) - _INTO_A_LINE
                shows = view.twips(box.Y + line.Y + line.Height) > view.top
                return (start if shows else end) + _INTO_A_LINE
        return view.bottom if is_last else view.top

    def _outermost(self, x: int, ys: list[int]) -> Edge | None:
        """In strides across a header or a footer, then through the last, which may skip a line."""
        passed = 0
        for index in (*range(0, len(ys) - 1, _STEP // _INTO_A_LINE), len(ys) - 1):
            place = self._place_at(x, ys[index])
            edge = self._edge_at(place)
            has_arrived = edge or (place and place.Cell)
            if has_arrived and (edge := next(self._edges(x, ys[passed:index]), edge)):
                return edge
            passed = index + 1
        return None

    def _edges(self, x: int, ys: Iterable[int]) -> Iterator[Edge]:
        return filter(None, (self._edge_at(self._place_at(x, y)) for y in ys))

    def _place_at(self, x: int, y: int) -> Any:
        point = uno.createUnoStruct("com.sun.star.awt.Point", *self.viewport.pixel(x, y))
        return self._document.controller.createTextRangeByPixelPosition(point)

    def _edge_at(self, place: Any) -> Edge | None:
        """None outside the body. In version 7.4 no table says that it is in the body."""
        edge, holder = None, place and place.Text
        while holder and holder.ImplementationName == "SwXCell":
            table = holder.Start.TextTable
            edge = Edge(table=table.Name, row=row_of(holder.CellName))
            holder = table.Anchor.Text
        return (edge or Edge(place.TextParagraph)) if holder == self._body else None


def _table_edge(block: Any, is_last: bool) -> Edge | None:
    """From beside the page, a paragraph may be nearer than a table. Its cells in view tell."""
    with suppress(UnoError, AttributeError, StopIteration, ValueError):
        if block.getAccessibleRole() == _TABLE:
            name = block.getAccessibleName().rpartition("-")[0]  # Its page's number follows.
            return Edge(table=name, row=row_of(next(children(block, is_last)).getAccessibleName()))
    return None


def is_table(block: Any) -> bool:
    return hasattr(block, "getCellNames")


def column_of(cell_name: str) -> str:
    """A split cell, such as B2.1.2, is told by its whole name."""
    return cell_name if "." in cell_name else cell_name.rstrip("0123456789")


def row_of(cell_name: str) -> int:
    whole = cell_name.partition(".")[0]
    return int(whole.removeprefix(column_of(whole)))


def holder_of(place: Any) -> Key:
    """The part whose text a position is in."""
    if cell := place.Cell:
        return "cell", place.TextTable.Name, cell.CellName
    return "paragraph", place.TextParagraph


class Selection:
    def __init__(self, document: OpenDocument) -> None:
        self.caret: Key | None = None
        self.cells: tuple[str, str] = ("", "")
        """A table's name, and a range of its cells."""

        self.objects: list[Any] = []
        self._ends: dict[Key, tuple[Any, Any]] = {}
        self._spans: list[Any] = []
        chosen = document.controller.Selection
        self.kind: str = chosen.ImplementationName if chosen else ""
        # Nor is there a selection for Fontwork or a video, but the view then tells of an object.
        self.is_in_comment = chosen is None and document.controller.ViewData.split(";")[8] == "0"
        if self.kind == "SwXTextRanges":
            for index in range(min(chosen.Count, _MOST_RANGES)):
                self._note(chosen.getByIndex(index))
        elif self.kind == "SwXTextTableCursor":
            self.cells = document.controller.ViewCursor.TextTable.Name, chosen.RangeName
        elif chosen:
            self.objects = [chosen] if hasattr(chosen, "Anchor") else list(chosen)

    def touches(self, key: Key) -> bool:
        return key in self._ends or bool(self._spans) or key[1] == self.cells[0]

    def mark(self, item: Item, key: Key, holder: Any) -> None:
        """`holder` is the paragraph or the cell."""
        if key == self.caret:
            item["states"].append("focused")
        if key not in self._ends:
            item["states"] += ["selected"] if self.covers(holder) else []
            return
        text = holder if key[0] == "cell" else holder.Text

        def between(first: Any, last: Any) -> str:
            cursor = text.createTextCursorByRange(first or holder.Start)
            cursor.gotoRange(last or holder.End, True)
            return str(cursor.String)

        start, end = self._ends[key]
        with suppress(UnoError):
            if selected := between(start, end):
                mark_selected(item, selected, holder.String)
            elif key == self.caret:
                item["selection"] = caret_between(between(None, end), between(end, None))

    def covers(self, holder: Any) -> bool:
        for span in self._spans:
            with suppress(UnoError):
                text, start = span.Text, holder.Start
                if (
                    text.compareRegionStarts(span, start)
                    >= 0
                    <= text.compareRegionEnds(start, span)
                ):
                    return True
        return False

    def _note(self, span: Any) -> None:
        start, end = span.Start, span.End
        first, last = holder_of(start), holder_of(end)
        self.caret = last
        if first != last:
            self._ends |= {first: (start, None), last: (None, end)}
            self._spans.append(span)
        elif span.String or first not in self._ends:
            self._ends[first] = start, end
