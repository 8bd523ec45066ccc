"""Spreadsheets from a seed, and what such a file holds, by a library that is not our own."""

import json
import random
import re
from datetime import date, datetime, timedelta

import openpyxl
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.table import Table

from support.locales import has_decimal_comma, said_by_office

_NAMES = (
    *("Prices", "Q1 2024", "Bob's", "a.b", "A1", "売上", "Größe", "R&D (old)", "2024", "x-y"),
    *('say "hi"', "a,b;c", "$5!", "SUM", "tab 😀"),
)
_WORDS = (
    *("in", "in stock", "1/2 off", "teh", "(c)", "--", "Müller", "東京", "😀", '"quoted"', "a|b"),
    *("back\\slash", "<tag>", "'tis", " padded ", "1/2", "3-4", "true", "#N/A?", "@ID", "+", "="),
    *("http://example.org", "THe", "i", "*bold*", "Jan 5", "12345678901234567890"),
)
_ERRORS = {"=1/0": "#DIV/0!", "=NA()": "#N/A", "=NOPE(1)": "#NAME?", '="a"+1': "#VALUE!"}
_CELL = re.compile(r'([A-Z]+)=("(?:[^"\\]|\\.)*")')


class Spreadsheet:
    """`shown` has each sheet's texts as they show, by row and column from 1."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.book = openpyxl.Workbook()
        self.book.remove(self.book.active)
        self.shown = {}
        self._point = "," if has_decimal_comma() else "."
        for name in self.random.sample(_NAMES, self.random.randint(1, 4)):
            self._add_sheet(name)
        self.book.active = self.random.randrange(len(self.shown))
        for sheet in self.book:
            sheet.sheet_view.tabSelected = sheet is self.book.active
            if sheet is not self.book.active and self.random.random() < 0.2:
                sheet.sheet_state = "hidden"

    def _add_sheet(self, name):
        pick, sheet, shown = self.random, self.book.create_sheet(name), {}
        rows, columns = pick.choice((0, 5, 30, 60, 60, 700)), pick.randint(1, 9)
        top, left, density = pick.choice((1, 1, 3, 50)), pick.choice((1, 1, 2, 25)), pick.random()
        places = [
            (row, column)
            for row in range(top, top + rows)
            for column in range(left, left + columns)
            if pick.random() < density + 0.2
        ]
        places += [(pick.randint(2000, 90_000), pick.randint(1, 900))] * (pick.random() < 0.2)
        for place in places:
            shown[place] = self._put(sheet.cell(*place))
        for row in pick.sample(range(top, top + 30, 3), pick.choice((0, 1, 4))):
            low, right = row + pick.randint(0, 2), (column := pick.randint(1, 8)) + 1
            sheet.merge_cells(None, row, column, low, right)
            for place in [(r, c) for r in range(row, low + 1) for c in (column, right)][1:]:
                shown.pop(place, None)
        for row in pick.sample(range(1, top + 40), pick.choice((0, 1, 6))):
            sheet.row_dimensions[row].hidden = True
        for column in pick.sample(range(1, left + 10), pick.choice((0, 0, 2))):
            sheet.column_dimensions[get_column_letter(column)].hidden = True
        sheet.freeze_panes = pick.choice((None, "A2", "B1", "C4"))
        if pick.random() < 0.3:
            self._add_totals(sheet, shown, top + rows + 40)
        self.shown[name] = shown

    def _add_totals(self, sheet, shown, row):
        for offset, text in enumerate(("Head", "body", "Total")):
            sheet.cell(row + offset, 1).value = shown[row + offset, 1] = text
        name = f"Table{len(self.shown)}"
        sheet.add_table(Table(displayName=name, ref=f"A{row}:A{row + 2}", totalsRowCount=1))

    def _put(self, cell):
        pick, number = self.random, self.random.randint(-999, 99_999)
        day = date(2024, 1, 1) + timedelta(days=number % 900)
        text, error = self.text(), pick.choice(list(_ERRORS))
        cell.value, cell.number_format, shown = pick.choice(
            (
                *[(text, "General", text)] * 3,
                (f"{text}\nline {number}", "General", f"{text}\nline {number}"),
                (f"00{abs(number)}", "General", f"00{abs(number)}"),
                (number, "General", str(number)),
                (number / 4, "0.00", f"{number / 4:.2f}".replace(".", self._point)),
                (number / 100, "[$-409]0%", f"{number}%"),
                (day, "yyyy-mm-dd", day.isoformat()),
                (f"={number}*2", "General", str(number * 2)),
                (error, "General", said_by_office(_ERRORS[error])),
            )
        )
        if pick.random() < 0.05:
            cell.font, cell.fill = Font(bold=True), PatternFill("solid", fgColor="FFFF00")
        return shown

    def text(self):
        return " ".join(self.random.choices(_WORDS, k=self.random.randint(1, 2))).lstrip("=") or "x"

    def entry(self):
        """A text to fill, and the value that the file must then hold."""
        number = self.random.randint(-999, 99_999)
        moment = datetime(2024, 1, 1) + timedelta(days=number % 900)
        text = self.text()
        return self.random.choice(
            (
                *[(text, text)] * 3,
                ("", None),
                (str(number), number),
                (f"{number / 4:.2f}", number / 4),
                (f"'00{abs(number)}", f"00{abs(number)}"),
                (moment.date().isoformat(), moment),
                (f"=ROUND({number}/8,1)", f"=ROUND({number}/8,1)"),
                (f'=IF(1>2;"a,b";{number})', f'=IF(1>2,"a,b",{number})'),
            )
        )


def values_in(path):
    return {
        sheet.title: {place: e.value for place, e in sheet._cells.items() if e.value is not None}
        for sheet in openpyxl.load_workbook(path)
    }


def cells_in(read):
    """Each sheet's texts in a reply, by row and column from 1."""
    sheets, cells = {}, None
    for line in read.split("\n"):
        if name := re.match(r' *sheet ("(?:[^"\\]|\\.)*")', line):
            cells = sheets.setdefault(json.loads(name[1]), {})
        elif row := re.match(r" *row (\d+) ", line):
            for column, text in _CELL.findall(line):
                place = int(row[1]), openpyxl.utils.column_index_from_string(column)
                assert place not in cells, f"{place} is told twice"
                cells[place] = json.loads(text)
    return sheets
