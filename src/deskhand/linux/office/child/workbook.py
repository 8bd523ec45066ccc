"""A spreadsheet's sheets and cells, in few calls.

Each object that crosses the bridge costs as much as twenty calls on one that is here already. So
objects are kept, and one cursor stands for every range of a sheet.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import Any

import uno

from .areas import Area, Place, Span, column_name, gaps, joined, rectangles
from .documents import Declined, OpenDocument
from .entries import Conventions
from .formulas import quoted_name

# Numbers, dates, texts and formulas.
CONTENT = 1 | 2 | 4 | 16
# Kinds of number format.
DATE, TIME, TEXT, LOGICAL = 2, 4, 256, 1024
_ERRORS = 4
_CELLS_AT_ONCE = 2000
_MOST_WRITTEN_SINGLY = 8
_MOST_KEPT = 12
_MOST_ASKED = 20
_COUNT = uno.Enum("com.sun.star.sheet.GeneralFunction", "COUNT")


class Worksheet:
    def __init__(self, book: "Workbook", name: str) -> None:
        self.name = name
        self.model = book.sheets.getByName(name)
        self._book = book
        self._cursor = self.model.createCursor()
        self._kept: dict[Area, Any] = {}
        self._columns: dict[int, Any] = {}
        self.identity = self.model.AbsoluteName

    def cells(self, area: Area) -> Any:
        """Good until the next call."""
        cursor = self._cursor
        cursor.collapseToSize(1, 1)
        now = cursor.getRangeAddress()
        cursor.gotoOffset(area.left - now.StartColumn, area.top - now.StartRow)
        cursor.collapseToSize(len(area.columns), len(area.rows))
        return cursor

    def kept(self, area: Area) -> Any:
        """For what every look asks about. Moving the cursor takes four calls, and this one."""
        cells = self._kept.pop(area, None)
        if cells is None or Area.of(cells.getRangeAddress()) != area:
            cells = self.range(area)
        self._kept = dict([*self._kept.items()][-_MOST_KEPT:]) | {area: cells}
        return cells

    def range(self, area: Area) -> Any:
        return self.model.getCellRangeByPosition(area.left, area.top, area.right, area.bottom)

    def width(self, column: int) -> int:
        """In hundredths of a millimetre."""
        own = self._columns.get(column)
        if own is None or own.getName() != column_name(column):  # It moves with an insertion.
            own = self._columns[column] = self.model.getColumns().getByIndex(column)
        return int(own.Width)

    @cached_property
    def extent(self) -> Area:
        """Before LibreOffice 7.4, a sheet has 1,024 columns."""
        return Area.of(self.model.getRangeAddress())

    def reach(self) -> Area:
        """Of its content, its notes and the formatting that shows."""
        self._cursor.gotoStartOfUsedArea(False)
        self._cursor.gotoEndOfUsedArea(True)
        return Area.of(self._cursor.getRangeAddress())

    def used(self) -> Area | None:
        area = self.reach()
        edges = {area._replace(top=area.bottom), area._replace(left=area.right)}
        if all(self.kept(edge).computeFunction(_COUNT) for edge in edges):
            return area
        parts = (
            self.filled(area) if area.size > 1 or self.cells(area).getFormulaArray()[0][0] else []
        )
        return Area.around(parts) if parts else None

    def filled(self, area: Area, kinds: int = CONTENT) -> list[Area]:
        return _inside(self.cells(area).queryContentCells(kinds), area)

    def errors(self, area: Area) -> list[Area]:
        return _inside(self.cells(area).queryFormulaCells(_ERRORS), area)

    def unhidden(self, area: Area, is_in_view: bool = False) -> tuple[list[Span], list[Span]]:
        """Its rows and its columns."""
        parts = areas_of((self.kept if is_in_view else self.cells)(area).queryVisibleCells())
        return joined({(e.top, e.bottom) for e in parts}), joined({e[1::2] for e in parts})

    def unhidden_rows(self, area: Area) -> list[Span]:
        return self.unhidden(area._replace(left=0, right=self.extent.right))[0]

    def filtered_rows(self, area: Area) -> list[Span]:
        """All that are hidden, if a filter hides some. Asking about each would take seconds."""
        hidden = gaps([area[0::2]], self.unhidden_rows(area))
        rows = self.model.getRows() if hidden else None
        asked = (end for span in hidden[:_MOST_ASKED] for end in span)
        return hidden if rows and any(rows.getByIndex(e).IsFiltered for e in asked) else []

    def texts(self, areas: list[Area]) -> dict[Place, str]:
        """As they show, errors included. Only a chart's data gives that for many cells at once."""
        if not areas:
            return {}
        name, charts = quoted_name(self.name), self._book.chart_data
        addresses = " ".join(f"{name}.{str(area).replace(':', f':{name}.')}" for area in areas)
        sequence = charts.createDataSequenceByRangeRepresentation(
            charts.convertRangeFromXML(addresses)
        )
        texts = sequence.getTextualData() if sequence else ()
        if len(texts) == sum(area.size for area in areas):
            places = ((row, col) for area in areas for col in area.columns for row in area.rows)
            return {place: text for place, text in zip(places, texts, strict=True) if text}
        # It leaves out a table's row of totals, if a range ends with it.
        self._book.document.keep_alive()
        area = areas[0]
        if len(areas) == 1 and area.top == area.bottom:
            cells = {(r, c): self.model.getCellByPosition(c, r) for r, c in area.places()}
            return {place: text for place, cell in cells.items() if (text := cell.getString())}
        if len(areas) == 1:
            areas = [area._replace(bottom=area.bottom - 1), area._replace(top=area.bottom)]
            if not sequence:
                raise ValueError
        return {place: text for each in areas for place, text in self.texts([each]).items()}

    def write(self, sources: dict[Place, str]) -> None:
        document = self._book.document
        if len(sources) <= _MOST_WRITTEN_SINGLY or document.model.RecordChanges:
            for (row, column), source in sources.items():
                document.keep_alive()
                cell = self.model.getCellByPosition(column, row)
                if cell.getArrayFormula() and self._array_at(Area.at((row, column))).size > 1:
                    raise cuts_an_array(Area.at((row, column)))
                # A quoted text would give the cell the Text format.
                cell.setString(source[1:]) if source.startswith("'") else cell.setFormula(source)
            return
        for whole in rectangles(sources):
            self.clear(whole)
            step = max(_CELLS_AT_ONCE // len(whole.columns), 1)
            for top in whole.rows[::step]:
                document.keep_alive()
                area = whole._replace(top=top, bottom=min(top + step - 1, whole.bottom))
                cells = self.cells(area)
                # Undo of `setFormulaArray` leaves what it put in empty cells. Undo of this clears.
                cells.setArrayFormula("0")
                cells.clearContents(CONTENT)
                rows = (tuple(sources[row, col] for col in area.columns) for row in area.rows)
                cells.setFormulaArray(tuple(rows))

    def clear(self, area: Area) -> None:
        self.cells(area).clearContents(CONTENT)
        if self.filled(area):
            raise cuts_an_array(area)

    def _array_at(self, area: Area) -> Area:
        self.cells(area).collapseToCurrentArray()
        return Area.of(self._cursor.getRangeAddress())

    def merged(self, area: Area) -> Iterator[Area]:
        """Those that start in the area."""
        if not self.cells(area).getIsMerged():
            return
        if area.size == 1:
            self._book.document.keep_alive()
            yield self.with_merged(area)
            return
        if area.top < area.bottom:
            middle = (area.top + area.bottom) // 2
            halves = area._replace(bottom=middle), area._replace(top=middle + 1)
        else:
            middle = (area.left + area.right) // 2
            halves = area._replace(right=middle), area._replace(left=middle + 1)
        for half in halves:
            yield from self.merged(half)

    def with_merged(self, area: Area) -> Area:
        """Widened, so that it cuts through no merged cell."""
        self.cells(area).collapseToMergedArea()
        return Area.of(self._cursor.getRangeAddress())

    def alike(self, area: Area) -> Iterator[tuple[Any, list[Area]]]:
        """Each set of its cells that have the same format."""
        for group in self.cells(area).getUniqueCellFormatRanges():
            self._book.document.keep_alive()
            if parts := _inside(group, area):
                yield group, parts


class Workbook:
    def __init__(self, document: OpenDocument) -> None:
        self.document = document
        self.sheets = document.model.getSheets()
        self.number_formats = document.model.getNumberFormats()
        self.chart_data = document.model.createInstance("com.sun.star.chart2.data.DataProvider")
        self._known: dict[str, Worksheet] = {}
        self._panes: list[Any] = []

    @classmethod
    def of(cls, document: OpenDocument) -> "Workbook":
        if "workbook" not in document.memory:
            document.memory["workbook"] = cls(document)
        book: Workbook = document.memory["workbook"]
        return book

    def names(self) -> tuple[str, ...]:
        return tuple(self.sheets.getElementNames())

    def sheet(self, name: str) -> Worksheet:
        """In any case of letters."""
        known = self._known.get(name)
        # The object follows a sheet that is renamed, and has no address once that is deleted.
        if known and known.model.AbsoluteName == known.identity:
            return known
        fits = [each for each in self.names() if each.casefold() == name.casefold()]
        if not fits:
            raise Declined(
                "INVALID_ARGUMENT",
                "This document has no sheet of that name.",
                'Its tabs show the names, and a read with scope "all" the hidden ones too.',
            )
        self._known[name] = Worksheet(self, name if name in fits else fits[0])
        return self._known[name]

    def position(self) -> tuple[Worksheet, Place, Place]:
        """The sheet that shows, its active cell, and how many rows and columns are frozen."""
        _, index, _, *sheets = self.document.controller.getViewData().split(";")
        numbers = map(int, re.split("[/+]", sheets[int(index)] or "0/0/0/0/0/0"))
        column, row, across, down, columns, rows, *_ = numbers
        frozen = rows * (down == 2), columns * (across == 2)
        return self.sheet(self.names()[int(index)]), (row, column), frozen

    def panes(self) -> list[Area]:
        """The cells that each shows whole."""
        view = self.document.controller
        count = view.getCount()
        # Two panes lie side by side, or one above the other.
        layout = count, count == 2 and view.getSplitHorizontal() > 0
        if self.document.memory.get("panes") != layout:
            self.document.memory["panes"] = layout
            self._panes = [view.getByIndex(index) for index in range(count)]
        return [Area.of(pane.getVisibleRange()) for pane in self._panes]

    def is_being_edited(self) -> bool:
        """Only then can single characters be formatted."""
        return self.document.is_enabled("FontDialog")

    def edited_drawing(self) -> str:
        """What has the keys instead of the cells, if anything. Escape leaves it, and keeps all."""
        if hasattr(self.document.controller.getSelection(), "queryContentCells"):
            # In version 25, a note's cell stays selected. Only a drawing's text has paragraphs.
            return "a note or a shape" if self.document.is_enabled("ParagraphDialog") else ""
        if self.document.frame.getActiveFrame() and self.is_held():
            return "a chart or another object"
        return "a note or a shape" if self.is_being_edited() else ""

    def is_held(self) -> bool:
        """By a dialog that is not modal, since it lets one point at cells."""
        return not self.document.is_enabled("SelectAll")

    def is_locked(self) -> bool:
        """Such a dialog switches off every command of every workbook. An edited chart does not."""
        return self.is_held() and not self.document.is_enabled("SaveAs")

    def format_type(self, key: int) -> int:
        user_defined = 1
        return int(self.number_formats.getByKey(key).Type) & ~user_defined

    def conventions(self) -> Conventions:
        zero = self.document.model.NullDate
        return Conventions(datetime(zero.Year, zero.Month, zero.Day), self.has_decimal_comma())

    def has_decimal_comma(self) -> bool:
        return "," in self._formatter.convertNumberToString(0, 1.5)

    @cached_property
    def _formatter(self) -> Any:
        formatter = self.document.service("com.sun.star.util.NumberFormatter")
        formatter.attachNumberFormatsSupplier(self.document.model)
        return formatter


def cuts_an_array(area: Area) -> Declined:
    return Declined(
        "NOT_ACTIONABLE",
        f"{area} holds a part of an array formula, so nothing was changed.",
        "Fill all of the array's cells at once.",
    )


def _inside(ranges: Any, area: Area) -> list[Area]:
    """Asked about columns that were never used, Calc answers for the last one that was."""
    return [part for each in areas_of(ranges) if (part := each.overlap(area))]


def areas_of(ranges: Any) -> list[Area]:
    return [Area.of(each) for each in ranges.getRangeAddresses()]
