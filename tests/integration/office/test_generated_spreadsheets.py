"""Generated spreadsheets, judged by their files. scripts/generated-documents runs any seeds."""

import re
from functools import partial

from openpyxl.utils import get_column_letter, quote_sheetname, range_boundaries
from support import calc
from support.generated.seeds import check_seeds
from support.generated.spreadsheets import Spreadsheet, cells_in, values_in


def test_generated_spreadsheets_are_read_and_filled_truly_in_libreoffice(desktop):
    calc.set_up_profile(desktop)
    check_seeds(partial(check, desktop), "1 1")


def check(desktop, seed):
    made, path = Spreadsheet(seed), desktop.home / f"seed{seed}.xlsx"
    made.book.save(path)
    view = calc.open_file(desktop, path.name)
    check_view(made, view)
    everything = calc.whole(desktop, scope="all")
    assert cells_in(everything) == made.shown
    for sheet in made.book:
        check_sheet(desktop, made, sheet, everything)
    check_fills(desktop, made, path)
    desktop.do("shortcut", shortcut="ctrl+w")


def check_view(made, view):
    sheet = made.book.active
    note = re.search(r"^sheet .*? \(([A-Z0-9:, ]+) in view", view, re.MULTILINE)[1]
    boxes = [range_boundaries(each) for each in note.split(", ")]
    expected = {
        (row, column): text
        for (row, column), text in made.shown[sheet.title].items()
        if any(a <= column <= c and b <= row <= d for a, b, c, d in boxes)
        if not sheet.row_dimensions[row].hidden
        if not sheet.column_dimensions[get_column_letter(column)].hidden
    }
    assert cells_in(view) == {sheet.title: expected}
    assert max(box[3] for box in boxes) > 10
    assert ("frozen" in view) == bool(sheet.freeze_panes)


def check_sheet(desktop, made, sheet, everything):
    shown = made.shown[sheet.title]
    if not shown:
        return
    place = made.random.choice(list(shown))
    top, left = max(place[0] - 5, 1), max(place[1] - 2, 1)
    part = desktop.read(elementID=address(sheet, top, left, 12, 4))
    inside = {p: text for p, text in shown.items() if 0 <= p[0] - top < 12 and 0 <= p[1] - left < 4}
    assert cells_in(part) == {sheet.title: inside}
    hidden = {int(row) for row in re.findall(r"row (\d+) .*\(hidden[;)]", part)}
    assert hidden >= {row for row, _ in inside if sheet.row_dimensions[row].hidden}
    assert all(sheet.row_dimensions[row].hidden for row in hidden)
    for merged in sheet.merged_cells.ranges:
        if (merged.min_row, merged.min_col) in shown:
            assert f"{merged} merged" in everything
    found = cells_in(calc.whole(desktop, query=shown[place].strip()))
    assert found[sheet.title][place] == shown[place]


def check_fills(desktop, made, path):
    pick, expected = made.random, values_in(path)
    for turn in range(4):
        sheet = pick.choice([each for each in made.book if each.sheet_state == "visible"])
        rows, columns = pick.choice(((1, 1), (2, 3), (12, 5), (40, 1)))
        top, left = pick.choice((1, 2, 20, 55, 3000)), pick.randint(1, 12)
        entries = {(top + r, left + c): made.entry() for r in range(rows) for c in range(columns)}
        for merged in sheet.merged_cells.ranges:
            entries |= {place: ("", None) for place in list(merged.cells)[1:] if place in entries}
        if sheet.column_dimensions[get_column_letter(left)].hidden and columns == 1:
            continue  # Calc 7.4 saves no last rows that only hidden columns fill.
        if sheet.tables and left == 1:
            continue  # A table gives its empty headers names of its own.
        lines = (
            "\t".join(entries[top + r, left + c][0] for c in range(columns)) for r in range(rows)
        )
        desktop.do("fill", address(sheet, top, left, rows, columns), text="\n".join(lines))
        if turn == 2 and any(text for text, _ in entries.values()):
            desktop.do("shortcut", shortcut="ctrl+z")
        else:
            expected[sheet.title] |= {place: value for place, (_, value) in entries.items()}
    calc.save(desktop, path)
    for name, saved in values_in(path).items():
        wanted = {place: value for place, value in expected[name].items() if value is not None}
        pairs = {place: (wanted.get(place), saved.get(place)) for place in {*wanted, *saved}}
        # Calc writes an unknown function's name in lower case.
        wrong = {p: (a, b) for p, (a, b) in pairs.items() if a != b and b != "=nope(1)"}
        assert not wrong, f"{name}: {wrong}"


def address(sheet, top, left, rows, columns):
    first = f"{get_column_letter(left)}{top}"
    last = f"{get_column_letter(left + columns - 1)}{top + rows - 1}"
    return f"{quote_sheetname(sheet.title)}.{first}:{last}"
