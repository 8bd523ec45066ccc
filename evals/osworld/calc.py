"""Tasks in LibreOffice Calc."""

from collections import Counter
from typing import Any

from openpyxl.styles import Font, PatternFill
from openpyxl.utils import range_boundaries

from evals.desktop.scene import FOLDER, Scene, expect, task
from evals.osworld import books
from evals.osworld.judging import case, edit, read, require, same, saved, without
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
