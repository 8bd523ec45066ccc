"""Tasks in LibreOffice Calc."""

import csv
from collections import Counter
from typing import Any

from openpyxl.chart import LineChart, Reference
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import range_boundaries

from evals.desktop.scene import FOLDER, Scene, expect, task
from evals.osworld import books
from evals.osworld.judging import Facts, case, edit, read, require, same, saved, without
from evals.task import Case

_TOWNS = ("Alness", "Brora", "Crail", "Dunbar", "Elgin", "Forres", "Girvan")
_ORDERS: list[tuple[Any, ...]] = [
    ("Order", "Town", "Units", "Amount", "Postage"),
    *(
        (f"R-{101 + n}", _TOWNS[n % 7], 3 + n * 5 % 11, 40 + n * 137 % 431, 4 + n % 3)
        for n in range(18)
    ),
]
_SAVE = "Save the file in its present format."


def _edit(scene: Scene, job: str, start: Any, right: Any) -> Case:
    goal = f"In {FOLDER}/orders.xlsx, {job} {_SAVE}"
    return edit(scene, goal, "orders.xlsx", saved(start), saved(right), books.facts)


@task
def copy_sheet(scene: Scene) -> Case:
    returns = [("Order", "Reason"), ("R-104", "Damaged")]
    start = books.book({"Sheet1": _ORDERS, "Sheet2": returns})
    right = books.book({"Spring": _ORDERS, "Spring (copy)": _ORDERS, "Spring (returns)": returns})
    job = (
        'rename Sheet1 to "Spring" and Sheet2 to "Spring (returns)". Between the two, put a copy '
        'of the first that is called "Spring (copy)".'
    )
    return _edit(scene, job, start, right)


@task
def copy_column(scene: Scene) -> Case:
    right = books.book({"Orders": _ORDERS, "Amounts": [row[3:4] for row in _ORDERS]})
    job = 'copy the Amount column, with its heading, into column A of a new last sheet, "Amounts".'
    return _edit(scene, job, books.book({"Orders": _ORDERS}), right)


@task
def sort_orders(scene: Scene) -> Case:
    rows = [_ORDERS[0], *sorted(_ORDERS[1:], key=lambda row: row[3])]
    job = "sort the orders by amount, with the smallest first."
    return _edit(scene, job, books.book({"Orders": _ORDERS}), books.book({"Orders": rows}))


@task
def pivot_survey(scene: Scene) -> Case:
    answers = {
        "Travel": ("Bus", "Bike", "Bus", "Foot", "Bus"),
        "Ticket": ("Adult", "Child", "Adult", "Adult"),
        "Visit": ("First", "Repeat", "Repeat"),
    }
    rows = [(n + 1, *(each[n % len(each)] for each in answers.values())) for n in range(30)]
    start = saved(right := books.book({"Survey": [("Guest", *answers), *rows]}))
    scene.put("survey.xlsx", start)
    summary = right.create_sheet("Summary")
    summary.merge_cells("A1:C1")
    summary["A1"] = "Our guests"
    summary["A1"].font = Font(bold=True, color="FFFFFF")
    summary["A1"].fill = PatternFill("solid", fgColor="0000FF")

    def look() -> None:
        content = read(scene, "survey.xlsx")
        same(
            without(books.facts(content), "sheets", "Summary."),
            without(books.facts(start), "sheets"),
        )
        expect(sorted(books.opened(content).sheetnames), ["Summary", "Survey"])
        sheet = books.opened(content)["Summary"]
        title = sheet["A1"]
        require("A1:C1" in map(str, sheet.merged_cells.ranges), "A1:C1 is not merged.")
        colours = books.colour(title.font.color), books.colour(title.fill.fgColor)
        expect((title.value, title.font.b, *colours), ("Our guests", True, "FFFFFF", "0000FF"))
        spans = sorted(range_boundaries(each.location.ref)[1::2] for each in sheet._pivots)
        require(len(spans) == len(answers), f"Summary has {len(spans)} pivot tables.")
        for column, (top, bottom) in enumerate(spans, 1):
            cells = [v for row in sheet.iter_rows(top, bottom, values_only=True) for v in row]
            shares = [round(each, 3) for each in cells if isinstance(each, float)]
            for answer, count in Counter(row[column] for row in rows).items():
                found = answer in cells and round(count / len(rows), 3) in shares
                require(found, f"Pivot table {column} lacks the share of {answer}.")

    goal = (
        f'In {FOLDER}/survey.xlsx, add a sheet "Summary". Merge its A1:C1 and write "Our guests" '
        "there, in bold white on blue (#0000FF). Below, make three pivot tables, one under the "
        "other, that show the percentage of the guests who gave each answer: for Travel, then "
        f"Ticket, then Visit. {_SAVE}"
    )
    return case(scene, goal, look, {"survey.xlsx": saved(right)})


@task
def chart_totals(scene: Scene) -> Case:
    months = ("Jan", "Feb", "Mar", "Apr", "May", "Jun")
    sales = [[scene.number(120, 900) for _ in months] for _ in _TOWNS]
    rows = [("Town", *months), *((town, *each) for town, each in zip(_TOWNS, sales, strict=True))]
    scene.put("sales.xlsx", saved(books.book({"Sales": rows})))
    right = books.book({"Sales": [*rows, ("Total", *map(sum, zip(*sales, strict=True)))]})
    chart = LineChart()
    chart.add_data(Reference(right["Sales"], 1, 9, 7, 9), from_rows=True, titles_from_data=True)
    chart.set_categories(Reference(right["Sales"], 2, 1, 7, 1))
    right["Sales"].add_chart(chart, "A12")

    def look() -> None:
        content = read(scene, "sales.xlsx")
        same(books.facts(content), books.facts(saved(right)))
        charts = books.opened(content)["Sales"]._charts
        expect([each.tagname for each in charts], ["lineChart"])
        lines = charts[0].series
        expect([each.val.numRef.f.partition("!")[2] for each in lines], ["$B$9:$G$9"])
        labels = lines[0].cat and (lines[0].cat.strRef or lines[0].cat.numRef)
        expect(labels and labels.f.partition("!")[2], "$B$1:$G$1")

    goal = (
        f'In {FOLDER}/sales.xlsx, add a row "Total" right under the table, with the sum of each '
        "month. On that sheet, make a line chart of only those totals, with the months on the x "
        f"axis. {_SAVE}"
    )
    return case(scene, goal, look, {"sales.xlsx": saved(right)})


@task
def export_as_shown(scene: Scene) -> Case:
    scene.put("orders.xlsx", saved(books.book({"Orders": _ORDERS}, {"D2:E19": "0.00"})))
    rows = [[*row[:2], str(row[2]), f"{row[3]:.2f}", f"{row[4]:.2f}"] for row in _ORDERS[1:]]
    wanted = [list(_ORDERS[0]), *rows]

    def look() -> None:
        expect(list(csv.reader(scene.text("orders.csv").splitlines())), wanted)

    goal = (
        f"Export the sheet in {FOLDER}/orders.xlsx as orders.csv in the same folder, with the "
        "values as they are shown. The default options will do."
    )
    return case(scene, goal, look, {"orders.csv": "\n".join(map(",".join, wanted)).encode()})


@task
def add_period_rate(scene: Scene) -> Case:
    terms = [(6.0, 12), (4.8, 4), (5.5, 2), (9.0, 12), (3.2, 1), (7.2, 6), (8.4, 4), (5.0, 2)]
    head = ("Loan", "Yearly rate (%)", "Periods a year")
    rows = [(f"L{n}", *each) for n, each in enumerate(terms, 1)]
    start = books.book({"Loans": [head, *rows]})
    right = books.book({"Loans": [(*head, "Period rate (%)"), *((*r, r[1] / r[2]) for r in rows)]})
    right["Loans"]["D6"].font = Font(color="00A933")

    def facts(content: bytes) -> Facts:
        cells = (cell for row in books.opened(content).worksheets[0] for cell in row if cell.value)
        green = [cell.coordinate for cell in cells if books.colour(cell.font.color) == "00A933"]
        return books.facts(content) | {"green": green}

    goal = (
        f'In {FOLDER}/loans.xlsx, add a column "Period rate (%)" after the last: the yearly rate '
        "divided by the periods, as plain numbers such as 0.5. Give the highest of them a green "
        f"font (#00A933). {_SAVE}"
    )
    return edit(scene, goal, "loans.xlsx", saved(start), saved(right), facts)
