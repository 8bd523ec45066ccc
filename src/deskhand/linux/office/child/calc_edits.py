"""Filling and selecting a spreadsheet's cells."""

import re
from collections import defaultdict
from typing import Any, NoReturn

import uno

from . import validity
from .areas import Area, Place, gaps, rectangles
from .cell_formats import is_general
from .documents import Declined, OpenDocument, operation
from .entries import Entry, entry_for, is_formula
from .formulas import for_the_api, moved
from .workbook import (
    DATE,
    LOGICAL,
    TEXT,
    TIME,
    Workbook,
    Worksheet,
)

_MOST_FILLED = 200_000
_ENGLISH = ("en", "US", "")
_MOVES = {"\t": "JumpToNextUnprotected", "\n": "JumpToNextCell"}
_CORRECTIONS = (
    "UseReplacementTable",
    "TwoCapitalsAtStart",
    "CapitalAtStartSentence",
    "ChangeUnderlineWeight",
    "ChangeDash",
    "ReplaceDoubleQuote",
    "ReplaceSingleQuote",
)
# In hundredths of a millimetre: a digit's width for each point of its size, and a cell's margins.
_DIGIT, _MARGINS = 23, 200

_Outcome = dict[str, list[Place]]
"""The cells of which there is something to tell, by the fields of `CellsFilled`."""


@operation
def select(document: OpenDocument, name: str, within: list[int]) -> bool:
    """False if an entry is unfinished."""
    book = Workbook.of(document)
    sheet = _sheet_to_show(book, name)
    if book.is_being_edited():
        return False
    document.check_wanted()
    _show(book, sheet, _within_sheet(sheet, Area(*within)))
    return True


@operation
def show(document: OpenDocument, name: str) -> None:
    book = Workbook.of(document)
    document.controller.setActiveSheet(_sheet_to_show(book, name).model)


@operation
def fill(document: OpenDocument, name: str, within: list[int], rows: list[list[str]]) -> _Outcome:
    """`rows` has the range's shape, or is one text for all its cells."""
    book = Workbook.of(document)
    sheet = _sheet_to_show(book, name)
    area = _within_sheet(sheet, Area(*within))
    if book.is_being_edited():
        raise Declined(
            "NOT_DELIVERED",
            "An entry in the sheet is unfinished, so nothing was filled.",
            "Press enter to keep it, or escape to drop it.",
        )
    # As in Calc itself, one text for many cells does not reach what a filter hides.
    is_for_all = area.size > 1 and len(rows) == len(rows[0]) == 1
    left = sheet.filtered_rows(area) if is_for_all else []
    parts = [area._replace(top=top, bottom=bottom) for top, bottom in gaps([area[0::2]], left)]
    if not parts:
        _refuse("A filter hides all those rows", "Take it off, or give a value for each cell.")
    if rows == [[""]]:
        outcome = _clear(book, sheet, parts)
    else:
        _check_size(area)
        texts = _spread(book, sheet, area, parts, rows[0][0]) if is_for_all else _dealt(area, rows)
        outcome = _enter(book, sheet, texts)
    if "rejected" not in outcome:
        outcome["filtered"] = [(row, area.left) for a, b in left for row in range(a, b + 1)]
        _show(book, sheet, area)
        if area.size == 1 and rows != [[""]]:
            document.run(_MOVES["\n"])
    return outcome


@operation
def type_exactly(document: OpenDocument, text: str) -> _Outcome | None:
    """From the active cell on, as Tab and Return lead. None where keys are exact too, or wanted."""
    book = Workbook.of(document)
    selected = document.controller.getSelection()
    is_ready = hasattr(selected, "queryContentCells") and not book.is_being_edited()
    if not is_ready or book.is_held() or not _rewrites_what_is_typed(book):
        return None
    sheet, texts = book.position()[0], {}
    try:
        for piece in re.findall(r"[\t\n]|[^\t\n]+", text):
            document.keep_alive()
            if piece in _MOVES:
                document.run(_MOVES[piece])
            else:
                texts[book.position()[1]] = piece
        outcome = _enter(book, sheet, texts) if texts else {}
    except Declined:
        document.controller.select(selected)
        raise
    if "rejected" in outcome:
        document.controller.select(selected)
    return outcome


def _rewrites_what_is_typed(book: Workbook) -> bool:
    corrects = any(book.document.settings("Office.Common/AutoCorrect", *_CORRECTIONS))
    completes = any(book.document.settings("Office.Calc/Input", "AutoInput"))
    return corrects or completes or book.has_decimal_comma()


def _sheet_to_show(book: Workbook, name: str) -> Worksheet:
    sheet = book.sheet(name)
    if drawing := book.edited_drawing():
        _refuse(f"{drawing.capitalize()} is being edited", "Press escape until it is left.")
    if book.is_held():
        _refuse("A dialog is working on this sheet", "Answer it first.")
    if not sheet.model.IsVisible:
        _refuse("That sheet is hidden", "It can be read. Sheet > Show Sheet brings it back.")
    return sheet


def _within_sheet(sheet: Worksheet, area: Area) -> Area:
    if not (inside := area.overlap(sheet.extent)):
        raise Declined("INVALID_ARGUMENT", f"This sheet has no cell {area}.")
    return inside


def _show(book: Workbook, sheet: Worksheet, area: Area) -> None:
    view = book.document.controller
    view.select(sheet.range(area))
    if area.size == 1:  # Or it would stay marked, and the next keys would go round in it.
        view.select(book.document.model.createInstance("com.sun.star.sheet.SheetCellRanges"))


def _clear(book: Workbook, sheet: Worksheet, parts: list[Area]) -> _Outcome:
    whole = Area.around(parts)
    _check_editable(sheet, parts)
    unseen = [each for part in _hidden_parts(sheet, parts) for each in sheet.filled(part)]
    with book.document.edit(f"Clear {whole}"):
        for part in parts:
            book.document.keep_alive()
            sheet.clear(part)
    return {"hidden": sorted({place for each in unseen for place in each.places()})}


def _hidden_parts(sheet: Worksheet, areas: list[Area]) -> list[Area]:
    """They may overlap."""
    whole = Area.around(areas)
    rows, columns = sheet.unhidden(whole)
    strips = [whole._replace(top=a, bottom=b) for a, b in gaps([whole[0::2]], rows)]
    strips += [whole._replace(left=a, right=b) for a, b in gaps([whole[1::2]], columns)]
    return [
        part
        for strip in strips
        for area in areas
        if area.top <= strip.bottom and strip.top <= area.bottom and (part := strip.overlap(area))
    ]


def _check_size(area: Area) -> None:
    if area.size > _MOST_FILLED:
        raise Declined(
            "INVALID_ARGUMENT",
            f"{area} has {area.size} cells, and fill takes at most {_MOST_FILLED}.",
            "Give only the rows that you need.",
        )


def _dealt(area: Area, rows: list[list[str]]) -> dict[Place, str]:
    return {(r, c): rows[r - area.top][c - area.left] for r, c in area.places()}


def _spread(
    book: Workbook, sheet: Worksheet, area: Area, parts: list[Area], text: str
) -> dict[Place, str]:
    """Over those parts of the area. A formula is the one for the area's first cell."""
    covered = _covered(sheet, area)
    places = [place for part in parts for place in part.places() if place not in covered]
    if not is_formula(text):
        return dict.fromkeys(places, text)
    formula, texts = for_the_api(text, book.names()), {}
    for row, column in places:
        book.document.keep_alive()
        texts[row, column] = moved(formula, row - area.top, column - area.left)
    return texts


def _covered(sheet: Worksheet, area: Area) -> dict[Place, Area]:
    """The cells that lie under merged ones."""
    merges = sheet.merged(sheet.with_merged(area))
    return {place: each for each in merges for place in each.places() if place != each[:2]}


def _enter(book: Workbook, sheet: Worksheet, texts: dict[Place, str]) -> _Outcome:
    document, areas = book.document, rectangles(texts)
    if not areas:
        _refuse("Those cells lie under a merged one", "Fill its first cell.")
    whole = Area.around(areas)
    _check_editable(sheet, areas)
    for place, merged in _covered(sheet, whole).items():
        if texts.get(place):
            _refuse(
                f"{Area.at(place)} lies under the merged cell {merged}",
                f"Fill {Area.at(merged[:2])}, and leave the others empty.",
            )
    keys: dict[Place, int] = {}
    rules: dict[Place, validity.Rule] = {}
    for group, parts in sheet.alike(whole):
        key, rule = group.NumberFormat, validity.rule_of(group)
        own = [place for part in parts for place in part.places() if texts.get(place)]
        keys |= dict.fromkeys(own, key)
        rules |= dict.fromkeys(own, rule) if rule else {}
    types = {key: book.format_type(key) for key in {0, *keys.values()}}
    conventions, names, entries = book.conventions(), book.names(), {}
    for place, text in texts.items():
        document.keep_alive()
        entry = entry_for(text, conventions, types[keys.get(place, 0)] == TEXT)
        is_own = is_formula(entry.source)
        entries[place] = Entry(for_the_api(entry.source, names)) if is_own else entry
    verdicts: dict[Place, bool | None] = dict.fromkeys(rules)
    if rules and document.settings("Office.Common/Undo", "Steps")[0]:
        view = document.controller.getViewData()
        with document.edit("Check", is_kept=False):
            verdicts = validity.verdicts(sheet, entries, rules)
        document.controller.restoreViewData(view)  # Undo goes to the cells that it changed.
    broken = sorted(place for place, holds in verdicts.items() if holds is False)
    if rejected := [place for place in broken if rules[place].is_binding]:
        return {"rejected": rejected}
    wanted = defaultdict(list)
    for place, key in keys.items():
        if code := _format_needed(entries[place], key, types[key]):
            wanted[code].append(place)
    with document.edit(f"Fill {whole}"):
        sheet.write({place: entry.source for place, entry in entries.items()})
        for code, places in wanted.items():
            _format(book, sheet, places, code)
        _keep_formats(
            book, sheet, {p: key for p, key in keys.items() if entries[p].source[0] == "'"}
        )
    errors = (place for area in areas for part in sheet.errors(area) for place in part.places())
    return {
        "errors": sorted(errors),
        "made_numbers": [place for place, entry in entries.items() if entry.surprise == "number"],
        "left_as_text": [place for place, entry in entries.items() if entry.surprise == "text"],
        "against_rule": broken,
        "unchecked": sorted(place for place, holds in verdicts.items() if holds is None),
        "hidden": sorted({e for part in _hidden_parts(sheet, areas) for e in part.places()}),
    }


def _check_editable(sheet: Worksheet, areas: list[Area]) -> None:
    for area in areas if sheet.model.isProtected() else ():
        for group, parts in sheet.alike(area):
            if group.CellProtection.IsLocked:
                _refuse(
                    f"{parts[0]} is locked in a protected sheet",
                    "Ask the person before you take the protection off.",
                )
    for table in sheet.model.getDataPilotTables():
        if any(area.overlap(output := Area.of(table.getOutputRange())) for area in areas):
            _refuse(f"{output} is a pivot table", "Change the cells that it is made from.")


def _format_needed(entry: Entry, key: int, kind: int) -> str:
    """A cell keeps its own, unless that would show a date as a number, or a number as a date."""
    code = entry.number_format
    if entry.source[0] in "'=" or is_general(key):
        return code
    needed = {"Y": DATE, "H": TIME, "B": LOGICAL}.get(code[:1], 0)
    fits = kind & needed if needed else not kind & (DATE | TIME | LOGICAL)
    return "" if fits else code or "General"


def _keep_formats(book: Workbook, sheet: Worksheet, keys: dict[Place, int]) -> None:
    """Calc gives the Text format to a text that looks like a number, and later values stay text."""
    changed = defaultdict(list)
    for group, parts in sheet.alike(Area.around(map(Area.at, keys))) if keys else ():
        now = group.NumberFormat
        for place in (place for part in parts for place in part.places()):
            if keys.get(place, now) != now:
                changed[keys[place]].append(place)
    for key, places in changed.items():
        _ranges(book, sheet, places).NumberFormat = key


def _ranges(book: Workbook, sheet: Worksheet, places: list[Place]) -> Any:
    address = uno.getClass("com.sun.star.table.CellRangeAddress")
    index = sheet.model.getRangeAddress().Sheet
    cells = book.document.model.createInstance("com.sun.star.sheet.SheetCellRanges")
    areas = [address(index, e.left, e.top, e.right, e.bottom) for e in rectangles(places)]
    cells.addRangeAddresses(areas, False)
    return cells


def _format(book: Workbook, sheet: Worksheet, places: list[Place], code: str) -> None:
    locale, cells = uno.getClass("com.sun.star.lang.Locale"), _ranges(book, sheet, places)
    cells.NumberFormat = (
        book.number_formats.addNewConverted(code, locale(*_ENGLISH), locale())
        if code != "General"
        else 0
    )
    # As for a typed date, which would show as ### otherwise.
    if code.startswith("Y") and not sheet.model.isProtected():
        width = int(len(code) * cells.CharHeight * _DIGIT + _MARGINS)
        columns = sheet.model.getColumns()
        for column in map(columns.getByIndex, {column for _, column in places}):
            if column.IsVisible and column.Width < width:
                column.Width = width


def _refuse(cause: str, advice: str) -> NoReturn:
    raise Declined("NOT_ACTIONABLE", f"{cause}, so nothing was changed.", advice)
