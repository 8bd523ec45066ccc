"""Reading a spreadsheet. A row is its number, its texts by column, our note and its details."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

import uno

from . import cell_formats
from .areas import Area, Place, Span, column_name, gaps, joined
from .cell_formats import quote
from .column_fit import is_too_narrow, narrow_columns
from .documents import OpenDocument, operation
from .formulas import for_the_reader
from .validity import rule_of
from .workbook import DATE, TIME, Workbook, Worksheet, areas_of

_MOST_LISTED = 6
_MOST_IN_VIEW = 30
_MOST_OBJECTS = 500
_MOST_COLUMNS_MEASURED = 100
# Above this size, most of an area is taken to be empty.
_SPARSE = 20_000
_FORMULA = 16
_SUM = uno.Enum("com.sun.star.sheet.GeneralFunction", "SUM")

_Row = tuple[int, dict[str, str], str, str | None]


@operation
def view(document: OpenDocument, details: bool) -> dict[str, Any]:
    book = Workbook.of(document)
    sheet, active, frozen = book.position()
    panes = [_with_cut_cells(pane, frozen, sheet) for pane in book.panes()]
    all_rows, all_columns = joined(e[0::2] for e in panes), joined(e[1::2] for e in panes)
    unhidden = [sheet.unhidden(pane, True) for pane in dict.fromkeys((panes[-1], panes[0]))]
    if not all(rows for rows, _ in unhidden):
        unhidden = [sheet.unhidden(pane) for pane in panes]
    rows, columns = (joined(itertools.chain(*spans)) for spans in zip(*unhidden, strict=True))
    used = sheet.used()
    areas = [Area(top, left, low, right) for top, low in rows for left, right in columns]
    texts = sheet.texts([part for area in areas if (part := area.overlap(used))])
    shown = [Area(top, left, low, right) for top, low in all_rows for left, right in all_columns]
    notes = [f"{', '.join(map(str, shown))} in view", *_facts(book, sheet, used)]
    notes += _spans("row", "frozen", [(0, frozen[0] - 1)] * bool(frozen[0]))
    notes += _spans("column", "frozen", [(0, frozen[1] - 1)] * bool(frozen[1]))
    notes += _spans("row", "hidden", gaps(all_rows, rows))
    notes += _spans("column", "hidden", gaps(all_columns, columns))
    selection, looks, total = _selection(book, active)
    narrow = joined((each, each) for each in narrow_columns(book, sheet, texts, looks))
    notes += _spans("column", "too narrow, so ### shows for some numbers", narrow)
    if drawing := book.edited_drawing():
        notes.append(f"{drawing} is being edited: escape leaves it, and keeps the changes")
    elif book.is_being_edited():
        notes.append("an entry is unfinished: enter keeps it, escape drops it")
    found = _rows(book, sheet, shown, texts, details)
    return {
        "name": sheet.name,
        "note": "; ".join(notes),
        "selection": selection,
        "details": looks,
        "rows": [row for row in found if any(top < row[0] <= end + 1 for top, end in rows)],
        "is_in_drawing": bool(drawing),
        **document.lag((sheet.name, looks)),
        **document.status(total, "StateTableCell"),
        "panes": len(panes),
        "scrolled": [
            (spans[-1][0] if len(spans) > 1 else panes[-1][axis], _count(spans))
            for axis, spans in ((1, columns), (0, rows))
        ],
    }


@operation
def is_locked(document: OpenDocument) -> bool:
    return document.kind == "spreadsheet" and Workbook.of(document).is_locked()


@operation
def sheets(document: OpenDocument, details: bool, only: str = "") -> list[dict[str, Any]]:
    """Without their cells, but with the notes and drawings on them."""
    book = Workbook.of(document)
    found = []
    for name in book.names():
        if only in ("", name):
            document.keep_alive()
            sheet = book.sheet(name)
            objects = list(itertools.islice(_objects(book, sheet), _MOST_OBJECTS + 1))
            unread = ["what its charts show"] * any(role == "chart" for role, _, _ in objects)
            unread += ["more notes and drawings"] * (len(objects) > _MOST_OBJECTS)
            more = {"objects": objects[:_MOST_OBJECTS], "unread": " and ".join(unread)}
            found.append(summary(document, name, None, details) | more)
    return found


@operation
def notes(document: OpenDocument, name: str) -> list[str]:
    all_notes = Workbook.of(document).sheet(name).model.getAnnotations()
    return [_text_of(each) for each in itertools.islice(all_notes, _MOST_IN_VIEW)]


@operation
def summary(
    document: OpenDocument, name: str, within: list[int] | None, details: bool
) -> dict[str, Any]:
    """Of the sheet, as far as it bears on those cells."""
    book = Workbook.of(document)
    sheet = book.sheet(name)
    used = sheet.used()
    notes = _facts(book, sheet, used)[0 if within or not used else 1 :]
    widths = None
    if area := (used and used.overlap(Area(*within))) if within else used:
        # A column shows only through a row that does.
        rows = sheet.unhidden_rows(area._replace(bottom=area.top)) or sheet.unhidden_rows(area)
        row = rows[0][0] if rows else area.top
        columns = sheet.unhidden(area._replace(top=row, bottom=row))[1] if rows else [area[1::2]]
        notes += _spans("column", "hidden", gaps([area[1::2]], columns))
        widths = _widths(sheet, area) if details else None
    return {"name": sheet.name, "note": "; ".join(notes), "details": widths}


@operation
def used(document: OpenDocument, name: str, within: list[int] | None, details: bool) -> Area | None:
    sheet = Workbook.of(document).sheet(name)
    area = sheet.reach() if details else sheet.used()
    return Area(*within).overlap(area) if within else area


@operation
def rows_at_once(document: OpenDocument, name: str, within: list[int], cells: int) -> int:
    """How many of its first rows hold at most about so many cells."""
    sheet, area = Workbook.of(document).sheet(name), Area(*within)

    def filled(rows: int) -> int:
        return sum(e.size for e in sheet.filled(area._replace(bottom=area.rows[:rows][-1])))

    count = max(cells // len(area.columns), 1)
    while count < len(area.rows) and filled(count) < cells // 4 and filled(count * 4) <= cells:
        document.keep_alive()
        count *= 4
    return count


@operation
def rows(document: OpenDocument, name: str, within: list[int], details: bool) -> list[_Row]:
    book, area = Workbook.of(document), Area(*within)
    sheet = book.sheet(name)
    texts = sheet.texts(sheet.filled(area) if area.size > _SPARSE else [area])
    unhidden = sheet.unhidden_rows(area)
    hidden = gaps([area[0::2]], unhidden)
    return _rows(book, sheet, [area], texts, details, hidden)


@operation
def cell(
    document: OpenDocument, name: str, place: list[int], details: bool
) -> dict[str, Any] | None:
    book, area = Workbook.of(document), Area(*place, *place)
    sheet = book.sheet(name)
    if not area.overlap(sheet.extent):
        return None
    own = sheet.model.getCellByPosition(area.left, area.top)
    shown, formula = own.getString(), ""
    kind = own.getType().value
    if kind == "FORMULA" and not _hides_formulas(sheet, own):
        formula = for_the_reader(own.getFormula())
    is_number = kind == "VALUE" or (kind == "FORMULA" and own.FormulaResultType2 == 1)
    notes = [] if not is_number or own.getError() else _number(book, own, shown)
    notes += ["too narrow, so ### shows"] * is_too_narrow(book, sheet, area[:2], shown)
    notes += [f"in merged {merged}"] if (merged := sheet.with_merged(area)) != area else []
    notes += [] if sheet.unhidden(area)[0] else ["hidden"]
    objects = [("note", text, "")] if (text := _text_of(own.getAnnotation())) else []
    objects += [("rule", rule.words(area[:2]), "")] if (rule := rule_of(own)) else []
    return {
        "value": shown,
        "formula": formula,
        "note": "; ".join(notes),
        "details": cell_formats.describe(book, own) if details else None,
        "objects": objects,
    }


def _with_cut_cells(pane: Area, frozen: Place, sheet: Worksheet) -> Area:
    bottom = pane.bottom + (pane.bottom >= frozen[0])
    right = pane.right + (pane.right >= frozen[1])
    return pane._replace(bottom=bottom, right=right).overlap(sheet.extent) or pane


def _facts(book: Workbook, sheet: Worksheet, used: Area | None) -> list[str]:
    facts = [f"used {used}" if used else "empty"]
    facts += [] if sheet.model.IsVisible else ["hidden sheet"]
    facts += ["protected"] if sheet.model.isProtected() else []
    facts += ["read-only"] if book.document.model.isReadonly() else []
    return facts + ["numbers show a decimal comma"] * bool(used and book.has_decimal_comma())


def _count(spans: list[Span]) -> int:
    return max(sum(end - start + 1 for start, end in spans), 1)


def _spans(unit: str, state: str, spans: list[Span]) -> list[str]:
    name = column_name if unit == "column" else lambda row: str(row + 1)
    parts = [name(a) if a == b else f"{name(a)}-{name(b)}" for a, b in spans[:_MOST_LISTED]]
    parts += ["more"] * (len(spans) > _MOST_LISTED)
    return [f"{unit}{'s' * (_count(spans) > 1)} {', '.join(parts)} {state}"] if spans else []


def _selection(book: Workbook, active: Place) -> tuple[str, str | None, object]:
    """What is selected, how that looks, and what the status bar's words on it depend on."""
    selected = book.document.controller.getSelection()
    if hasattr(selected, "getRangeAddress"):
        areas = [Area.of(selected.getRangeAddress())]
    elif hasattr(selected, "getRangeAddresses"):
        areas = list(dict.fromkeys(areas_of(selected)))
    else:
        return "a drawing is selected", None, None
    names = [*map(str, areas[:_MOST_LISTED]), *["more"] * (len(areas) > _MOST_LISTED)]
    words = f"{', '.join(names)} selected"
    is_one = areas == [Area.at(active)]
    looks = cell_formats.describe(book, selected, may_differ=not is_one)
    total = None
    if sum(each.size for each in areas) <= _SPARSE:
        with suppress(uno.getClass("com.sun.star.uno.RuntimeException")):  # For an error value.
            total = selected.computeFunction(_SUM)
    words += "" if is_one else f", {Area.at(active)} active"
    return words, looks, (total, None if is_one else areas)


def _rows(
    book: Workbook,
    sheet: Worksheet,
    areas: list[Area],
    texts: dict[Place, str],
    details: bool,
    hidden: list[Span] | None = None,
) -> list[_Row]:
    cells: defaultdict[int, dict[str, str]] = defaultdict(dict)
    names = {column: column_name(column) for column in {column for _, column in texts}}
    for (row, column), text in sorted(texts.items()):
        cells[row][names[column]] = text
    notes: defaultdict[int, list[str]] = defaultdict(list)
    with_merges = (e for e in areas if hidden is not None or sheet.kept(e).getIsMerged())
    merges = itertools.chain.from_iterable(map(sheet.merged, with_merges))
    for count, merged in enumerate(
        merges if hidden is not None else itertools.islice(merges, _MOST_IN_VIEW + 1)
    ):
        is_last = hidden is None and count == _MOST_IN_VIEW
        notes[merged.top].append(f"{merged} {'and more ' * is_last}merged")
    looks = _looks(book, sheet, areas, sorted(cells) if hidden is None else None) if details else {}
    result = []
    for row in sorted({*cells, *notes, *looks}):
        is_hidden = any(first <= row <= last for first, last in hidden or ())
        note = "; ".join(["hidden"] * is_hidden + notes.get(row, []))
        result.append((row + 1, cells.get(row, {}), note, looks.get(row)))
    return result


def _looks(
    book: Workbook, sheet: Worksheet, areas: list[Area], only: list[int] | None
) -> dict[int, str]:
    """By row: its formats and its formulas."""
    found: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for area in areas:
        for group, parts in sheet.alike(area):
            words = cell_formats.describe(book, group)
            words = ", ".join(filter(None, (words, "conditional" * bool(group.ConditionalFormat))))
            for part in parts if words else ():
                columns = column_name(part.left) + f"-{column_name(part.right)}" * (
                    part.left < part.right
                )
                for row in part.rows if only is None else set(only).intersection(part.rows):
                    found[row].append((part.left, f"{columns}: {words}"))
        for part in sheet.filled(area, _FORMULA):
            book.document.keep_alive()
            if not _hides_formulas(sheet, cells := sheet.cells(part)):
                formulas = itertools.chain(*cells.getFormulaArray())
                for (row, column), formula in zip(part.places(), formulas, strict=True):
                    words = f"{column_name(column)}: formula {quote(for_the_reader(formula))}"
                    found[row].append((column, words))
    return {row: "; ".join(words for _, words in sorted(own)) for row, own in found.items()}


def _hides_formulas(sheet: Worksheet, cells: Any) -> bool:
    if not sheet.model.isProtected():
        return False
    groups = (group.CellProtection for group in cells.getUniqueCellFormatRanges())
    return any(each.IsFormulaHidden or each.IsHidden for each in groups)


def _widths(sheet: Worksheet, area: Area) -> str:
    widths = {c: sheet.width(c) for c in area.columns[:_MOST_COLUMNS_MEASURED]}
    runs = [list(run) for _, run in itertools.groupby(widths, key=widths.__getitem__)]
    names = [column_name(run[0]) + f"-{column_name(run[-1])}" * (len(run) > 1) for run in runs]
    parts = (
        f"{name} {widths[run[0]] / 1000:.2f} cm" for name, run in zip(names, runs, strict=True)
    )
    return f"widths: {', '.join(parts)}"


def _number(book: Workbook, cell: Any, shown: str) -> list[str]:
    """As `fill` takes it, if it shows otherwise."""
    value, kind = cell.getValue(), book.format_type(cell.NumberFormat)
    word, plain = "number", f"{value:.15g}"
    if kind & DATE and 0 < value < 2_900_000:
        moment = book.conventions().day_zero + timedelta(seconds=round(value * 86400))
        word, plain = "date", moment.isoformat(" ").removesuffix(" 00:00:00")
    return [] if plain == shown or kind == TIME else [f"{word} {plain}"]


def _text_of(note: Any) -> str:
    """In version 25, only its shape has the text of a note that came from an .xlsx file."""
    if not (text := note.getString()) and (shape := note.getAnnotationShape()) is not None:
        text = shape.getString()
    return str(text)


def _objects(book: Workbook, sheet: Worksheet) -> Iterator[tuple[str, str, str]]:
    """Each one's role, text and place."""
    for note in sheet.model.getAnnotations():
        book.document.keep_alive()
        at = note.getPosition()
        yield "note", _text_of(note), f"on {Area.at((at.Row, at.Column))}"
    pending = [sheet.model.getDrawPage()]
    while pending:
        for shape in pending.pop():
            book.document.keep_alive()
            kind = shape.getShapeType().rpartition(".")[2]
            if kind == "GroupShape":
                pending.append(shape)
            elif kind == "OLE2Shape":
                yield "chart", shape.Name, ""
            elif kind != "CaptionShape" and hasattr(shape, "getString") and shape.getString():
                yield "shape", shape.getString(), ""
